// Lays out a picture's vertices and bins, and shares the work on them among threads.
#include "core/raster/geometry.h"

#include <stdlib.h>
#include <string.h>

#include "core/os/parallel.h"
#include "core/raster/stages.h"

// Work is counted in groups of MESH_PADDING vertices or triangles.
enum { GROUPS_PER_SHARE = 512 };

typedef enum { VERTICES, TRIANGLES } Phase;

// Where a share begins.
typedef struct {
    int draw, group;
} Place;

typedef struct {
    Geometry *geometry;
    const Draw *draws;
    int draw_count;
    VertexShader *vertex_shader;
    const void *context;
    Phase phase;
    Place starts[MAX_SHARES + 1];
} Build;

static int group_count(const Draw *draw, Phase phase) {
    const Mesh *mesh = draw->mesh;
    return divide_up(phase == VERTICES ? mesh->vertex_count : mesh->triangle_count, MESH_PADDING);
}

// Cuts a phase into equal shares, and returns how many.
static int plan_shares(Build *build, Phase phase) {
    int64_t total = 0;
    for (int i = 0; i < build->draw_count; i++)
        total += group_count(&build->draws[i], phase);
    const int shares = (int)scalar_clamp((double)total / GROUPS_PER_SHARE, 1, MAX_SHARES);
    int draw = 0;
    int64_t before = 0; // the groups of the draws before that one
    for (int share = 0; share <= shares; share++) {
        const int64_t start = total * share / shares;
        while (draw < build->draw_count &&
               before + group_count(&build->draws[draw], phase) <= start)
            before += group_count(&build->draws[draw++], phase);
        build->starts[share] = (Place){draw, (int)(start - before)};
    }
    build->phase = phase;
    return shares;
}

static bool work_on_share(void *context, int share, Error *error) {
    const Build *build = context;
    Geometry *geometry = build->geometry;
    ProjectVertices *project = ISA_SELECT(project_vertices);
    BinTriangles *bin = ISA_SELECT(bin_triangles);
    const Place from = build->starts[share], to = build->starts[share + 1];
    for (int i = from.draw; i < to.draw + (to.group > 0); i++) {
        const Draw *draw = &build->draws[i];
        const int first = MESH_PADDING * (i == from.draw ? from.group : 0);
        const int end = MESH_PADDING * (i == to.draw ? to.group : group_count(draw, build->phase));
        if (build->phase == VERTICES) {
            project(geometry, draw, first, end);
            build->vertex_shader(build->context, geometry, draw, first, end);
        } else if (!bin(geometry, draw, first, int_min(end, draw->mesh->triangle_count),
                        geometry->bins.items + share * geometry->band_count, error)) {
            return false;
        }
    }
    return true;
}

static bool reserve_slots(Geometry *geometry, size_t slots, Error *error) {
    if (slots > INT32_MAX / 2)
        return fail_system(error, "out of memory: a frame has too many vertices");
    return list_reserve(&geometry->vertices, slots, error);
}

static bool place_vertices(Geometry *geometry, Draw *draws, int count, Error *error) {
    enum { SLOTS_FOR_CLIPPING = 4096 };
    size_t slots = 0;
    for (Draw *draw = draws; count > 0 && draw < draws + count; draw++) {
        draw->first_slot = (int32_t)slots;
        slots +=
            (size_t)group_count(draw, VERTICES) * MESH_PADDING * style_vertex_slots(draw->style);
    }
    geometry->vertices.count = slots;
    return reserve_slots(geometry, slots + SLOTS_FOR_CLIPPING, error);
}

static bool empty_bins(Geometry *geometry, Error *error) {
    const size_t needed = (size_t)geometry->share_count * geometry->band_count;
    while (geometry->bins.count < needed)
        if (!list_append(&geometry->bins, (Bin){0}, error))
            return false;
    for (size_t i = 0; i < needed; i++)
        geometry->bins.items[i].count = 0;
    return true;
}

bool geometry_build(Geometry *geometry, Draw *draws, int count, VertexShader *vertex_shader,
                    const void *context, Error *error) {
    Build build = {geometry, draws, count, vertex_shader, context, VERTICES, {{0}}};
    if (!place_vertices(geometry, draws, count, error) ||
        !parallel_for(plan_shares(&build, VERTICES), work_on_share, &build, error))
        return false;

    geometry->share_count = plan_shares(&build, TRIANGLES);
    geometry->band_count = divide_up(geometry->view.height, BAND_ROWS);
    for (;;) {
        geometry->slots_used = geometry->vertices.count;
        if (!empty_bins(geometry, error) ||
            !parallel_for(geometry->share_count, work_on_share, &build, error))
            return false;
        if (geometry->slots_used <= geometry->vertices.capacity)
            return true;
        if (!reserve_slots(geometry, geometry->slots_used, error))
            return false;
    }
}

void geometry_free(Geometry *geometry) {
    for (size_t i = 0; i < geometry->bins.count; i++)
        free(geometry->bins.items[i].items);
    free(geometry->bins.items);
    free(geometry->vertices.items);
}
