// The analyser is the Web Audio API's AnalyserNode at its defaults: a Blackman window of 2048
// samples, and magnitudes that keep 0.8 of their value from one screen refresh to the next. To make
// that a function of the time alone, the refreshes before it are analysed afresh.
#include "core/audio/waveform.h"

#include <pthread.h>

#include "core/audio/sound_file.h"
#include "core/math/exact_math.h"
#include "core/math/vector.h"

enum { WINDOW = 2048, REFRESH_RATE = 60 };

static const double smoothing = 0.8, lowest_decibels = -100, highest_decibels = -30;

// 0.8 to this power is below -70 dB, the whole range that is shown.
enum { REFRESHES = 36 };

static bool keep_samples(void *context, const SoundFormat *format, const float *samples, int frames,
                         Error *error) {
    Waveform *waveform = context;
    waveform->rate = format->rate;
    if (!list_reserve(&waveform->samples, waveform->samples.count + frames, error))
        return false;
    for (int i = 0; i < frames; i++) {
        const double mono = sound_mix_to_mono(samples + i * format->channels, format->channels);
        waveform->samples.items[waveform->samples.count++] =
            (int16_t)scalar_clamp(round(mono * -INT16_MIN), INT16_MIN, INT16_MAX);
    }
    return true;
}

bool waveform_load(Waveform *waveform, const char *path, Digest analysed, Error *error) {
    Sources sources = {0};
    FfmpegSummary damage;
    const bool ok = sound_file_read(path, &sources, keep_samples, waveform, &damage, error) &&
                    (digests_equal(sources.digest, analysed) ||
                     fail_system(error, "%s: changed while it was being read", path));
    sources_free(&sources);
    return ok;
}

// ---- The Fourier transform

static struct {
    float cos[WINDOW / 2], sin[WINDOW / 2], window[WINDOW];
    uint16_t reversed[WINDOW]; // each index with its bits in the opposite order
} tables;

static void fill_tables(void) {
    for (int i = 0; i < WINDOW; i++) {
        const double turns = (double)i / WINDOW;
        tables.window[i] = (float)(0.42 - 0.5 * exact_cos(turns) + 0.08 * exact_cos(2 * turns));
        tables.reversed[i] = (uint16_t)(tables.reversed[i / 2] / 2 + i % 2 * (WINDOW / 2));
        if (i < WINDOW / 2) {
            tables.cos[i] = (float)exact_cos(turns);
            tables.sin[i] = (float)exact_sin(turns);
        }
    }
}

// Radix 2, in place, from values in bit-reversed order.
static void transform(float real[WINDOW], float imaginary[WINDOW]) {
    for (int half = 1; half < WINDOW; half *= 2) {
        for (int k = 0; k < half; k++) {
            const float c = tables.cos[k * (WINDOW / 2 / half)];
            const float s = tables.sin[k * (WINDOW / 2 / half)];
            for (int a = k, b = k + half; b < WINDOW; a += 2 * half, b += 2 * half) {
                const float x = real[b] * c + imaginary[b] * s, y = imaginary[b] * c - real[b] * s;
                real[b] = real[a] - x;
                imaginary[b] = imaginary[a] - y;
                real[a] += x;
                imaginary[a] += y;
            }
        }
    }
}

// ---- The analyser

static double stored_sample(const Waveform *waveform, double index) {
    return index >= 0 && index < (double)waveform->samples.count
               ? waveform->samples.items[(size_t)index] * (1.0 / -INT16_MIN)
               : 0;
}

// `index` counts at ANALYSER_RATE.
static float resampled(const Waveform *waveform, double index) {
    const double place = index * waveform->rate / ANALYSER_RATE, whole = floor(place);
    return (float)scalar_mix(stored_sample(waveform, whole), stored_sample(waveform, whole + 1),
                             place - whole);
}

static void add_magnitudes(const Waveform *waveform, double first, float weight,
                           float sums[ANALYSER_WIDTH]) {
    float real[WINDOW], imaginary[WINDOW] = {0};
    for (int i = 0; i < WINDOW; i++)
        real[tables.reversed[i]] = tables.window[i] * resampled(waveform, first + i);
    transform(real, imaginary);
    for (int i = 0; i < ANALYSER_WIDTH; i++)
        sums[i] += weight * sqrtf(real[i] * real[i] + imaginary[i] * imaginary[i]);
}

void waveform_analyse(const Waveform *waveform, double seconds, AnalyserView *view) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);
    const double first = round(seconds * ANALYSER_RATE) - WINDOW;
    const double refresh_samples = (double)ANALYSER_RATE / REFRESH_RATE;
    float sums[ANALYSER_WIDTH] = {0};
    double weight = (1 - smoothing) / WINDOW;
    for (int i = 0; i < REFRESHES; i++) {
        add_magnitudes(waveform, first - i * refresh_samples, (float)weight, sums);
        weight *= smoothing;
    }
    for (int i = 0; i < ANALYSER_WIDTH; i++) {
        const double decibels =
            sums[i] > 0 ? 20 * M_LN2 / M_LN10 * exact_log2(sums[i]) : lowest_decibels;
        view->spectrum[i] = (float)scalar_clamp(
            (decibels - lowest_decibels) / (highest_decibels - lowest_decibels), 0, 1);
        view->wave[i] = 0.5f + 0.5f * resampled(waveform, first + (WINDOW - ANALYSER_WIDTH) + i);
    }
}
