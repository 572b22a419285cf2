// Lays out a pass's vertices and bins, and spreads the work on them over threads.
#include "core/raster/geometry_build.h"

#include <stdlib.h>
#include <string.h>

#include "core/os/parallel.h"
#include "core/raster/bin.h"

// Work is counted in groups of MESH_PADDING vertices or triangles.
enum { GROUPS_PER_JOB = 512 };

typedef enum { VERTICES, TRIANGLES } Phase;

// Where a job begins.
typedef struct {
    int draw, group;
} JobStart;

typedef struct {
    BinnedGeometry *geometry;
    const Draw *draws;
    int draw_count;
    VertexStage *vertex_stage;
    const void *context;
    Phase phase;
    JobStart starts[MAX_BIN_JOBS + 1];
} Build;

static int group_count(const Draw *draw, Phase phase) {
    const Mesh *mesh = draw->mesh;
    return divide_up(phase == VERTICES ? mesh->vertex_count : mesh->triangle_count, MESH_PADDING);
}

// Cuts a phase into equal jobs, and returns how many.
static int plan_jobs(Build *build, Phase phase) {
    int64_t total = 0;
    for (int i = 0; i < build->draw_count; i++)
        total += group_count(&build->draws[i], phase);
    const int jobs = (int)scalar_clamp((double)total / GROUPS_PER_JOB, 1, MAX_BIN_JOBS);
    int draw = 0;
    int64_t before = 0; // the groups of the draws before that one
    for (int job = 0; job <= jobs; job++) {
        const int64_t start = total * job / jobs;
        while (draw < build->draw_count &&
               before + group_count(&build->draws[draw], phase) <= start)
            before += group_count(&build->draws[draw++], phase);
        build->starts[job] = (JobStart){draw, (int)(start - before)};
    }
    build->phase = phase;
    return jobs;
}

static bool run_job(void *context, int job, Error *error) {
    const Build *build = context;
    BinnedGeometry *geometry = build->geometry;
    BinTriangles *bin = ISA_SELECT(bin_triangles);
    const JobStart from = build->starts[job], to = build->starts[job + 1];
    for (int i = from.draw; i < to.draw + (to.group > 0); i++) {
        const Draw *draw = &build->draws[i];
        const int first = MESH_PADDING * (i == from.draw ? from.group : 0);
        const int end = MESH_PADDING * (i == to.draw ? to.group : group_count(draw, build->phase));
        if (build->phase == VERTICES) {
            build->vertex_stage(build->context, geometry, draw, first,
                                int_min(end, draw->mesh->vertex_count));
        } else if (!bin(geometry, draw, first, int_min(end, draw->mesh->triangle_count),
                        geometry->bins.items + job * geometry->band_count, error)) {
            return false;
        }
    }
    return true;
}

static bool reserve_slots(BinnedGeometry *geometry, size_t slots, Error *error) {
    if (slots >= BACK_FACE_BIT)
        return fail_system(error, "out of memory: a frame has too many vertices");
    return list_reserve(&geometry->vertices, slots, error);
}

static bool place_vertices(BinnedGeometry *geometry, Draw *draws, int count, Error *error) {
    enum { SLOTS_FOR_CLIPPING = 4096 };
    size_t slots = 0;
    for (Draw *draw = draws; count > 0 && draw < draws + count; draw++) {
        draw->first_slot = (int32_t)slots;
        slots += (size_t)group_count(draw, VERTICES) * MESH_PADDING * draw_vertex_slots(draw);
    }
    geometry->vertices.count = slots;
    return reserve_slots(geometry, slots + SLOTS_FOR_CLIPPING, error);
}

static bool empty_bins(BinnedGeometry *geometry, Error *error) {
    const size_t needed = (size_t)geometry->job_count * geometry->band_count;
    while (geometry->bins.count < needed)
        if (!list_append(&geometry->bins, (Bin){0}, error))
            return false;
    for (size_t i = 0; i < needed; i++)
        geometry->bins.items[i].count = 0;
    return true;
}

bool geometry_build(BinnedGeometry *geometry, Draw *draws, int count, VertexStage *vertex_stage,
                    const void *context, Error *error) {
    Build build = {geometry, draws, count, vertex_stage, context, VERTICES, {{0}}};
    if (!place_vertices(geometry, draws, count, error) ||
        !parallel_for(plan_jobs(&build, VERTICES), run_job, &build, error))
        return false;

    geometry->job_count = plan_jobs(&build, TRIANGLES);
    geometry->band_count = divide_up(geometry->view.height, BAND_ROWS);
    for (;;) {
        geometry->slots_used = geometry->vertices.count;
        if (!empty_bins(geometry, error) ||
            !parallel_for(geometry->job_count, run_job, &build, error))
            return false;
        if (geometry->slots_used <= geometry->vertices.capacity)
            return true;
        if (!reserve_slots(geometry, geometry->slots_used, error))
            return false;
    }
}

void geometry_free(BinnedGeometry *geometry) {
    for (size_t i = 0; i < geometry->bins.count; i++)
        free(geometry->bins.items[i].items);
    free(geometry->bins.items);
    free(geometry->vertices.items);
}
