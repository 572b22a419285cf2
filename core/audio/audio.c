// The track is filtered as it is decoded, and only each band's energy in every 1/60 s is kept.
#include "core/audio/audio.h"

#include <stdlib.h>

#include "core/math/exact_math.h"
#include "core/math/vector.h"

static const struct {
    double hertz, q;
} band_filters[AUDIO_BANDS] = {{38.7, 8}, {165.7, 5}, {937.5, 4}, {3750, 3}};

// A band's peak sinks, but not so far that silence or another band's leakage is turned up.
static const double peak_sink = 0.5;    // dB a second
static const double lowest_peak = -50;  // dBFS
static const double widest_spread = 25; // dB below the highest band's peak

// The narrow low band takes this long to swell, while its note leaks into the others at once. So
// the highest band's peak is taken from this far ahead.
enum { LOOK_AHEAD_STEPS = 6 };

// A biquad band-pass with a gain of 1 at its centre, in transposed direct form II.
typedef struct {
    double gain, feedback[2], state[2];
    double energy; // the sum of the squared outputs in the current slice
} BandPass;

// Slice i is the time from step i to step i + 1.
typedef struct {
    Audio *audio; // its steps hold mean squares, then decibels, until they become levels
    BandPass bands[AUDIO_BANDS];
    bool is_wav_or_flac;
    int64_t rate, frames, slice_end;
    double earlier_energy[AUDIO_BANDS]; // of the slice before
} Analyser;

// A band that the sample rate cannot carry stays silent.
static BandPass band_pass(double turns_a_sample, double q) {
    if (turns_a_sample >= 0.5)
        return (BandPass){0};
    const double alpha = exact_sin(turns_a_sample) / (2 * q), scale = 1 / (1 + alpha);
    return (BandPass){alpha * scale,
                      .feedback = {2 * exact_cos(turns_a_sample) * scale, (alpha - 1) * scale}};
}

static void filter(BandPass bands[restrict AUDIO_BANDS], const float *restrict samples, int frames,
                   int channels) {
    for (int i = 0; i < frames; i++) {
        const float mono = sound_mix_to_mono(samples + i * channels, channels);
        for (BandPass *band = bands; band < bands + AUDIO_BANDS; band++) {
            const double in = band->gain * mono, out = in + band->state[0];
            band->state[0] = band->feedback[0] * out + band->state[1];
            band->state[1] = band->feedback[1] * out - in;
            band->energy += out * out;
        }
    }
}

static int64_t slice_start(const Analyser *analyser, size_t slice) {
    return ((int64_t)slice * analyser->rate + AUDIO_STEPS_PER_SECOND - 1) / AUDIO_STEPS_PER_SECOND;
}

// Gives the step between this slice and the one before its mean square.
static bool end_slice(Analyser *analyser, Error *error) {
    const double window = 2.0 * analyser->rate / AUDIO_STEPS_PER_SECOND;
    AudioLevels step;
    for (int k = 0; k < AUDIO_BANDS; k++) {
        BandPass *band = &analyser->bands[k];
        step.band[k] = (float)((analyser->earlier_energy[k] + band->energy) / window);
        analyser->earlier_energy[k] = band->energy;
        band->energy = 0;
        if (fabs(band->state[0]) + fabs(band->state[1]) < 1e-15) // subnormals are slow
            band->state[0] = band->state[1] = 0;
    }
    analyser->slice_end = slice_start(analyser, analyser->audio->steps.count + 2);
    return list_append(&analyser->audio->steps, step, error);
}

static bool tune(Analyser *analyser, int rate, Error *error) {
    if (rate < AUDIO_STEPS_PER_SECOND)
        return fail_input(error, "its sample rate of %d Hz is too low for sound", rate);
    analyser->rate = rate;
    analyser->slice_end = slice_start(analyser, 1);
    for (int k = 0; k < AUDIO_BANDS; k++)
        analyser->bands[k] = band_pass(band_filters[k].hertz / rate, band_filters[k].q);
    return true;
}

