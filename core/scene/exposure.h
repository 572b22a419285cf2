// The times that one picture is made of: the samples of its shutter, and in a crossfaded loop the
// same samples one duration later.
#pragma once

#include "core/scene/scene.h"

// The time of one of the scene's motion_blur.samples, for a picture at `time`.
double exposure_sample_time(const Scene *scene, double time, int sample);

// In a crossfaded loop, the weight of the picture at time + scene_duration(): 1 at the loop's
// start, falling to 0 a quarter of the way through.
double exposure_crossfade_weight(const Scene *scene, double time);

// Fails as drawing the picture would, if the camera is impossible at any of its times.
bool exposure_check(const Scene *scene, double time, Error *error);
