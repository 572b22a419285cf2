// Every shape is a few patches, and a patch is a grid of cells over u and v. Seen from its front,
// u runs to the right and v upward.
#include "core/mesh/shapes.h"

#include "core/base/limits.h"
#include "core/math/exact_math.h"
#include "core/mesh/mesh_builder.h"

const char *const shape_names[SHAPE_COUNT + 1] = {"cube",     "quad",    "plane", "sphere",
                                                  "cylinder", "capsule", "disc",  NULL};

typedef struct {
    Vec3 position, normal;
    Vec2 uv;
} Point;

// A grid's vertex: column i of `columns` cells, row j of `rows`.
typedef struct {
    int patch, i, j, columns, rows;
} GridPlace;

typedef struct {
    Point (*point)(GridPlace place);
    int rows;
    bool pinched_below, pinched_above; // the first or last row of vertices is a single point
} Patch;

enum { MAX_PATCHES = 6 };

// From -1/2 to 1/2. Counting from the other end gives exactly the opposite, so cube edges meet.
static double centred(int index, int count) {
    return (2.0 * index - count) / (2.0 * count);
}

static Vec2 grid_uv(GridPlace place) {
    return (Vec2){(double)place.i / place.columns, (double)place.j / place.rows};
}

static Point rectangle_point(GridPlace place, Vec3 right, Vec3 up, double height) {
    const Vec3 normal = vec3_cross(up, right);
    const Affine frame = {right, up, normal, {0, 0, 0}};
    const Vec3 local = {centred(place.i, place.columns), centred(place.j, place.rows), height};
    return (Point){affine_direction(&frame, local), normal, grid_uv(place)};
}

static Point cube_point(GridPlace place) {
    static const Vec3 right[] = {{1, 0, 0}, {0, 0, -1}, {-1, 0, 0},
                                 {0, 0, 1}, {1, 0, 0},  {1, 0, 0}};
    static const Vec3 up[] = {{0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, -1}};
    return rectangle_point(place, right[place.patch], up[place.patch], 0.5);
}

static Point quad_point(GridPlace place) {
    return rectangle_point(place, (Vec3){1, 0, 0}, (Vec3){0, 1, 0}, 0);
}

static Point plane_point(GridPlace place) {
    return rectangle_point(place, (Vec3){-10, 0, 0}, (Vec3){0, 0, -10}, 0);
}

// Turns a point of a profile, given as (radius, y), about the y axis. The seam is at +z,
// behind the shape as the default camera sees it; exact_sin gives both of its sides the same bits.
static Point lathe_point(GridPlace place, Vec2 position, Vec2 normal, double v) {
    const double u = grid_uv(place).x, x = -exact_sin(u), z = exact_cos(u);
    return (Point){{position.x * x, position.y, position.x * z},
                   {normal.x * x, normal.y, normal.x * z},
                   {u, v}};
}

// `latitude` is in turns, from -1/4 to 1/4, on a ball of diameter 1 that is centred at `y`.
static Point ball_point(GridPlace place, double latitude, double y, double v) {
    const Vec2 normal = {exact_cos(latitude), exact_sin(latitude)};
    return lathe_point(place, (Vec2){normal.x / 2, y + normal.y / 2}, normal, v);
}

static Point sphere_point(GridPlace place) {
    return ball_point(place, centred(place.j, place.rows) / 2, 0, grid_uv(place).y);
}

// The middle row of cells is the straight part. v follows the length of the profile.
static Point capsule_point(GridPlace place) {
    const int rings = place.rows / 2;
    const bool upper = place.j > rings;
    const double latitude = (place.j - rings - upper) / (4.0 * rings), y = upper ? 0.5 : -0.5;
    return ball_point(place, latitude, y, 0.5 + (y + latitude * TAU / 2) / (1 + TAU / 4));
}

static Point cylinder_side_point(GridPlace place) {
    return lathe_point(place, (Vec2){0.5, 2 * centred(place.j, place.rows)}, (Vec2){1, 0},
                       grid_uv(place).y);
}

// The texture lies on each end as it does on the top and bottom of a cube.
static Point cylinder_end_point(GridPlace place) {
    const double y = place.patch == 1 ? -1 : 1, radius = (y < 0 ? place.j : 1 - place.j) / 2.0;
    Point point = lathe_point(place, (Vec2){radius, y}, (Vec2){0, y}, 0);
    point.uv = (Vec2){0.5 + point.position.x, 0.5 + y * point.position.z};
    return point;
}

static Point disc_point(GridPlace place) {
    const Vec2 uv = grid_uv(place);
    return (Point){{uv.y * exact_sin(uv.x), 0, uv.y * exact_cos(uv.x)}, {0, 1, 0}, uv};
}

