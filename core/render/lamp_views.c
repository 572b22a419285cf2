// The cascades of a point light or a spot, for each face of its cube or for its one cone.
//
// A face's space has the lamp at its origin and z along its axis. A cascade of a given zoom has
// texels of z / zoom units, so what it serves lies between planes: z is some multiple of the
// footprint, which is itself linear in the position.
#include "core/math/exact_math.h"
#include "core/math/polytope.h"
#include "core/raster/frustum.h"
#include "core/render/shadow_views.h"

enum { WIDEST_CONE = 110 };     // degrees; a wider one is drawn as a cube
enum { COARSEST_RADIUS = 128 }; // texels from a face's axis to its edge, at most
enum { CASCADE_STEP = 64 };     // texels

// A lamp may need cascades on six faces, so its footprints are so many of a sun's.
#define LAMP_FOOTPRINTS 1.5

// Each bound is looser by this factor, since a pixel's centre may lie off its triangle.
#define LEEWAY 1.05

// A footprint is eye depth * slope + base, and at least `least`.
typedef struct {
    double slope, base, least; // units
} Footprint;

typedef struct {
    const Light *light;
    const Casters *casters;
    const Snapshot *snapshot;
    Viewers viewers;
    Footprint footprint;
    double tangent; // of half a face's angle
    int face_count;
    Affine faces[CUBE_FACES]; // to the world
} Fitting;

// Bounds in a face have x / z and y / z for x and y.
static Box whole_face(const Fitting *fitting, double near, double far) {
    const double edge = LEEWAY * fitting->tangent;
    return (Box){{-edge, -edge, near}, {edge, edge, far}};
}

static bool is_empty(Box box) {
    return !(box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z);
}

// ---- What a cascade serves

typedef struct {
    double zoom;
    bool is_coarsest, is_finest; // those also serve all beyond them
} Cascade;

// Where z is above `factor` times the footprint's linear part, plus `more`.
static Plane beyond_footprints(Plane eye_depth, Footprint footprint, double factor, double more) {
    return (Plane){
        vec3_sub((Vec3){0, 0, 1}, vec3_scale(eye_depth.normal, factor * footprint.slope)),
        -factor * (eye_depth.offset * footprint.slope + footprint.base) - more};
}

static Polytope served_volume(const Fitting *fitting, const View *viewer, const Affine *to_face,
                              Cascade cascade) {
    const double near = viewer->orthographic
                            ? viewer->near
                            : fmax(viewer->near, fitting->viewers.depths.x / LEEWAY);
    const Frustum seen = frustum_of(viewer, near, viewer->far);
    const Frustum scene = frustum_of_box(&fitting->casters->scene);
    Polytope volume = {0};
    for (int i = 0; i < 4; i++)
        polytope_cut(
            &volume,
            (Plane){{(i == 0) - (i == 1), (i == 2) - (i == 3), LEEWAY * fitting->tangent}, 0});
    const Footprint footprint = fitting->footprint;
    Plane eye_depth = affine_plane(to_face, seen.planes[PLANE_NEAR]);
    eye_depth.offset += near;
    if (!cascade.is_coarsest) {
        const double factor = cascade.zoom / LEEWAY;
        polytope_cut(&volume, beyond_footprints(eye_depth, footprint, factor, 0));
        polytope_cut(&volume, (Plane){{0, 0, 1}, -factor * footprint.least});
    }
    if (!cascade.is_finest) {
        const double factor = cascade.zoom * LEEWAY * 2 / CASCADE_FADE_START;
        const Plane finer = beyond_footprints(eye_depth, footprint, factor * MAX_FOOTPRINT_STRETCH,
                                              factor * footprint.least);
        polytope_cut(&volume, (Plane){vec3_scale(finer.normal, -1), -finer.offset});
    }
    if (fitting->light->range > 0)
        polytope_cut(&volume, (Plane){{0, 0, -1}, fitting->light->range});
    for (int i = 0; i < 6; i++) {
        polytope_cut(&volume, affine_plane(to_face, seen.planes[i]));
        polytope_cut(&volume, affine_plane(to_face, scene.planes[i]));
    }
    return volume;
}

