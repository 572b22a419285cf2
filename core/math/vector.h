// Double-precision vectors, colours and transforms, for work that is done once a frame or object.
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct {
    double x, y;
} Vec2;

typedef struct {
    double x, y, z;
} Vec3;

typedef struct {
    double x, y, z, w;
} Vec4;

typedef struct {
    double r, g, b, a; // straight alpha; 1 is full
} Color;

// Maps p to x * p.x + y * p.y + z * p.z + origin.
typedef struct {
    Vec3 x, y, z, origin;
} Affine;

#define AFFINE_IDENTITY ((const Affine){.x.x = 1, .y.y = 1, .z.z = 1})

// The points where dot(normal, p) + offset is 0. It is positive in front.
typedef struct {
    Vec3 normal;
    double offset;
} Plane;

typedef struct {
    Vec3 min, max;
} Box;

#define BOX_EMPTY ((const Box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline int int_min(int a, int b) {
    return a < b ? a : b;
}

static inline int int_max(int a, int b) {
    return a > b ? a : b;
}

static inline int divide_up(int count, int group) {
    return (count + group - 1) / group;
}

static inline double scalar_clamp(double x, double low, double high) {
    return x > low ? (x < high ? x : high) : low; // NaN gives `low`
}

static inline double scalar_mix(double a, double b, double t) {
    return a + (b - a) * t;
}

static inline double scalar_fract(double x) {
    return x - floor(x);
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b) {
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 vec3_scale(Vec3 a, double factor) {
    return (Vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline double vec3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_abs(Vec3 a) {
    return (Vec3){fabs(a.x), fabs(a.y), fabs(a.z)};
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(Vec3 a) {
    return sqrt(vec3_dot(a, a));
}

// Zero stays zero.
static inline Vec3 vec3_unit(Vec3 a) {
    const double length = vec3_length(a);
    return length > 0 ? (Vec3){a.x / length, a.y / length, a.z / length} : (Vec3){0, 0, 0};
}

static inline double plane_height(Plane plane, Vec3 point) {
    return vec3_dot(plane.normal, point) + plane.offset;
}

// Two unit directions in the plane, at right angles: x and z for a floor.
static inline void plane_axes(Plane plane, Vec3 axes[2]) {
    const Vec3 n = plane.normal, helper = fabs(n.z) < 0.9 ? (Vec3){0, 0, 1} : (Vec3){0, 1, 0};
    axes[0] = vec3_unit(vec3_cross(n, helper));
    axes[1] = vec3_cross(axes[0], n);
}

static inline Vec3 affine_direction(const Affine *map, Vec3 v) {
    return vec3_add(vec3_add(vec3_scale(map->x, v.x), vec3_scale(map->y, v.y)),
                    vec3_scale(map->z, v.z));
}

static inline Vec3 affine_point(const Affine *map, Vec3 p) {
    return vec3_add(affine_direction(map, p), map->origin);
}

static inline bool vec3_equal(Vec3 a, Vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool affine_equal(const Affine *a, const Affine *b) {
    return vec3_equal(a->x, b->x) && vec3_equal(a->y, b->y) && vec3_equal(a->z, b->z) &&
           vec3_equal(a->origin, b->origin);
}

// `inner` first, then `outer`.
static inline Affine affine_compose(const Affine *outer, const Affine *inner) {
    return (Affine){affine_direction(outer, inner->x), affine_direction(outer, inner->y),
                    affine_direction(outer, inner->z), affine_point(outer, inner->origin)};
}

// Whether the map turns the world inside out, which reverses the winding of faces.
static inline bool affine_mirrors(const Affine *map) {
    return vec3_dot(vec3_cross(map->x, map->y), map->z) < 0;
}

// The map that takes normals along, up to their length. Cofactors serve where an inverse would
// not: a scale of zero along one axis still gives the flattened object its normals.
static inline Affine affine_for_normals(const Affine *map) {
    const double sign = affine_mirrors(map) ? -1 : 1;
    return (Affine){.x = vec3_scale(vec3_cross(map->y, map->z), sign),
                    .y = vec3_scale(vec3_cross(map->z, map->x), sign),
                    .z = vec3_scale(vec3_cross(map->x, map->y), sign)};
}

// All zeros if the map flattens space.
static inline Affine affine_inverse(const Affine *map) {
    const double volume = vec3_dot(vec3_cross(map->x, map->y), map->z);
    const double factor = volume != 0 ? 1 / volume : 0;
    const Vec3 a = vec3_scale(vec3_cross(map->y, map->z), factor);
    const Vec3 b = vec3_scale(vec3_cross(map->z, map->x), factor);
    const Vec3 c = vec3_scale(vec3_cross(map->x, map->y), factor);
    Affine inverse = {.x = {a.x, b.x, c.x}, .y = {a.y, b.y, c.y}, .z = {a.z, b.z, c.z}};
    inverse.origin = vec3_scale(affine_direction(&inverse, map->origin), -1);
    return inverse;
}

// Where the map takes a plane. The normal has a length of 1, and stays on the same side.
static inline Plane affine_plane(const Affine *map, Plane plane) {
    const Affine for_normals = affine_for_normals(map);
    const Vec3 normal = vec3_unit(affine_direction(&for_normals, plane.normal));
    const Vec3 point = affine_point(map, vec3_scale(plane.normal, -plane.offset));
    return (Plane){normal, -vec3_dot(normal, point)};
}

static inline Box box_union(Box a, Box b) {
    return (Box){{fmin(a.min.x, b.min.x), fmin(a.min.y, b.min.y), fmin(a.min.z, b.min.z)},
                 {fmax(a.max.x, b.max.x), fmax(a.max.y, b.max.y), fmax(a.max.z, b.max.z)}};
}

// If they do not meet, its min is above its max along some axis.
static inline Box box_intersection(Box a, Box b) {
    return (Box){{fmax(a.min.x, b.min.x), fmax(a.min.y, b.min.y), fmax(a.min.z, b.min.z)},
                 {fmin(a.max.x, b.max.x), fmin(a.max.y, b.max.y), fmin(a.max.z, b.max.z)}};
}

// The least and the most that dot(axis, p) takes on the box's image under the map.
static inline Vec2 box_extent(const Box *box, const Affine *map, Vec3 axis) {
    const Vec3 half = vec3_scale(vec3_sub(box->max, box->min), 0.5);
    const double centre = vec3_dot(axis, affine_point(map, vec3_add(box->min, half)));
    const double reach = half.x * fabs(vec3_dot(axis, map->x)) +
                         half.y * fabs(vec3_dot(axis, map->y)) +
                         half.z * fabs(vec3_dot(axis, map->z));
    return (Vec2){centre - reach, centre + reach};
}

static inline Box box_transformed(const Box *box, const Affine *map) {
    const Vec3 half = vec3_scale(vec3_sub(box->max, box->min), 0.5);
    const Vec3 centre = affine_point(map, vec3_add(box->min, half));
    const Affine sizes = {.x = vec3_abs(map->x), .y = vec3_abs(map->y), .z = vec3_abs(map->z)};
    const Vec3 reach = affine_direction(&sizes, half);
    return (Box){vec3_sub(centre, reach), vec3_add(centre, reach)};
}
