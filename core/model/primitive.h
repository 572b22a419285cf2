// Indexed triangles of one material, as glTF has them: right-handed, with anticlockwise fronts.
#pragma once

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "core/math/vector.h"

typedef struct {
    float x, y;
} Float2;

typedef struct {
    float x, y, z;
} Float3;

typedef struct {
    float part[4];
} Float4;

enum { MAX_UV_SETS = 8, MAX_JOINT_SETS = 4 }; // a set gives each vertex four joints

// Finite offsets, one for each vertex. Any array may be NULL.
typedef struct {
    const Float3 *positions, *normals, *tangents;
} MorphTarget;

// Primitives may share arrays. Only `positions` and `indices` are never NULL.
typedef struct {
    int material;
    int vertex_count, triangle_count; // at least 1 each
    const int32_t *indices;           // three for each triangle, below vertex_count
    const Float3 *positions;
    const Float3 *normals; // a corner whose normal is missing, zero or not finite is shaded flat
    bool unit_normals;     // they are all of length 1 already
    const Float2 *uvs[MAX_UV_SETS]; // with v upward
    const Float4 *colors;           // sRGB-encoded, from 0 to 1
    const Float4 *tangents;
    const Float4 *joints[MAX_JOINT_SETS];  // places in a skin's list; the sets have no gaps
    const Float4 *weights[MAX_JOINT_SETS]; // of those joints, finite; they need not add up to 1
    int joint_count; // each joint that has a weight above 0 is at least 0 and below this
    int target_count;
    MorphTarget *targets;
} Primitive;

// Gives it new indices, in `arena`, in which equal vertices are one. The others fall out of use.
bool primitive_weld(Primitive *primitive, Arena *arena, Error *error);

static inline Vec3 float3_widen(Float3 v) {
    return (Vec3){v.x, v.y, v.z};
}

static inline Float3 float3_narrow(Vec3 v) {
    return (Float3){(float)v.x, (float)v.y, (float)v.z};
}

static inline bool normal_is_usable(Float3 normal) {
    const double square = vec3_dot(float3_widen(normal), float3_widen(normal));
    return square > 0 && isfinite(square);
}

// Negating x leads from a model's right-handed space to the scene's left-handed one.
static inline Vec3 vec3_flip_x(Vec3 v) {
    return (Vec3){-v.x, v.y, v.z};
}

static inline Affine affine_flip_x(const Affine *map) {
    return (Affine){vec3_scale(vec3_flip_x(map->x), -1), vec3_flip_x(map->y), vec3_flip_x(map->z),
                    vec3_flip_x(map->origin)};
}

// Fails for NaN and for what lies beyond LIMIT_NUMBER.
static inline bool check_coordinates(const double *values, int count, Error *error) {
    for (int i = 0; i < count; i++)
        if (!(fabs(values[i]) <= LIMIT_NUMBER))
            return isnan(values[i])
                       ? fail_input(error, "a coordinate is not a number (NaN)")
                       : fail_input(error, "the coordinate %g is beyond the limit of %d either way",
                                    values[i], LIMIT_NUMBER);
    return true;
}

static inline bool check_triangle_count(size_t count, Error *error) {
    return count <= LIMIT_TRIANGLES ||
           fail_input(error, "the model is over the limit of %d triangles", LIMIT_TRIANGLES);
}