static Box served_bounds(const Fitting *fitting, int face, Cascade cascade) {
    const Affine to_face = affine_inverse(&fitting->faces[face]);
    Box bounds = BOX_EMPTY;
    for (int i = 0; i < fitting->viewers.count && isfinite(fitting->viewers.depths.x); i++) {
        const Polytope volume =
            served_volume(fitting, &fitting->viewers.views[i], &to_face, cascade);
        Vec3 corners[MAX_POLYTOPE_CORNERS];
        const int count = polytope_corners(&volume, corners);
        for (const Vec3 *p = corners; p < corners + count; p++) {
            const Vec3 at = {p->x / p->z, p->y / p->z, p->z};
            const bool is_apex = p->z <= 1e-9 * vec3_length(to_face.origin) + 1e-12;
            bounds = box_union(bounds, is_apex ? whole_face(fitting, 0, 0) : (Box){at, at});
        }
    }
    return box_intersection(bounds, whole_face(fitting, 0, INFINITY));
}

// Whether anything takes so fine a cascade, and a map on each face can hold all that does.
static bool is_of_use(const Fitting *fitting, double zoom) {
    bool is_taken = false;
    for (int face = 0; face < fitting->face_count; face++) {
        const Box served = served_bounds(fitting, face, (Cascade){zoom, .is_finest = true});
        if (is_empty(served))
            continue;
        const Vec3 size = vec3_sub(served.max, served.min);
        if (fmax(size.x, size.y) * zoom > SHADOW_MAX_SIDE - 4 * CASCADE_STEP)
            return false;
        is_taken = true;
    }
    return is_taken;
}

// ---- What casts on that

// For a box in a face's space that reaches in front of the lamp.
static Box bounds_in_face(Box box) {
    const double near = fmax(box.min.z, 1e-30), far = box.max.z;
    return (Box){
        {box.min.x / (box.min.x < 0 ? near : far), box.min.y / (box.min.y < 0 ? near : far), 0},
        {box.max.x / (box.max.x > 0 ? near : far), box.max.y / (box.max.y > 0 ? near : far),
         INFINITY}};
}

// Narrows each cascade's bounds to where casters, or their blur, may lie before what it serves.
// z then begins at the nearest of them.
static void find_shaded(const Fitting *fitting, int face, const Cascade *cascades, int count,
                        Box *shaded) {
    const Affine to_face = affine_inverse(&fitting->faces[face]);
    Box served[MAX_LAMP_CASCADES];
    for (int i = 0; i < count; i++) {
        served[i] = served_bounds(fitting, face, cascades[i]);
        shaded[i] = BOX_EMPTY;
    }
    for (int object = 0; object < fitting->snapshot->scene->object_count; object++) {
        if (!fitting->casters->casts[object])
            continue;
        const Box box = box_transformed(&fitting->casters->bounds[object], &to_face);
        const Box cast = bounds_in_face(box);
        for (int i = 0; i < count && box.max.z > 0; i++) {
            const Vec3 blur = {SHADOW_MAX_RADIUS / cascades[i].zoom,
                               SHADOW_MAX_RADIUS / cascades[i].zoom, 0};
            Box part = box_intersection(served[i],
                                        (Box){vec3_sub(cast.min, blur), vec3_add(cast.max, blur)});
            part.min.z = box.min.z;
            if (!is_empty(part))
                shaded[i] = box_union(shaded[i], part);
        }
    }
}

// ---- The views

