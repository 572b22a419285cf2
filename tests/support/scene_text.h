// Scenes for unit tests, written in place with ' for ".
#pragma once

#include "core/loader/load.h"

// Fails the test if the scene does not load.
Scene *scene_from(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The numbers of one parameter of an object's effect, at a time.
Vec4 parameter_at(const Scene *scene, int object, const char *name, double time);
TextureUse texture_at(const Scene *scene, int object, const char *name, double time);

// cmocka's own comparison is in single precision.
#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *file, int line);

#define assert_vec3(actual, ...) check_vec3(actual, (Vec3){__VA_ARGS__}, __FILE__, __LINE__)
void check_vec3(Vec3 actual, Vec3 expected, const char *file, int line);