static int list_patches(Shape shape, int rings, Patch patches[MAX_PATCHES]) {
    switch (shape) {
    case SHAPE_CUBE:
        for (int face = 0; face < 6; face++)
            patches[face] = (Patch){cube_point, rings, false, false};
        return 6;
    case SHAPE_CYLINDER:
        patches[0] = (Patch){cylinder_side_point, rings, false, false};
        patches[1] = (Patch){cylinder_end_point, 1, true, false};
        patches[2] = (Patch){cylinder_end_point, 1, false, true};
        return 3;
    case SHAPE_SPHERE:
        patches[0] = (Patch){sphere_point, rings, true, true};
        return 1;
    case SHAPE_CAPSULE:
        patches[0] = (Patch){capsule_point, 2 * rings + 1, true, true};
        return 1;
    case SHAPE_DISC:
        patches[0] = (Patch){disc_point, rings, true, false};
        return 1;
    default:
        patches[0] = (Patch){shape == SHAPE_QUAD ? quad_point : plane_point, rings, false, false};
        return 1;
    }
}

typedef struct {
    Mesh *mesh;
    int vertices, triangles; // written so far
} Writer;

static void add_triangle(Writer *writer, int a, int b, int c) {
    writer->mesh->corner[0][writer->triangles] = a;
    writer->mesh->corner[1][writer->triangles] = b;
    writer->mesh->corner[2][writer->triangles++] = c;
}

static void add_patch(Writer *writer, const Patch *patch, int index, int columns) {
    for (int j = 0; j < patch->rows; j++)
        for (int i = 0; i < columns; i++) {
            const int below = writer->vertices + j * (columns + 1) + i, above = below + columns + 1;
            if (j > 0 || !patch->pinched_below)
                add_triangle(writer, below, above, below + 1);
            if (j < patch->rows - 1 || !patch->pinched_above)
                add_triangle(writer, below + 1, above, above + 1);
        }
    for (int j = 0; j <= patch->rows; j++)
        for (int i = 0; i <= columns; i++) {
            const Point point = patch->point((GridPlace){index, i, j, columns, patch->rows});
            mesh_set_vertex(writer->mesh, writer->vertices++, point.position,
                            unit_or_up(point.normal), point.uv);
        }
}

// A disc's uv bends at each cell's diagonal, by segment angle times ring width over 4: here by
// 0.0005 of the radius, a quarter of a pixel when the disc fills a 1080p picture.
static const struct {
    int segments, rings, least_segments, least_rings;
} divisions[SHAPE_COUNT] = {
    [SHAPE_CUBE] = {1, 1, 1, 1},      [SHAPE_QUAD] = {1, 1, 1, 1},
    [SHAPE_PLANE] = {10, 10, 1, 1},   [SHAPE_SPHERE] = {48, 24, 3, 2},
    [SHAPE_CYLINDER] = {48, 1, 3, 1}, [SHAPE_CAPSULE] = {48, 12, 3, 1},
    [SHAPE_DISC] = {128, 24, 3, 1},
};

static bool choose_divisions(Shape shape, int *segments, int *rings, Error *error) {
    if (shape == SHAPE_CUBE) {
        // Faces that are divided differently would leave cracks where they meet.
        if (*segments && *rings && *segments != *rings)
            return fail_input(error, "a cube's segments and rings must be equal");
        *segments = *rings = *segments ? *segments : *rings;
    }
    *segments = *segments ? *segments : divisions[shape].segments;
    *rings = *rings ? *rings : divisions[shape].rings;
    if (*segments < divisions[shape].least_segments)
        return fail_input(error, "a %s's segments must be at least %d, not %d", shape_names[shape],
                          divisions[shape].least_segments, *segments);
    if (*rings < divisions[shape].least_rings)
        return fail_input(error, "a %s's rings must be at least %d, not %d", shape_names[shape],
                          divisions[shape].least_rings, *rings);
    return true;
}

bool shape_measure(Shape shape, int *segments, int *rings, int *triangles, Error *error) {
    if (!choose_divisions(shape, segments, rings, error))
        return false;
    Patch patches[MAX_PATCHES];
    const int count = list_patches(shape, int_min(*rings, LIMIT_TRIANGLES), patches);
    int64_t total = 0;
    for (const Patch *patch = patches; patch < patches + count; patch++)
        total += *segments * (2LL * patch->rows - patch->pinched_below - patch->pinched_above);
    if (total > LIMIT_TRIANGLES)
        return fail_input(error,
                          "a %s of %d segments and %d rings is over the limit of %d triangles",
                          shape_names[shape], *segments, *rings, LIMIT_TRIANGLES);
    *triangles = (int)total;
    return true;
}

bool shape_build(Mesh *mesh, Shape shape, int segments, int rings, Error *error) {
    *mesh = (Mesh){0};
    int triangles, vertices = 0;
    if (!shape_measure(shape, &segments, &rings, &triangles, error))
        return false;
    Patch patches[MAX_PATCHES] = {0};
    const int count = list_patches(shape, rings, patches);
    for (const Patch *patch = patches; patch < patches + count; patch++)
        vertices += (segments + 1) * (patch->rows + 1);
    if (!mesh_allocate_triangles(mesh, triangles, error) ||
        !mesh_allocate_vertices(mesh, vertices, 0, error)) {
        mesh_free(mesh);
        return false;
    }
    Writer writer = {mesh, 0, 0};
    for (int index = 0; index < count; index++)
        add_patch(&writer, &patches[index], index, segments);
    mesh_finish(mesh);
    return true;
}
