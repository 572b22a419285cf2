"""A track is read for as long as a player would play it, and nothing but the named file is read."""

import struct
import subprocess

import numpy as np
import pytest

from scene_checks import facts
from sequences import counter

# Three seconds, of which only the start is loud: a variable bit rate begins far above its mean.
SOUND = "anoisesrc=d=0.5:seed=1,apad=whole_dur=3"
NOISE = "anoisesrc=d=3:seed=1"
ID3V1_TAG = b"TAG" + bytes(125)
LARGE_ID3V2_TAG = b"ID3\4\0\0\1\0\0\0" + bytes(1 << 21)  # the size of cover art


def piped(kind, *options, source=SOUND):
    """As an encoder writes it that cannot go back to state the length."""
    return subprocess.check_output(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, "-q:a", "2",
                                    *options, "-f", kind, "-"])


def saved(sonarfx, name, *options, source=SOUND):
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-f", "lavfi", "-i", source, *options, name],
                   cwd=sonarfx.folder, check=True)
    return (sonarfx.folder / name).read_bytes()


def read(sonarfx, name):
    """The track's length in seconds, and the scene's notes."""
    seconds = facts(sonarfx, {"fps": 100, "size": [2, 2], "audio": {"file": name}})["frames"] / 100
    return seconds, sonarfx("check", "scene.json").stderr


def with_zero_length(wav):
    size_at = wav.index(b"data") + 4
    return wav[:4] + bytes(4) + wav[8:size_at] + bytes(4) + wav[size_at + 4:]


WHOLE_TRACKS = {
    "piped.wav": (3, lambda: piped("wav")),
    "piped.flac": (3, lambda: piped("flac")),
    "piped.ogg": (3, lambda: piped("ogg")),
    "piped.mp3": (3, lambda: piped("mp3")),
    "after-zeros.mp3": (3, lambda: bytes(100) + piped("mp3", "-id3v2_version", "0")),
    "after-a-large-tag.mp3": (3, lambda: LARGE_ID3V2_TAG + piped("mp3", "-id3v2_version", "0")),
    "tagged.mp3": (3, lambda: piped("mp3") + ID3V1_TAG),
    "tagged.ogg": (3, lambda: piped("ogg") + ID3V1_TAG),
    "chained.ogg": (6, lambda: piped("ogg") + piped("ogg", source=NOISE)),
    "zero-length.wav": (3, lambda: with_zero_length(piped("wav"))),
    "really-flac.WAV": (3, lambda: piped("flac")),
}


@pytest.mark.parametrize("name", WHOLE_TRACKS)
def test_a_track_is_read_to_its_end_without_remark(sonarfx, name):
    seconds, make = WHOLE_TRACKS[name]
    sonarfx.write(name, make())
    assert read(sonarfx, name) == (pytest.approx(seconds, abs=0.035), "")


@pytest.mark.parametrize("name, options", [
    ("a.m4a", []), ("a.mp4", ["-f", "lavfi", "-i", "color=s=16x16:d=5"])])
def test_aac_and_the_sound_of_a_video_are_tracks_too(sonarfx, name, options):
    saved(sonarfx, name, *options)
    assert read(sonarfx, name) == (pytest.approx(3, abs=0.025), "")


