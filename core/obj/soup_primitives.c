// Cutting primitives from a soup. Corners with equal indices become one vertex.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "core/math/random.h"
#include "core/obj/soup.h"
#include "core/os/parallel.h"

enum { VERTICES_A_STEP = 32 * 1024 }; // of a parallel loop

// Most positions have one vertex, which `first_vertex` finds. Only the others are hashed.
typedef struct {
    Soup *soup;
    int32_t *first_vertex; // of each position, plus 1; 0 while it has none in this primitive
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
    assert(welder->vertices.items);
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

typedef struct {
    const Welder *welder;
    Float3 *positions, *normals;
    Float2 *uvs;    // or NULL
    Float4 *colors; // or NULL
} VertexFill;

static bool fill_step(void *context, int step, Error *error) {
    (void)error;
    const VertexFill *fill = context;
    const Soup *soup = fill->welder->soup;
    const int end = int_min((step + 1) * VERTICES_A_STEP, (int)fill->welder->vertices.count);
    for (int vertex = step * VERTICES_A_STEP; vertex < end; vertex++) {
        const int32_t *index = fill->welder->vertices.items[vertex].index;
        const size_t position = index[ATTRIBUTE_POSITION];
        fill->positions[vertex] = soup->positions.items[position];
        fill->normals[vertex] =
            float3_narrow(unit_or_up(float3_widen(soup->normals.items[index[ATTRIBUTE_NORMAL]])));
        if (fill->uvs && index[ATTRIBUTE_UV] != NO_INDEX)
            fill->uvs[vertex] = soup->uvs.items[index[ATTRIBUTE_UV]];
        for (int k = 0; fill->colors && k < 4; k++) {
            const float given =
                position < soup->colors.count ? soup->colors.items[position].part[k] : NAN;
            fill->colors[vertex].part[k] = isnan(given) ? 1 : (float)scalar_clamp(given, 0, 1);
        }
    }
    return true;
}

static bool fill_vertices(const Welder *welder, Primitive *primitive, Arena *arena, Error *error) {
    const Soup *soup = welder->soup;
    const int count = (int)welder->vertices.count;
    Float3 *positions = arena_new(arena, count, sizeof *positions, error);
    Float3 *normals = arena_new(arena, count, sizeof *normals, error);
    Float2 *uvs = soup->uvs.count ? arena_new(arena, count, sizeof *uvs, error) : NULL;
    Float4 *colors = soup->colors.count ? arena_new(arena, count, sizeof *colors, error) : NULL;
    if (!positions || !normals || (soup->uvs.count && !uvs) || (soup->colors.count && !colors))
        return false;
    primitive->vertex_count = count;
    primitive->positions = positions;
    primitive->normals = normals;
    primitive->uvs[0] = uvs;
    primitive->colors = colors;
    VertexFill fill = {welder, positions, normals, uvs, colors};
    return parallel_for(divide_up(count, VERTICES_A_STEP), fill_step, &fill, error);
}

// Runs come in the order of their nodes, so a node's primitives are consecutive.
static bool add_to_node(Model *model, int index, Primitive primitive, Error *error) {
    ModelNode *node = &model->nodes.items[index];
    if (node->mesh == MODEL_NONE) {
        node->mesh = (int)model->meshes.count;
        if (!list_append(&model->meshes,
                         (ModelMesh){.first_primitive = (int)model->primitives.count}, error))
            return false;
    }
    model->meshes.items[node->mesh].primitive_count++;
    return list_append(&model->primitives, primitive, error);
}

static bool make_primitive(Welder *welder, const FaceRun *run, int end, Model *model,
                           Error *error) {
    const int count = end - run->first_triangle;
    const SoupTriangle *triangles = welder->soup->triangles.items + run->first_triangle;
    int32_t *indices = arena_new(&model->geometry, count, 3 * sizeof *indices, error);
    if (!indices)
        return false;
    for (int i = 0; i < count; i++)
        for (int k = 0; k < 3; k++)
            if (!weld_corner(welder, &triangles[i].corner[k], &indices[3 * i + k], error))
                return false;
    if (end == (int)welder->soup->triangles.count) { // the vertices can have their memory
        free(welder->soup->triangles.items);
        welder->soup->triangles.items = NULL;
    }
    Primitive primitive = {run->material, .triangle_count = count, .indices = indices,
                           .unit_normals = true};
    const bool ok = fill_vertices(welder, &primitive, &model->geometry, error) &&
                    add_to_node(model, run->node, primitive, error);
    forget_vertices(welder);
    return ok;
}

bool soup_make_primitives(Soup *soup, Model *model, Error *error) {
    Welder welder = {soup,
                     .first_vertex = memory_new(soup->positions.count, sizeof(int32_t), error)};
    bool ok = welder.first_vertex != NULL;
    const FaceRun *last = soup->runs.items + soup->runs.count;
    for (const FaceRun *run = soup->runs.items, *next = run; ok && run < last; run = next) {
        while (next < last && next->node == run->node && next->material == run->material)
            next++;
        const int end = soup_run_end(soup, next - 1);
        ok = end == run->first_triangle || make_primitive(&welder, run, end, model, error);
    }
    free(welder.first_vertex);
    free(welder.vertices.items);
    return ok;
}
