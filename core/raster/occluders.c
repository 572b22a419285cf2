#include "core/raster/occluders.h"

#include <stdlib.h>

#include "core/raster/geometry_build.h"

enum {
    MIN_SHARE = 200,   // a cluster qualifies if its footprint has one of this many cells
    MAX_CLUSTERS = 16, // in one occluder
    MAX_OCCLUDERS = 256,
    // Costs, in that of drawing one cell. The budget is a few percent of drawing the triangles.
    TRIANGLE_COST = 8,
    TRIANGLES_PER_BUDGET = 4,
};

// Consecutive clusters of one draw.
typedef struct {
    DrawSpan span;
    Footprint footprint;
} Occluder;

typedef LIST(Occluder) Occluders;

typedef struct {
    BinnedGeometry geometry;
    Scratch arrays;
} Projector;

// ---- Choosing

static Footprint footprint_union(Footprint a, Footprint b) {
    return (Footprint){int_min(a.left, b.left), int_min(a.top, b.top), int_max(a.right, b.right),
                       int_max(a.bottom, b.bottom), a.nearest > b.nearest ? a.nearest : b.nearest};
}

static bool add_cluster(Occluders *occluders, int draw, int cluster, Footprint footprint,
                        Error *error) {
    const Occluder alone = {{draw, cluster, cluster + 1}, footprint};
    if (occluders->count == 0)
        return list_append(occluders, alone, error);
    Occluder *last = &occluders->items[occluders->count - 1];
    if (last->span.draw != draw || last->span.end != cluster ||
        cluster - last->span.first == MAX_CLUSTERS)
        return list_append(occluders, alone, error);
    last->span.end++;
    last->footprint = footprint_union(last->footprint, footprint);
    return true;
}

static int compare_sizes(const void *first, const void *second) {
    return footprint_cells(((const Occluder *)second)->footprint) -
           footprint_cells(((const Occluder *)first)->footprint);
}

// The largest on the screen come first.
static bool choose(Occluders *occluders, const ViewedClusters *clusters, Error *error) {
    const View *view = clusters->view;
    const int least = view->width * view->height / (CELL_SIDE * CELL_SIDE * MIN_SHARE) + 1;
    for (int draw = 0; draw < clusters->draw_count; draw++) {
        if (clusters->draws[draw].occlusion != OCCLUSION_HIDES)
            continue;
        const size_t first = clusters->first_cluster[draw];
        for (size_t i = first; i < clusters->first_cluster[draw + 1]; i++)
            if (footprint_cells(clusters->footprints[i]) >= least &&
                !add_cluster(occluders, draw, (int)(i - first), clusters->footprints[i], error))
                return false;
    }
    if (occluders->count > 0)
        qsort(occluders->items, occluders->count, sizeof(Occluder), compare_sizes);
    return true;
}

// ---- Drawing

// A mesh of only positions and corners, in which each of the triangles has vertices of its own.
static bool copy_triangles(Mesh *copy, const Mesh *mesh, int first, int count, Scratch *arrays,
                           Error *error) {
    const int padded = (int)mesh_padded(count);
    float *positions = scratch_reserve(arrays, (size_t)(9 + 3) * padded * sizeof(float), error);
    if (!positions)
        return false;
    *copy = (Mesh){.vertex_count = 3 * padded, .triangle_count = count};
    for (int k = 0; k < 3; k++) {
        copy->position[k] = positions + 3 * k * padded;
        copy->corner[k] = (int32_t *)positions + (9 + k) * padded;
    }
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < padded; i++) {
            const int vertex = copy->corner[k][i] = k * padded + i;
            for (int axis = 0; axis < 3; axis++)
                copy->position[axis][vertex] = mesh->position[axis][mesh->corner[k][first + i]];
        }
    return true;
}

// The triangles land on just the subpixels that they will when they are drawn.
static bool project(Projector *projector, const Draw *whole, int first, int count, Error *error) {
    Mesh mesh;
    Draw draw = {.mesh = &mesh, .to_world = whole->to_world, .faces = whole->faces};
    DrawSpan all = {0, 0, mesh_groups(count)};
    return copy_triangles(&mesh, whole->mesh, first, count, &projector->arrays, error) &&
           geometry_build(&projector->geometry, &draw, &(DrawSpans){&all, 1, 1},
                          ISA_SELECT(project_mesh), NULL, error);
}

static bool draw_within_budget(CoarseDepth *coarse, const Occluders *occluders,
                               const ViewedClusters *clusters, Projector *projector, Error *error) {
    int64_t budget = clusters->triangle_count / TRIANGLES_PER_BUDGET;
    for (size_t i = 0, drawn = 0; i < occluders->count && drawn < MAX_OCCLUDERS && budget > 0;
         i++) {
        const Occluder *occluder = &occluders->items[i];
        if (coarse_depth_hides(coarse, occluder->footprint))
            continue;
        const Draw *draw = &clusters->draws[occluder->span.draw];
        const int first = occluder->span.first * CLUSTER_TRIANGLES;
        const int count =
            int_min(occluder->span.end * CLUSTER_TRIANGLES, draw->mesh->triangle_count) - first;
        if (!project(projector, draw, first, count, error) ||
            !coarse_depth_add(coarse, &projector->geometry, error))
            return false;
        budget -= footprint_cells(occluder->footprint) + TRIANGLE_COST * count;
        drawn++;
    }
    return true;
}

bool occluders_draw(CoarseDepth *coarse, const ViewedClusters *clusters, Error *error) {
    Occluders occluders = {0};
    Projector projector = {.geometry.view = *clusters->view};
    const bool ok = choose(&occluders, clusters, error) &&
                    (occluders.count == 0 ||
                     (coarse_depth_create(coarse, clusters->view, error) &&
                      draw_within_budget(coarse, &occluders, clusters, &projector, error)));
    free(occluders.items);
    geometry_free(&projector.geometry);
    free(projector.arrays.block);
    return ok;
}
