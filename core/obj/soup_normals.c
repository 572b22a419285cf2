// Computing the normals that a file leaves out. The faces about a position gather in clusters, and
// those of one cluster share a normal: the mean of theirs, weighted by their angles there.
#include <stdlib.h>

#include "core/obj/soup.h"

// Without smoothing groups, a position is sharp if a face is over 42 degrees from the mean there,
// as on a cylinder's rim but not on an icosahedron. Its clusters then span 50 degrees.
static const double sharp_cosine = 0.743, cluster_cosine = 0.643;

enum { CLUSTERS_SEARCHED = 16 }; // the newest at a position; bounds the time for a crowded one

typedef struct {
    int smoothing;
    int older; // the position's next cluster, or NO_INDEX
} Cluster;

typedef struct {
    Float3 mean; // of all the faces that are smoothed by angle
    int newest_cluster;
    bool sharp;
} Junction;

typedef struct {
    Soup *soup;
    Junction *junctions;    // one for each position
    LIST(Cluster) clusters; // cluster i adds up in the soup's normal first_normal + i
    size_t first_normal;
} Smoother;

// What one face brings to one of its corners.
typedef struct {
    Corner *corner;
    Junction *junction;
    int smoothing;
    Vec3 normal;   // of length 1, or zero for a face without area
    double weight; // the chord of the corner's angle
} Contribution;

typedef bool CornerVisitor(Smoother *smoother, const Contribution *part, Error *error);

static void accumulate(Float3 *sum, const Contribution *part) {
    *sum = float3_narrow(vec3_add(float3_widen(*sum), vec3_scale(part->normal, part->weight)));
}

static bool is_within(const Contribution *part, Float3 sum, double cosine) {
    const Vec3 mean = float3_widen(sum);
    return vec3_dot(part->normal, mean) >= cosine * vec3_length(mean) ||
           vec3_dot(part->normal, part->normal) == 0;
}

static bool add_to_mean(Smoother *smoother, const Contribution *part, Error *error) {
    (void)smoother, (void)error;
    accumulate(&part->junction->mean, part);
    return true;
}

static bool mark_sharp(Smoother *smoother, const Contribution *part, Error *error) {
    (void)smoother, (void)error;
    const Vec3 mean = float3_widen(part->junction->mean);
    // Faces that lie back to back cancel.
    part->junction->sharp |=
        vec3_dot(mean, mean) == 0 || !is_within(part, part->junction->mean, sharp_cosine);
    return true;
}

static int find_cluster(const Smoother *smoother, const Contribution *part) {
    const Float3 *sums = smoother->soup->normals.items;
    const bool by_angle = part->smoothing == SMOOTHING_BY_ANGLE && part->junction->sharp;
    int cluster = part->junction->newest_cluster;
    for (int i = 0; i < CLUSTERS_SEARCHED && cluster != NO_INDEX; i++) {
        if (smoother->clusters.items[cluster].smoothing == part->smoothing &&
            (!by_angle || is_within(part, sums[smoother->first_normal + cluster], cluster_cosine)))
            return cluster;
        cluster = smoother->clusters.items[cluster].older;
    }
    return NO_INDEX;
}

static bool join_cluster(Smoother *smoother, const Contribution *part, Error *error) {
    Soup *soup = smoother->soup;
    int cluster = find_cluster(smoother, part);
    if (cluster == NO_INDEX) {
        cluster = (int)smoother->clusters.count;
        const Cluster fresh = {part->smoothing, part->junction->newest_cluster};
        if (!list_append(&smoother->clusters, fresh, error) ||
            !list_append(&soup->normals, (Float3){0}, error))
            return false;
        part->junction->newest_cluster = cluster;
    }
    part->corner->index[ATTRIBUTE_NORMAL] = (int32_t)smoother->first_normal + cluster;
    accumulate(&soup->normals.items[smoother->first_normal + cluster], part);
    return true;
}

static bool lacks_normal(const SoupTriangle *triangle) {
    return triangle->corner[0].index[ATTRIBUTE_NORMAL] == NO_INDEX ||
           triangle->corner[1].index[ATTRIBUTE_NORMAL] == NO_INDEX ||
           triangle->corner[2].index[ATTRIBUTE_NORMAL] == NO_INDEX;
}

