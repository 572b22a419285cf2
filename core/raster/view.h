// From the world to pixels: the camera's projection, the planes that bound it, and the samples.
//
// Eye space has x right, y up and z forward. The screen has y down, and vertices snap to 1/256 of
// a pixel. "Depth" is 1 / z in perspective and -z otherwise: it is linear across the screen, and
// greater is nearer.
#pragma once

#include "core/math/vector.h"

enum { SUBPIXEL_BITS = 8, SUBPIXELS = 1 << SUBPIXEL_BITS };

// Triangles are clipped only where they reach this many pixels beyond the picture. With a side of
// at most 16384 pixels, two vertices are then less than 2^23 subpixels apart.
enum { GUARD_BAND = 2048 };

// Samples are drawn in rounds of one or four, at subpixels from a pixel's top left.
enum { ROUND_SAMPLES = 4 };

typedef struct {
    int rounds, samples_per_round;
    int least, most; // of all the offsets
    int x[4 * ROUND_SAMPLES], y[4 * ROUND_SAMPLES];
} SamplePattern;

extern const SamplePattern one_sample, four_samples, sixteen_samples;

enum { PLANE_NEAR, PLANE_FAR, VIEW_MAX_PLANES = 7 };

typedef struct {
    int width, height;
    const SamplePattern *samples;
    bool orthographic;
    double near, far;
    Vec2 zoom;               // pixels for each unit of x / z and y / z, or of x and y
    Affine to_eye, to_world; // rigid, but perhaps reflected; or see view_shifted

    // The point of the world that single-precision positions are measured from: see origin_near.
    // All the views of one time have the same.
    Vec3 origin;

    // In eye space, facing inward, with unit normals: near, far, the four sides, and any one more.
    int plane_count;
    Plane visible[VIEW_MAX_PLANES]; // the sides are the picture's
    Plane guarded[VIEW_MAX_PLANES]; // the sides are the guard band's
} View;

// The origin for a camera at `eye`: the world's own, unless that is so far away that a float could
// not place what the camera sees.
Vec3 origin_near(Vec3 eye);

// The plane, for positions that are measured from the view's origin.
static inline Plane view_local_plane(const View *view, Plane plane) {
    return (Plane){plane.normal, plane_height(plane, view->origin)};
}

// `view` has its fields down to `origin`, and `to_world` is rigid; this fills in the others.
void view_complete(View *view);

// The same camera at another size, with one sample a pixel.
View view_resized(const View *view, int width, int height);

// That again, reflected in a plane. It sees only the plane's front side.
View view_reflected(const View *view, Plane plane, int width, int height);

// A perspective view whose middle lies so many pixels right of and above the axis, as through a
// shift lens. Its eye space is sheared, and keeps z.
View view_shifted(const View *view, Vec2 pixels);

// False if nothing within the box can be seen.
bool view_may_see(const View *view, const Box *box, const Affine *to_world);

// The map from eye space to OpenGL's clip space, undivided. w is the eye's z in perspective,
// else 1.
Affine view_to_clip(const View *view);

// Its inverse, into homogeneous eye space. x and y are factors. The eye's z and w are each
// (clip z - clip w) * .x + clip w * .y, a form that keeps its precision near the far plane.
typedef struct {
    double x, y;
    Vec2 z, w;
} ClipToEye;

ClipToEye view_from_clip(const View *view);
