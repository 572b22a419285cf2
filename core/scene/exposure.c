#include "core/scene/exposure.h"

#include <assert.h>

double exposure_sample_time(const Scene *scene, double time, int sample) {
    const int samples = scene->motion_blur.samples;
    assert(sample >= 0 && sample < samples);
    const double open =
        scene->motion_blur.shutter / 360 * scene->fps.denominator / scene->fps.numerator;
    return time + open * ((sample + 0.5) / samples - 0.5);
}

double exposure_crossfade_weight(const Scene *scene, double time) {
    const double progress = (time - scene->start_time) / scene_duration(scene);
    return scene->loop == LOOP_CROSSFADE && progress >= 0 && progress < 0.25 ? 1 - 4 * progress : 0;
}

static bool check_moment(const Scene *scene, double time, Error *error) {
    FrameState state;
    return scene_frame_state(scene, time, &state, error) &&
           (!(scene->aovs & 1 << AOV_MOTION) ||
            scene_frame_state(scene, time + scene->motion_interval, &state, error));
}

// Post-processing reads the state at `time` itself, which need not be one of the samples.
static bool check_shutter(const Scene *scene, double time, Error *error) {
    for (int i = 0; scene->motion_blur.samples > 1 && i < scene->motion_blur.samples; i++)
        if (!check_moment(scene, exposure_sample_time(scene, time, i), error))
            return false;
    return check_moment(scene, time, error);
}

bool exposure_check(const Scene *scene, double time, Error *error) {
    return check_shutter(scene, time, error) &&
           (exposure_crossfade_weight(scene, time) == 0 ||
            check_shutter(scene, time + scene_duration(scene), error));
}
