// The four bands of a track.
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "core/audio/audio.h"
#include "tests/support/scene_text.h"
#include "tests/support/scratch_folder.h"

static Error error;
static Audio audio;

static const AudioResponse usual = {10, 5.5};

// ffmpeg's names.
typedef struct {
    const char *container, *codec;
} Format;

static const Format wav_16 = {"wav", "pcm_s16le"}, wav_float = {"wav", "pcm_f32le"};

typedef struct {
    double hertz, start, end, amplitude;
} Tone;

static void encode(Format format, int rate, int channels, const float *samples, size_t frames) {
    char rate_text[16], channels_text[16];
    snprintf(rate_text, sizeof rate_text, "%d", rate);
    snprintf(channels_text, sizeof channels_text, "%d", channels);
    const char *const command[] = {
        FFMPEG, "-y", "-f",   "f32le",      "-ar", rate_text,        "-ac",   channels_text,
        "-i",   "-",  "-c:a", format.codec, "-f",  format.container, "track", NULL};
    const ProgramCall call = {command, FFMPEG_PACKAGE, .input = samples,
                              .input_size = frames * channels * sizeof *samples};
    ProgramResult result;
    assert_true(subprocess_run(&call, &result, &error));
    assert_int_equal(result.exit_code, 0);
    free(result.log);
}

// Two seconds follow the last tone.
static void write_track(Format format, int rate, int channels, const Tone *tones, size_t count) {
    double length = 0;
    for (const Tone *tone = tones; tone < tones + count; tone++)
        length = tone->end + 2;
    const size_t frames = (size_t)(length * rate);
    float *samples = memory_new(frames * channels, sizeof *samples, &error);
    for (const Tone *tone = tones; tone < tones + count; tone++)
        for (size_t i = (size_t)(tone->start * rate), n = 0; i < (size_t)(tone->end * rate);
             i++, n++)
            samples[i * channels + channels - 1] +=
                (float)(tone->amplitude * sin(2 * M_PI * tone->hertz * n / rate));
    encode(format, rate, channels, samples, frames);
    free(samples);
}

static void load(AudioResponse response) {
    audio_free(&audio);
    if (!audio_load(&audio, "track", response, &error))
        fail_msg("%s", error.message);
}

static double highest(int band) {
    double level = 0;
    for (size_t i = 0; i < audio.steps.count; i++) {
        assert_true(audio.steps.items[i].band[band] >= 0);
        level = fmax(level, audio.steps.items[i].band[band]);
    }
    return level;
}

static void a_burst_moves_its_own_band_and_not_the_far_one(void **state) {
    (void)state;
    const Format formats[] = {
        wav_16, {"flac", "flac"}, {"ogg", "libvorbis"}, {"mp3", "libmp3lame"}};
    static const int rates[] = {11025, 96000, 48000, 44100};
    for (size_t i = 0; i < 2 * COUNT_OF(formats); i++) {
        const bool low = i % 2;
        write_track(formats[i / 2], rates[i / 2], 2, (Tone[]){{low ? 40 : 4000, 0.3, 0.8, 0.9}}, 1);
        load(usual);
        assert_near(audio.duration, 2.8, 0.06);
        assert_near(audio_level(&audio, low ? 0 : 3, 0.7), 1, 0.15);
        assert_near(highest(low ? 3 : 0), 0, 0);
        assert_near(audio_level(&audio, low ? 0 : 3, 0.2), 0, 0);
    }
}

static void a_late_burst_peaks_on_its_own_frame(void **state) {
    (void)state;
    write_track(wav_16, 11025, 1, (Tone[]){{937, 60.06, 60.09, 0.8}}, 1);
    load(usual);
    int first = 0;
    for (int frame = 0; frame < 1850; frame++)
        if (audio_level(&audio, 2, frame * 1001 / 30000.0) >
            audio_level(&audio, 2, first * 1001 / 30000.0))
            first = frame;
    assert_in_range(first, 1799, 1801);
}

static void levels_follow_the_range_the_sinking_peak_and_the_fall(void **state) {
    (void)state;
    const Tone tones[] = {{3750, 0, 1, 0.8}, {3750, 1, 3, 0.4}};
    write_track(wav_float, 48000, 1, tones, COUNT_OF(tones));
    for (int range = 10; range <= 20; range += 10) {
        load((AudioResponse){range, range / 10.0});
        // 6.02 dB down, under a peak that has sunk by 0.5 dB.
        assert_near(audio_level(&audio, 3, 2), 1 - 5.52 / range, 0.003);
        assert_near(audio_level(&audio, 3, 3.105) - audio_level(&audio, 3, 3.205), range / 100.0,
                    1e-5);
        assert_true(audio_level(&audio, 3, -0.1) == 0 && audio_level(&audio, 3, 1e9) == 0);
    }
}

static void the_sample_format_makes_no_difference(void **state) {
    (void)state;
    const Format formats[] = {wav_16, {"wav", "pcm_s24le"}, wav_float};
    double first[90];
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        write_track(formats[i], 44100, 1, (Tone[]){{165, 0.1, 0.5, 0.6}, {165, 0.5, 1, 0.3}}, 2);
        load(usual);
        for (size_t step = 0; step < COUNT_OF(first); step++) {
            if (i == 0)
                first[step] = audio.steps.items[step].band[1];
            assert_near(audio.steps.items[step].band[1], first[step], 0.001 * first[step]);
        }
        assert_near(highest(1), 1, 0);
    }
}

static void silence_and_broken_samples_give_zeros(void **state) {
    (void)state;
    write_track(wav_float, 4000, 1,
                (Tone[]){{100, 0, 0.1, 0}, {100, 0.2, 0.3, NAN}, {100, 0.4, 0.5, INFINITY}}, 3);
    load(usual);
    for (int band = 0; band < AUDIO_BANDS; band++)
        assert_near(highest(band), 0, 0);
    write_track(wav_float, 4000, 1, (Tone[]){{165, 0, 0.1, NAN}, {165, 0.2, 1, 0.5}}, 2);
    load(usual);
    assert_near(audio_level(&audio, 1, 0.8), 1, 0.02);
}

static void assert_refused(const char *path, const char *message) {
    assert_false(audio_load(&(Audio){0}, path, usual, &error));
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_contains(error.message, message);
}

static void files_without_sound_are_refused(void **state) {
    (void)state;
    write_track(wav_16, 8000, 1, NULL, 0);
    assert_refused("track", "track: holds no sound");
    write_track(wav_16, 10, 1, (Tone[]){{1, 0, 1, 1}}, 1);
    assert_refused("track", "too low");
    scratch_write_text("track", "This is no sound at all.");
    assert_refused("track", "track: ffmpeg cannot read it as sound: ");
    assert_refused(".", "a folder");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_burst_moves_its_own_band_and_not_the_far_one),
        cmocka_unit_test(a_late_burst_peaks_on_its_own_frame),
        cmocka_unit_test(levels_follow_the_range_the_sinking_peak_and_the_fall),
        cmocka_unit_test(the_sample_format_makes_no_difference),
        cmocka_unit_test(silence_and_broken_samples_give_zeros),
        cmocka_unit_test(files_without_sound_are_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