@pytest.mark.parametrize("second_rate", ["44100", "22050"])
def test_joined_mp3_files_play_one_after_the_other(sonarfx, second_rate):
    sonarfx.write("both.mp3", b"".join(saved(sonarfx, "a.mp3", "-ar", rate)
                                       for rate in ("44100", second_rate)))
    seconds, notes = read(sonarfx, "both.mp3")
    assert seconds == pytest.approx(6.05, abs=0.06)
    assert "monotonic" not in notes


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3"])
def test_a_file_that_is_cut_off_is_a_shorter_track(sonarfx, name):
    whole = saved(sonarfx, name, source=NOISE)
    sonarfx.write(name, whole[:len(whole) // 2])
    assert read(sonarfx, name)[0] == pytest.approx(1.5, abs=0.15)


@pytest.mark.parametrize("name", ["a.flac", "a.ogg", "a.mp3"])
def test_damage_gets_one_note_and_the_rest_is_read(sonarfx, name):
    whole = saved(sonarfx, name, source=NOISE)
    half = len(whole) // 2
    sonarfx.write(name, whole[:half] + bytes(1000) + whole[half + 1000:])
    seconds, notes = read(sonarfx, name)
    [note] = notes.splitlines()
    assert seconds > 1.9 and f"{name} may be damaged" in note and " @ 0x" not in note


def test_a_video_without_sound_and_a_playlist_are_refused(sonarfx):
    saved(sonarfx, "silent.mp4", source="color=s=16x16:d=0.1")
    saved(sonarfx, "a.aac")
    sonarfx.write("list.ffconcat", "ffconcat version 1.0\nfile a.aac\n")
    sonarfx.write("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n"
                               f"file:{sonarfx.folder}/a.aac\n#EXT-X-ENDLIST\n")
    for name, words in [("silent.mp4", "holds no sound"), ("list.ffconcat", "playlists"), ("list.m3u8", "")]:
        sonarfx.write("s.json", {"audio": {"file": name}})
        assert f"{name}: " in (message := sonarfx("check", "s.json", status=2).stderr) and words in message


def test_a_missing_ffmpeg_is_named(sonarfx):
    sonarfx.write("a.wav", piped("wav"))
    sonarfx.write("s.json", {"audio": {"file": "a.wav"}})
    assert "program ffmpeg" in sonarfx("check", "s.json", status=3, env={"PATH": "/nowhere"}).stderr


def levels(sonarfx, name):
    """Of one band over a second, as the pixels that they colour."""
    scene = counter(size=[1, 1], frames=30, depth=16, audio={"file": name})
    scene["objects"][0]["effect"]["color"] = {"audio": 2, "range": [[0, 0, 0], [1, 1, 1]]}
    sonarfx.write("s.json", scene)
    pixels = sonarfx("render", "s.json", "-o", "-", text=False).stdout
    assert len(np.unique(np.frombuffer(pixels, "<u2"))) > 20
    return pixels


def test_lossless_copies_of_a_track_draw_the_same_frames(sonarfx):
    codecs = {"a.wav": "pcm_s16le", "b.wav": "pcm_f32le", "a.flac": "flac", "a.m4a": "alac"}
    for name, codec in codecs.items():
        saved(sonarfx, name, "-c:a", codec, source="anoisesrc=d=1:seed=1:c=pink,aformat=s16:channel_layouts=5.1")
    assert len({levels(sonarfx, name) for name in codecs}) == 1


def extensible_wav(samples, valid_bits):
    """Of 32-bit integers at 8 kHz, indexed by [frame, channel]."""
    channels, data = samples.shape[1], samples.astype("<i4").tobytes()
    layout = struct.pack("<HHIIHHHHI", 0xfffe, channels, 8000, 32000 * channels, 4 * channels, 32, 22, valid_bits, 0)
    layout += bytes.fromhex("0100000000001000800000aa00389b71")
    return struct.pack("<4sI8sI40s4sI", b"RIFF", len(data) + 60, b"WAVEfmt ", 40, layout, b"data", len(data)) + data


def test_samples_that_are_padded_to_32_bits_are_integers(sonarfx):
    samples = np.random.default_rng(1).integers(-1 << 23, 1 << 23, (8000, 2)) << 8
    assert (levels(sonarfx, sonarfx.write("a.wav", extensible_wav(samples, 24)).name) ==
            levels(sonarfx, sonarfx.write("b.wav", extensible_wav(samples, 32)).name))


def test_too_many_channels_are_named(sonarfx):
    sonarfx.write("s.json", {"audio": {"file": "a.wav"}})
    for channels, status in [(64, 0), (65, 2)]:
        sonarfx.write("a.wav", extensible_wav(np.zeros((800, channels)), 32))
        result = sonarfx("check", "s.json", status=status)
    assert "65 channels, over the limit of 64" in result.stderr


# The header of a frame of MPEG-1 layer 3 at 32 kbit/s and 48 kHz; zeros after it are silence.
SILENT_MP3 = (bytes.fromhex("fffb14c0") + bytes(92)) * 50
PULSING_CUBE = {"objects": [{"mesh": "cube", "scale": {"audio": 1, "range": [1, 2]}}]}


@pytest.mark.parametrize("content, released, is_kept", [
    (extensible_wav(np.zeros((800, 1)), 32), "dbb0d5003759195d372c5685b28e52e3", True),
    (SILENT_MP3, "d276a3e04a574ff04fca3c40297117ef", False)], ids=["wav", "mp3"])
def test_frames_of_the_first_release_are_stale_only_for_a_lossy_track(sonarfx, content, released, is_kept):
    sonarfx.write("track", content)
    scene = {"frames": 1, "audio": {"file": "track"}, **PULSING_CUBE}
    assert (facts(sonarfx, scene)["fingerprint"] == released) == is_kept


@pytest.mark.parametrize("follower", [
    PULSING_CUBE, {"camera": {"fov": {"audio": 1, "range": [40, 50]}}}, {"background": {"audio": 1}}])
def test_another_track_makes_the_frames_that_follow_it_stale(sonarfx, follower):
    fingerprints = set()
    for sample in range(2):
        sonarfx.write("a.wav", extensible_wav(np.full((800, 1), sample), 32))
        fingerprints.add(facts(sonarfx, {"frames": 1, "audio": {"file": "a.wav"}, **follower})["fingerprint"])
    assert len(fingerprints) == 2
