// What the steps of the ocean's shading share: the water's plane, and their results for a batch.
#pragma once

#include "core/effects/ocean/settings.h"
#include "core/effects/uv_sampler.h"
#include "core/simd/block.h"

typedef struct {
    Floats2 points[MAX_VECTORS];  // in the plane, from the view's origin
    Floats2 uv[MAX_VECTORS];      // the mesh's, or with wave_size the world's
    Floats2 normals[MAX_VECTORS]; // their parts along the plane's axes
    Floats2 shifts[MAX_VECTORS];  // by which the normals refract look-ups
    Floats lights[MAX_VECTORS];   // how much the normals brighten
    Floats mirrored[MAX_VECTORS]; // the share of the colour that is reflection
    Floats foam[MAX_VECTORS];     // the share that the surf covers

    Floats2 at[MAX_VECTORS];
    Texels first[MAX_VECTORS], second[MAX_VECTORS], third[MAX_VECTORS]; // any step's look-ups
} Work;

typedef struct {
    float axes[2][3], normal[3];
    float uv_per_unit; // 0 without wave_size
    Vec2 origin;       // the view's, along the axes
} WaterPlane;

// With wave_size, a unit of uv is this many waves: as many as the default map has ripples.
enum { WAVES_PER_UV = 56 };

LANES_INLINE WaterPlane water_plane(const OceanSettings *s, const PipelineContext *context) {
    Vec3 axes[2];
    plane_axes(context->plane, axes);
    const Vec3 origin = context->view->origin;
    WaterPlane plane = {.uv_per_unit = s->wave_size > 0 ? 1 / (WAVES_PER_UV * s->wave_size) : 0,
                        .origin = {vec3_dot(origin, axes[0]), vec3_dot(origin, axes[1])}};
    set_vector(plane.axes[0], axes[0]);
    set_vector(plane.axes[1], axes[1]);
    set_vector(plane.normal, context->plane.normal);
    return plane;
}

// A direction as (first axis, second axis, normal).
LANES_INLINE Floats3 in_water_space(const WaterPlane *plane, Floats3 v) {
    return (Floats3){dot_uniform(v, plane->axes[0]), dot_uniform(v, plane->axes[1]),
                     dot_uniform(v, plane->normal)};
}

// For Work.uv, which is 0 at the view's origin where it is the world's.
LANES_INLINE Sampler water_sampler(const WaterPlane *plane, const TextureUse *use, Vec2 scroll) {
    scroll.x += plane->origin.x * plane->uv_per_unit * use->tiling.x;
    scroll.y += plane->origin.y * plane->uv_per_unit * use->tiling.y;
    return sampler_scrolled(use, scroll);
}

LANES_INLINE void sample_water(const Sampler *sampler, Work *work, VectorSet set, Channels channels,
                               Texels *texels) {
    FOR_EACH_VECTOR (i, sampler->texture->solid ? 0 : set) {
        work->at[i] = sampler_place(sampler, work->uv[i]);
    }
    sample_at(sampler->texture, work->at, set, channels, texels);
}

// The square of how much a vector changes from pixel to pixel, where it changes most.
LANES_INLINE Floats squared_step(Floats2 v) {
    const Floats x = quad_steps(v.x), y = quad_steps(v.y);
    return quad_longer_step(x * x + y * y);
}