static bool measure(void *context, const SoundFormat *format, const float *samples, int count,
                    Error *error) {
    Analyser *analyser = context;
    analyser->is_wav_or_flac = format->is_wav_or_flac;
    if (analyser->frames == 0 && !tune(analyser, format->rate, error))
        return false;
    for (int done = 0, part; done < count; done += part) {
        part = int_min(count - done, (int)(analyser->slice_end - analyser->frames));
        filter(analyser->bands, samples + done * format->channels, part, format->channels);
        analyser->frames += part;
        if (analyser->frames == analyser->slice_end && !end_slice(analyser, error))
            return false;
    }
    return true;
}

static double highest_ahead(const Audio *audio, size_t step) {
    float highest = -INFINITY;
    for (size_t i = step; i <= step + LOOK_AHEAD_STEPS && i < audio->steps.count; i++)
        for (int k = 0; k < AUDIO_BANDS; k++)
            highest = fmaxf(highest, audio->steps.items[i].band[k]);
    return highest;
}

static void turn_into_levels(Audio *audio, AudioResponse response) {
    const double decibels_a_doubling = 10 * M_LN2 / M_LN10, silence = 1e-30;
    for (size_t i = 0; i < audio->steps.count; i++)
        for (int k = 0; k < AUDIO_BANDS; k++) {
            float *value = &audio->steps.items[i].band[k];
            *value =
                *value > silence ? (float)(decibels_a_doubling * exact_log2(*value)) : -INFINITY;
        }
    const double sink = peak_sink / AUDIO_STEPS_PER_SECOND,
                 fall = response.fall / AUDIO_STEPS_PER_SECOND;
    double peaks[AUDIO_BANDS], levels[AUDIO_BANDS] = {0}, highest = lowest_peak;
    for (int k = 0; k < AUDIO_BANDS; k++)
        peaks[k] = lowest_peak;
    for (size_t i = 0; i < audio->steps.count; i++) {
        highest = fmax(highest - sink, highest_ahead(audio, i));
        const double least = fmax(lowest_peak, highest - widest_spread);
        for (int k = 0; k < AUDIO_BANDS; k++) {
            float *value = &audio->steps.items[i].band[k];
            peaks[k] = fmax(fmax(peaks[k] - sink, least), *value);
            levels[k] = fmax(levels[k] - fall,
                             scalar_clamp(1 + (*value - peaks[k]) / response.range, 0, 1));
            *value = (float)levels[k];
        }
    }
}

static bool read_track(Audio *audio, const char *path, Error *error) {
    Analyser analyser = {.audio = audio};
    if (!sound_file_read(path, &audio->sources, measure, &analyser, &audio->damage, error))
        return false;
    audio->digest = audio->sources.digest;
    if (!analyser.is_wav_or_flac) // 1.0 gave other levels for these, so its frames are stale
        digest_add_text(&audio->digest, "decoded by ffmpeg");
    audio->duration = (double)analyser.frames / (double)analyser.rate;
    return end_slice(&analyser, error);
}

bool audio_load(Audio *audio, const char *path, AudioResponse response, Error *error) {
    *audio = (Audio){0};
    if (!read_track(audio, path, error)) {
        audio_free(audio);
        return false;
    }
    turn_into_levels(audio, response);
    return true;
}

void audio_free(Audio *audio) {
    free(audio->steps.items);
    sources_free(&audio->sources);
    *audio = (Audio){0};
}

static double step_level(const Audio *audio, int band, double step) {
    return step >= 0 && step < (double)audio->steps.count
               ? audio->steps.items[(size_t)step].band[band]
               : 0;
}

double audio_level(const Audio *audio, int band, double seconds) {
    const double place = seconds * AUDIO_STEPS_PER_SECOND, step = floor(place);
    return scalar_mix(step_level(audio, band, step), step_level(audio, band, step + 1),
                      place - step);
}
