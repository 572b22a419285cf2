// Cutting meshes from a soup. Corners with equal indices become one vertex.
#include <stdlib.h>
#include <string.h>

#include "core/math/random.h"
#include "core/mesh/soup.h"

typedef struct {
    int surface, first_triangle, end_triangle;
} Stretch;

// Most positions have one vertex, which `first_vertex` finds. Only the others are hashed.
typedef struct {
    const Soup *soup;
    int32_t *first_vertex; // of each position, plus 1; 0 while it has none in this mesh
    LIST(Corner) vertices;
    int32_t *slots; // vertices plus 1, by open addressing
    size_t slot_count, hashed_count;
} Welder;

static bool same_corner(const Corner *a, const Corner *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

static int32_t *find_slot(const Welder *welder, const Corner *corner) {
    const uint64_t pair = (uint64_t)corner->index[0] << 32 | (uint32_t)corner->index[1];
    for (uint64_t hash = random_hash(random_hash(pair) + corner->index[2]);; hash++) {
        int32_t *slot = &welder->slots[hash & (welder->slot_count - 1)];
        if (!*slot || same_corner(&welder->vertices.items[*slot - 1], corner))
            return slot;
    }
}

static bool grow_slots(Welder *welder, Error *error) {
    const size_t old_count = welder->slot_count, count = old_count ? 2 * old_count : 64;
    int32_t *old = welder->slots, *slots = memory_new(count, sizeof *slots, error);
    if (!slots)
        return false;
    welder->slots = slots;
    welder->slot_count = count;
    for (size_t i = 0; i < old_count; i++)
        if (old[i])
            *find_slot(welder, &welder->vertices.items[old[i] - 1]) = old[i];
    free(old);
    return true;
}

static bool weld_corner(Welder *welder, const Corner *corner, int32_t *vertex, Error *error) {
    int32_t *slot = &welder->first_vertex[corner->index[ATTRIBUTE_POSITION]];
    if (*slot && !same_corner(&welder->vertices.items[*slot - 1], corner)) {
        if (2 * welder->hashed_count >= welder->slot_count && !grow_slots(welder, error))
            return false;
        slot = find_slot(welder, corner);
        welder->hashed_count += !*slot;
    }
    if (!*slot) {
        if (!list_append(&welder->vertices, *corner, error))
            return false;
        *slot = (int32_t)welder->vertices.count;
    }
    *vertex = *slot - 1;
    return true;
}

static void forget_vertices(Welder *welder) {
    for (size_t i = 0; i < welder->vertices.count; i++)
        welder->first_vertex[welder->vertices.items[i].index[ATTRIBUTE_POSITION]] = 0;
    free(welder->slots);
    welder->slots = NULL;
    welder->vertices.count = welder->slot_count = welder->hashed_count = 0;
}

// Negating x makes the space left-handed; the winding is reversed with it.
static Vec3 left_handed(Float3 v) {
    return (Vec3){-v.x, v.y, v.z};
}

static bool fill_triangles(Welder *welder, const Stretch *stretch, const Stretch *end, Mesh *mesh,
                           Error *error) {
    int count = 0;
    for (const Stretch *counted = stretch; counted < end; counted++)
        count += counted->end_triangle - counted->first_triangle;
    if (!mesh_allocate_triangles(mesh, count, error))
        return false;
    const SoupTriangle *triangles = welder->soup->triangles.items;
    for (int filled = 0; stretch < end; stretch++)
        for (int i = stretch->first_triangle; i < stretch->end_triangle; i++, filled++)
            for (int k = 0; k < 3; k++)
                if (!weld_corner(welder, &triangles[i].corner[k], &mesh->corner[2 - k][filled],
                                 error))
                    return false;
    return true;
}

static bool fill_vertices(const Welder *welder, Mesh *mesh, Error *error) {
    const Soup *soup = welder->soup;
    const int count = (int)welder->vertices.count; // under 3 if no triangle has an area
    if (!mesh_allocate_vertices(mesh, int_max(count, 3), soup->colors.count, error))
        return false;
    for (int vertex = 0; count > 0 && vertex < mesh->vertex_count; vertex++) {
        const int32_t *index = welder->vertices.items[int_min(vertex, count - 1)].index;
        const size_t position = index[ATTRIBUTE_POSITION];
        const Float2 uv =
            index[ATTRIBUTE_UV] == NO_INDEX ? (Float2){0} : soup->uvs.items[index[ATTRIBUTE_UV]];
        mesh_set_vertex(mesh, vertex, left_handed(soup->positions.items[position]),
                        left_handed(soup->normals.items[index[ATTRIBUTE_NORMAL]]),
                        (Vec2){uv.x, uv.y});
        for (int k = 0; soup->colors.count && k < 4; k++) {
            const float given =
                position < soup->colors.count ? soup->colors.items[position].channel[k] : NAN;
            mesh->color[k][vertex] = isnan(given) ? 1 : (float)scalar_clamp(given, 0, 1);
        }
    }
    return true;
}

static int by_surface(const void *left, const void *right) {
    const Stretch *a = left, *b = right;
    return a->surface != b->surface ? a->surface - b->surface
                                    : a->first_triangle - b->first_triangle;
}

static size_t list_stretches(const Soup *soup, Stretch *stretches) {
    size_t count = 0;
    for (const Run *run = soup->runs.items; run < soup->runs.items + soup->runs.count; run++)
        if (soup_run_end(soup, run) > run->first_triangle)
            stretches[count++] =
                (Stretch){run->surface, run->first_triangle, soup_run_end(soup, run)};
    qsort(stretches, count, sizeof *stretches, by_surface);
    return count;
}

static bool make_meshes(Welder *welder, Stretch *stretches, MeshSink *sink, void *context,
                        Error *error) {
    const Stretch *last = stretches + list_stretches(welder->soup, stretches);
    for (const Stretch *first = stretches, *end = first; first < last; first = end) {
        while (end < last && end->surface == first->surface)
            end++;
        Mesh mesh = {0};
        const bool ok =
            fill_triangles(welder, first, end, &mesh, error) && fill_vertices(welder, &mesh, error);
        forget_vertices(welder);
        if (!ok) {
            mesh_free(&mesh);
            return false;
        }
        mesh_finish(&mesh);
        if (!sink(context, first->surface, &mesh, error))
            return false;
    }
    return true;
}

bool soup_make_meshes(const Soup *soup, MeshSink *sink, void *context, Error *error) {
    Welder welder = {soup,
                     .first_vertex = memory_new(soup->positions.count, sizeof(int32_t), error)};
    Stretch *stretches = memory_new(soup->runs.count, sizeof *stretches, error);
    const bool ok =
        welder.first_vertex && stretches && make_meshes(&welder, stretches, sink, context, error);
    free(stretches);
    free(welder.first_vertex);
    free(welder.vertices.items);
    return ok;
}