static ShadowView cascade_view(const Fitting *fitting, int face, double zoom, Box shaded) {
    if (is_empty(shaded))
        return (ShadowView){0};
    const int margin = fitting->viewers.margin;
    const Vec2 x = snap_outward(shaded.min.x * zoom, shaded.max.x * zoom, margin, CASCADE_STEP);
    const Vec2 y = snap_outward(shaded.min.y * zoom, shaded.max.y * zoom, margin, CASCADE_STEP);
    // The far end moves in steps too, and stays within reach of the eroded map's codes.
    const double stride = ldexp(1, exponent_above(shaded.max.z * fmin(1, 2048 / zoom)));
    const double far = ceil(shaded.max.z / stride + 0.5) * stride;
    // A position in clip space loses as many bits of its depth as it is doublings beyond `near`.
    const double near = fmax(ldexp(0.25, exponent_above(shaded.min.z)),
                             far * (fitting->casters->any_in_clip ? 0x1p-12 : 0x1p-30));
    View view = {.width = (int)(x.y - x.x),
                 .height = (int)(y.y - y.x),
                 .samples = &one_sample,
                 .near = near,
                 .far = far,
                 .zoom = {zoom, zoom},
                 .to_world = fitting->faces[face],
                 .origin = fitting->snapshot->view.origin};
    view_complete(&view);
    return (ShadowView){view_shifted(&view, (Vec2){(x.x + x.y) / 2, (y.x + y.y) / 2}), view.to_eye,
                        fitting->light->softness > 0 ? SHADOW_MAX_RADIUS : SHADOW_LEAST_RADIUS};
}

static void choose_faces(Fitting *fitting) {
    static const Vec3 cube_faces[CUBE_FACES] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                                {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    const Light *light = fitting->light;
    const bool is_cone = light->type == LIGHT_SPOT && light->angle <= WIDEST_CONE;
    fitting->face_count = is_cone ? 1 : CUBE_FACES;
    fitting->tangent = is_cone ? exact_sin(light->angle / 720) / exact_cos(light->angle / 720) : 1;
    for (int i = 0; i < fitting->face_count; i++) {
        fitting->faces[i] = axes_along(is_cone ? vec3_unit(light->direction) : cube_faces[i]);
        fitting->faces[i].origin = light->position;
    }
}

void lamp_views_fit(Shadow *shadow, ShadowView views[MAX_SHADOW_MAPS], const Light *light,
                    const Casters *casters, const Snapshot *snapshot) {
    Fitting fitting = {light, casters, snapshot, viewers_find(casters, snapshot),
                       .footprint.least = shadow->half_softness / SHADOW_MAX_RADIUS};
    *(snapshot->view.orthographic ? &fitting.footprint.base : &fitting.footprint.slope) =
        LAMP_FOOTPRINTS * fitting.viewers.footprint;
    choose_faces(&fitting);

    double finest = ldexp(0.5, exponent_above(COARSEST_RADIUS / fitting.tangent));
    int count = 1;
    for (; count < MAX_LAMP_CASCADES && is_of_use(&fitting, 2 * finest); count++)
        finest *= 2;
    Cascade cascades[MAX_LAMP_CASCADES];
    for (int i = 0; i < count; i++)
        cascades[i] = (Cascade){ldexp(finest, -i), i == count - 1, i == 0};

    shadow->layout = fitting.face_count == 1 ? SHADOW_CONE : SHADOW_CUBE;
    shadow->cascades = count;
    shadow->count = fitting.face_count * count;
    shadow->footprint_slope = fitting.footprint.slope * finest;
    shadow->footprint_base = fitting.footprint.base * finest;
    shadow->least_footprint = fitting.footprint.least * finest;
    shadow->first_texel = 1 / finest;
    for (int face = 0; face < fitting.face_count; face++) {
        Box shaded[MAX_LAMP_CASCADES];
        find_shaded(&fitting, face, cascades, count, shaded);
        for (int i = 0; i < count; i++)
            views[face * count + i] = cascade_view(&fitting, face, cascades[i].zoom, shaded[i]);
    }
}