static bool visit_triangle(Smoother *smoother, SoupTriangle *triangle, int smoothing,
                           CornerVisitor *visit, Error *error) {
    Vec3 points[3], edges[3];
    for (int k = 0; k < 3; k++)
        points[k] = soup_position(smoother->soup, triangle->corner[k]);
    for (int k = 0; k < 3; k++)
        edges[k] = vec3_unit(vec3_sub(points[(k + 1) % 3], points[k]));
    const Vec3 normal = vec3_unit(triangle_normal(points[0], points[1], points[2]));
    for (int k = 0; k < 3; k++) {
        Corner *corner = &triangle->corner[k];
        const Contribution part = {corner, &smoother->junctions[corner->index[ATTRIBUTE_POSITION]],
                                   smoothing, normal,
                                   vec3_length(vec3_add(edges[k], edges[(k + 2) % 3]))};
        if (corner->index[ATTRIBUTE_NORMAL] == NO_INDEX && !visit(smoother, &part, error))
            return false;
    }
    return true;
}

// Visits the corners without a normal in the runs that are smoothed by angle, or in all smooth
// ones.
static bool visit_runs(Smoother *smoother, bool groups_too, CornerVisitor *visit, Error *error) {
    const Soup *soup = smoother->soup;
    for (const FaceRun *run = soup->runs.items; run < soup->runs.items + soup->runs.count; run++) {
        if (run->smoothing == SMOOTHING_OFF || (run->smoothing > 0 && !groups_too))
            continue;
        for (int i = run->first_triangle; i < soup_run_end(soup, run); i++)
            if (lacks_normal(&soup->triangles.items[i]) &&
                !visit_triangle(smoother, &soup->triangles.items[i], run->smoothing, visit, error))
                return false;
    }
    return true;
}

static bool add_smooth_normals(Soup *soup, Error *error) {
    Smoother smoother = {soup, memory_new(soup->positions.count, sizeof(Junction), error),
                         .first_normal = soup->normals.count};
    if (!smoother.junctions)
        return false;
    for (size_t i = 0; i < soup->positions.count; i++)
        smoother.junctions[i].newest_cluster = NO_INDEX;
    const bool ok = visit_runs(&smoother, false, add_to_mean, error) &&
                    visit_runs(&smoother, false, mark_sharp, error) &&
                    visit_runs(&smoother, true, join_cluster, error);
    free(smoother.junctions);
    free(smoother.clusters.items);
    return ok;
}

static bool add_flat_normals(Soup *soup, Error *error) {
    for (size_t i = 0; i < soup->triangles.count; i++) {
        SoupTriangle *triangle = &soup->triangles.items[i];
        if (!lacks_normal(triangle))
            continue;
        const Vec3 normal = vec3_unit(soup_triangle_normal(soup, triangle));
        for (int k = 0; k < 3; k++)
            if (triangle->corner[k].index[ATTRIBUTE_NORMAL] == NO_INDEX)
                triangle->corner[k].index[ATTRIBUTE_NORMAL] = (int32_t)soup->normals.count;
        if (!list_append(&soup->normals, float3_narrow(normal), error))
            return false;
    }
    return true;
}

static void forget_unusable_normals(Soup *soup) {
    size_t usable = 0;
    while (usable < soup->normals.count && normal_is_usable(soup->normals.items[usable]))
        usable++;
    for (size_t i = 0; usable < soup->normals.count && i < soup->triangles.count; i++)
        for (int k = 0; k < 3; k++) {
            int32_t *normal = &soup->triangles.items[i].corner[k].index[ATTRIBUTE_NORMAL];
            if (*normal != NO_INDEX && !normal_is_usable(soup->normals.items[*normal]))
                *normal = NO_INDEX;
        }
}

bool soup_complete_normals(Soup *soup, Error *error) {
    forget_unusable_normals(soup);
    for (size_t i = 0; i < soup->triangles.count; i++)
        if (lacks_normal(&soup->triangles.items[i]))
            return add_smooth_normals(soup, error) && add_flat_normals(soup, error);
    return true;
}
