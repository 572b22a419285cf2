"""Tracks as an encoder writes them are read to the end, and broken ones are refused quietly."""

import subprocess

import pytest

from scene_checks import facts

# Three seconds, of which only the start is loud: a variable bit rate begins far above its mean.
SOUND = ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "anoisesrc=d=0.5:seed=1,apad=whole_dur=3"]
NOISE = [*SOUND[:-1], "anoisesrc=d=6:seed=1"]


@pytest.mark.parametrize("kind", ["wav", "flac", "ogg", "mp3"])
def test_a_track_that_was_written_to_a_pipe_is_read_to_its_end(sonarfx, kind):
    sonarfx.write(f"a.{kind}", subprocess.check_output([*SOUND, "-q:a", "2", "-f", kind, "-"]))
    padding = 1 if kind == "mp3" else 0
    assert 30 <= facts(sonarfx, {"fps": 10, "audio": {"file": f"a.{kind}"}})["frames"] <= 30 + padding


@pytest.mark.parametrize("kind", ["ogg", "mp3"])
def test_a_track_that_is_cut_off_or_has_a_hole_gets_one_message(sonarfx, kind):
    file = sonarfx.folder / f"a.{kind}"
    subprocess.run([*NOISE, file], check=True)
    assert facts(sonarfx, {"fps": 10, "audio": {"file": file.name}})["frames"] == 60
    whole = file.read_bytes()
    half = len(whole) // 2
    for broken in [whole[:half], whole[:half] + bytes(3000) + whole[half + 3000:]]:
        file.write_bytes(broken)
        [message] = sonarfx("check", "scene.json", status=2).stderr.splitlines()
        assert "cut off" in message


def test_a_recorded_mp3_stream_may_end_anywhere_or_in_a_tag(sonarfx):
    stream = subprocess.check_output([*NOISE, "-f", "mp3", "-"])
    for content in [stream[:-50], stream + b"TAG" + bytes(125)]:
        sonarfx.write("a.mp3", content)
        assert facts(sonarfx, {"fps": 1, "audio": {"file": "a.mp3", "offset": 0.5}})["frames"] == 6
