#include "core/raster/cull.h"

#include <stdlib.h>

#include "core/raster/occluders.h"

// In a smaller pass, looking for occluders would cost more than it could save.
enum { MIN_TRIANGLES_FOR_OCCLUSION = 32 * 1024 };

enum { CLUSTER_GROUPS = CLUSTER_TRIANGLES / MESH_PADDING };

typedef struct {
    ViewedClusters clusters;
    DrawSpans tested; // clusters
    CoarseDepth coarse;
} Culling;

static bool seeks_occluders(const ViewedClusters *clusters) {
    return clusters->triangle_count >= MIN_TRIANGLES_FOR_OCCLUSION;
}

// The caller has tested each whole mesh against the view. One that has no bounds for its clusters
// counts as a single one.
static int clusters_to_test(const ViewedClusters *clusters, const Draw *draw) {
    if (draw->computed_positions)
        return 0;
    const int count = draw->mesh->clusters ? mesh_cluster_count(draw->mesh) : 1;
    return count > 1 || seeks_occluders(clusters) ? count : 0;
}

static bool list_clusters(Culling *culling, Error *error) {
    ViewedClusters *clusters = &culling->clusters;
    for (int i = 0; i < clusters->draw_count; i++)
        clusters->triangle_count += clusters->draws[i].mesh->triangle_count;
    size_t *first = clusters->first_cluster =
        memory_new(clusters->draw_count + 1, sizeof *first, error);
    if (!first)
        return false;
    for (int i = 0; i < clusters->draw_count; i++) {
        const int count = clusters_to_test(clusters, &clusters->draws[i]);
        first[i + 1] = first[i] + count;
        if (count > 0 && !list_append(&culling->tested, ((DrawSpan){i, 0, count}), error))
            return false;
    }
    clusters->footprints = memory_aligned(first[clusters->draw_count], sizeof(Footprint), error);
    return clusters->footprints != NULL;
}

static bool find_footprints(void *context, int job, DrawSpan span, Error *error) {
    (void)job, (void)error;
    const ViewedClusters *clusters = &((const Culling *)context)->clusters;
    const Draw *draw = &clusters->draws[span.draw];
    const Box *box = &draw->mesh->bounds; // its numbers are floats
    const ClusterBounds whole = {{box->min.x, box->min.y, box->min.z},
                                 {box->max.x, box->max.y, box->max.z}};
    footprints_find(clusters->footprints + clusters->first_cluster[span.draw] + span.first,
                    draw->mesh->clusters ? draw->mesh->clusters + span.first : &whole,
                    span.end - span.first, clusters->view, draw->to_world);
    return true;
}

static bool clear_hidden(void *context, int job, DrawSpan span, Error *error) {
    (void)job, (void)error;
    const Culling *culling = context;
    const ViewedClusters *clusters = &culling->clusters;
    if (clusters->draws[span.draw].occlusion == OCCLUSION_NONE)
        return true;
    Footprint *footprints = clusters->footprints + clusters->first_cluster[span.draw];
    for (int i = span.first; i < span.end; i++)
        if (coarse_depth_hides(&culling->coarse, footprints[i]))
            footprints[i] = (Footprint){0};
    return true;
}

static bool list_visible(DrawSpans *visible, const ViewedClusters *clusters, int draw,
                         Error *error) {
    const int groups = mesh_groups(clusters->draws[draw].mesh->triangle_count);
    const size_t first = clusters->first_cluster[draw];
    const int count = (int)(clusters->first_cluster[draw + 1] - first);
    if (count == 0)
        return list_append(visible, ((DrawSpan){draw, 0, groups}), error);
    for (int i = 0; i < count; i++) {
        const DrawSpan span = {draw, i * CLUSTER_GROUPS,
                               i + 1 < count ? (i + 1) * CLUSTER_GROUPS : groups};
        if (footprint_cells(clusters->footprints[first + i]) > 0 &&
            !spans_add(visible, span, error))
            return false;
    }
    return true;
}

bool cull_draws(DrawSpans *visible, const View *view, const Draw *draws, int count, Error *error) {
    Culling culling = {.clusters = {view, draws, .draw_count = count}};
    const ViewedClusters *clusters = &culling.clusters;
    bool ok = list_clusters(&culling, error) &&
              spans_run(&culling.tested, find_footprints, &culling, error) &&
              (!seeks_occluders(clusters) || occluders_draw(&culling.coarse, clusters, error)) &&
              (!culling.coarse.depths || spans_run(&culling.tested, clear_hidden, &culling, error));
    for (int i = 0; ok && i < count; i++)
        ok = list_visible(visible, clusters, i, error);
    free(clusters->first_cluster);
    free(clusters->footprints);
    free(culling.tested.items);
    coarse_depth_free(&culling.coarse);
    return ok;
}
