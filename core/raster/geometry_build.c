// Lays out a pass's vertices and bins, and spreads the work on them over threads.
#include "core/raster/geometry_build.h"

#include <stdlib.h>

#include "core/raster/bin.h"

typedef struct {
    BinnedGeometry *geometry;
    Draw *draws;
    const DrawSpans *triangles;
    VertexStage *vertex_stage;
    const void *context;
    DrawSpans vertices;
    Arena arena; // for Draw.group_slots
} Build;

// ---- Which vertices are made

// A draw of which nearly all is wanted gets all its vertices, which are then quicker to find.
static bool choose_partial_draws(Build *build, bool *any, Error *error) {
    const DrawSpan *spans = build->triangles->items;
    for (size_t i = 0, count = build->triangles->count; i < count;) {
        Draw *draw = &build->draws[spans[i].draw];
        int wanted = 0;
        for (const int own = spans[i].draw; i < count && spans[i].draw == own; i++)
            wanted += spans[i].end - spans[i].first;
        const int groups = mesh_groups(draw->mesh->triangle_count);
        draw->group_slots = NULL;
        if (wanted >= groups - groups / 8)
            continue;
        *any = true;
        draw->group_slots = arena_new(&build->arena, mesh_groups(draw->mesh->vertex_count),
                                      sizeof *draw->group_slots, error);
        if (!draw->group_slots)
            return false;
    }
    return true;
}

// Puts a 1 in Draw.group_slots for each group of vertices that the triangles use.
static bool mark_vertices(void *context, int job, DrawSpan triangles, Error *error) {
    (void)job, (void)error;
    const Draw *draw = &((const Build *)context)->draws[triangles.draw];
    int32_t *marks = draw->group_slots;
    for (int k = 0; marks && k < 3; k++) {
        const int32_t *corners = draw->mesh->corner[k];
        for (int i = triangles.first * MESH_PADDING; i < triangles.end * MESH_PADDING; i++)
            __atomic_store_n(&marks[(uint32_t)corners[i] / MESH_PADDING], 1, __ATOMIC_RELAXED);
    }
    return true;
}

static bool place_draw(Build *build, int index, Error *error) {
    Draw *draw = &build->draws[index];
    size_t *slots = &build->geometry->vertices.count;
    const int groups = mesh_groups(draw->mesh->vertex_count);
    const size_t group_size = (size_t)MESH_PADDING * draw_vertex_slots(draw);
    draw->first_slot = (int32_t)*slots;
    if (!draw->group_slots) {
        *slots += groups * group_size;
        return spans_add(&build->vertices, (DrawSpan){index, 0, groups}, error);
    }
    for (int group = 0; group < groups; group++) {
        if (!draw->group_slots[group])
            continue;
        draw->group_slots[group] = (int32_t)*slots;
        *slots += group_size;
        if (!spans_add(&build->vertices, (DrawSpan){index, group, group + 1}, error))
            return false;
    }
    return true;
}

static bool reserve_slots(BinnedGeometry *geometry, size_t slots, Error *error) {
    if (slots >= BACK_FACE_BIT)
        return fail_system(error, "out of memory: a frame has too many vertices");
    return list_reserve(&geometry->vertices, slots, error);
}

static bool place_vertices(Build *build, Error *error) {
    enum { SLOTS_FOR_CLIPPING = 4096 };
    bool any_partial = false;
    if (!choose_partial_draws(build, &any_partial, error) ||
        (any_partial && !spans_run(build->triangles, mark_vertices, build, error)))
        return false;
    BinnedGeometry *geometry = build->geometry;
    geometry->vertices.count = 0;
    const DrawSpan *spans = build->triangles->items;
    for (size_t i = 0; i < build->triangles->count; i++)
        if ((i == 0 || spans[i].draw != spans[i - 1].draw) &&
            !place_draw(build, spans[i].draw, error))
            return false;
    return reserve_slots(geometry, geometry->vertices.count + SLOTS_FOR_CLIPPING, error);
}

static bool make_vertices(void *context, int job, DrawSpan span, Error *error) {
    (void)job, (void)error;
    const Build *build = context;
    const Draw *draw = &build->draws[span.draw];
    build->vertex_stage(build->context, build->geometry, draw, span.first * MESH_PADDING,
                        int_min(span.end * MESH_PADDING, draw->mesh->vertex_count));
    return true;
}

// ---- Binning

static bool empty_bins(BinnedGeometry *geometry, Error *error) {
    const size_t needed = (size_t)geometry->job_count * geometry->band_count;
    while (geometry->bins.count < needed)
        if (!list_append(&geometry->bins, (Bin){0}, error))
            return false;
    for (size_t i = 0; i < needed; i++)
        geometry->bins.items[i].count = 0;
    return true;
}

static bool bin_span(void *context, int job, DrawSpan span, Error *error) {
    const Build *build = context;
    BinnedGeometry *geometry = build->geometry;
    const Draw *draw = &build->draws[span.draw];
    return ISA_SELECT(bin_triangles)(geometry, draw, span.first * MESH_PADDING,
                                     int_min(span.end * MESH_PADDING, draw->mesh->triangle_count),
                                     geometry->bins.items + job * geometry->band_count, error);
}

static bool bin_all(Build *build, Error *error) {
    BinnedGeometry *geometry = build->geometry;
    const SpanJobs jobs = span_jobs_plan(build->triangles);
    geometry->job_count = jobs.count;
    geometry->band_count = divide_up(geometry->view.height, BAND_ROWS);
    for (;;) {
        geometry->slots_used = geometry->vertices.count;
        if (!empty_bins(geometry, error) || !span_jobs_run(&jobs, bin_span, build, error))
            return false;
        if (geometry->slots_used <= geometry->vertices.capacity)
            return true;
        if (!reserve_slots(geometry, geometry->slots_used, error))
            return false;
    }
}

bool geometry_build(BinnedGeometry *geometry, Draw *draws, const DrawSpans *triangles,
                    VertexStage *vertex_stage, const void *context, Error *error) {
    Build build = {geometry, draws, triangles, vertex_stage, .context = context};
    const bool ok = place_vertices(&build, error) &&
                    spans_run(&build.vertices, make_vertices, &build, error) &&
                    bin_all(&build, error);
    free(build.vertices.items);
    arena_free(&build.arena);
    return ok;
}

void geometry_free(BinnedGeometry *geometry) {
    for (size_t i = 0; i < geometry->bins.count; i++)
        free(geometry->bins.items[i].items);
    free(geometry->bins.items);
    free(geometry->vertices.items);
}
