#include <stdlib.h>

#include "core/mesh/mesh_builder.h"
#include "core/model/assemble.h"
#include "core/os/parallel.h"

enum { VERTICES_A_STEP = 32 * 1024 }; // of a parallel loop

// ---- Triangles

// Which of a primitive's corners comes k-th, once a mirror has been undone.
static int corner_at(const Placement *placement, int k) {
    return placement->mirrored ? (3 - k) % 3 : k;
}

// The scene's fronts are clockwise, so the corners are stored in reverse.
static bool add_triangles(Assembler *assembler, const Placement *placement, int first_triangle,
                          Mesh *mesh, Error *error) {
    const Primitive *primitive = placement->primitive;
    const size_t first_source = assembler->sources.count;
    int32_t *numbers =
        scratch_reserve(&assembler->numbers, primitive->vertex_count * sizeof *numbers, error);
    if (!numbers)
        return false;
    for (int i = 0; i < primitive->triangle_count; i++)
        for (int k = 0; k < 3; k++) {
            const int32_t vertex = primitive->indices[3 * i + corner_at(placement, k)];
            int32_t number = numbers[vertex];
            if (!number) {
                const bool flat =
                    !primitive->normals || !normal_is_usable(primitive->normals[vertex]);
                if (!list_append(&assembler->sources,
                                 ((VertexSource){vertex, flat ? i : MODEL_NONE}), error))
                    return false;
                number = (int32_t)assembler->sources.count;
                numbers[vertex] = flat ? 0 : number;
            }
            mesh->corner[2 - k][first_triangle + i] = number - 1;
        }
    for (size_t i = first_source; i < assembler->sources.count; i++)
        numbers[assembler->sources.items[i].vertex] = 0;
    return true;
}

static bool fill_triangles(Assembler *assembler, const Placement *placements, size_t count,
                           Mesh *mesh, Error *error) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += placements[i].primitive->triangle_count;
    assembler->sources.count = assembler->ends.count = 0;
    if (!check_triangle_count(total, error) || !mesh_allocate_triangles(mesh, (int)total, error))
        return false;
    for (size_t i = 0, filled = 0; i < count; filled += placements[i++].primitive->triangle_count) {
        if (!add_triangles(assembler, &placements[i], (int)filled, mesh, error))
            return false;
        // A mesh has three vertices even if its one triangle uses fewer.
        while (assembler->sources.count < 3) {
            const VertexSource first = assembler->sources.items[0];
            if (!list_append(&assembler->sources, first, error))
                return false;
        }
        if (!list_append(&assembler->ends, assembler->sources.count, error))
            return false;
    }
    return true;
}

// ---- Vertices

// The vertices of one placement.
typedef struct {
    const Placement *placement;
    const ModelMaterial *material;
    const VertexSource *sources;
    int first, end;
    Affine for_normals;
    bool copies_normals;
    Mesh *mesh;
} VertexFill;

static Vec3 placed_position(const Placement *placement, int vertex) {
    return affine_point(placement->transform,
                        vec3_flip_x(float3_widen(placement->primitive->positions[vertex])));
}

// Of the triangle as the mesh has it, with its corners rounded to floats.
static Vec3 flat_normal(const Placement *placement, int triangle) {
    Vec3 points[3];
    for (int k = 0; k < 3; k++) {
        const int vertex = placement->primitive->indices[3 * triangle + corner_at(placement, k)];
        points[k] = float3_widen(float3_narrow(placed_position(placement, vertex)));
    }
    // A mirror that is applied later turns the normal along with the winding.
    const bool later = placement->mirrored && !affine_mirrors(placement->transform);
    return vec3_scale(triangle_normal(points[0], points[2], points[1]), later ? -1 : 1);
}

static Vec3 placed_normal(const VertexFill *fill, VertexSource source) {
    const Placement *placement = fill->placement;
    const Vec3 normal =
        source.flat_triangle != MODEL_NONE
            ? flat_normal(placement, source.flat_triangle)
            : affine_direction(
                  &fill->for_normals,
                  vec3_flip_x(float3_widen(placement->primitive->normals[source.vertex])));
    const Float3 unit = float3_narrow(vec3_unit(normal));
    return normal_is_usable(unit) ? float3_widen(unit) : (Vec3){0, 0, 0};
}

static Vec3 uv_of(const Primitive *primitive, int set, int vertex) {
    const Float2 *uvs = set == MODEL_NONE ? NULL : primitive->uvs[set];
    return uvs ? (Vec3){uvs[vertex].x, uvs[vertex].y, 0} : (Vec3){0, 0, 0};
}

static bool fill_vertex(const VertexFill *fill, int index, Error *error) {
    const VertexSource source = fill->sources[index];
    const Primitive *primitive = fill->placement->primitive;
    const int *sets = fill->material->source_uv_sets;
    const Vec3 position = placed_position(fill->placement, source.vertex);
    const Vec3 uv =
        affine_point(&fill->material->uv_transform, uv_of(primitive, sets[0], source.vertex));
    const Vec3 uv2 = uv_of(primitive, sets[1], source.vertex);
    if (!check_coordinates((double[]){position.x, position.y, position.z, uv.x, uv.y, uv2.x, uv2.y},
                           7, error))
        return false;
    Mesh *mesh = fill->mesh;
    const Vec3 normal = fill->copies_normals
                            ? vec3_flip_x(float3_widen(primitive->normals[source.vertex]))
                            : unit_or_up(placed_normal(fill, source));
    mesh_set_vertex(mesh, index, position, normal, (Vec2){uv.x, uv.y});
    if (mesh->uv2[0]) {
        mesh->uv2[0][index] = (float)uv2.x;
        mesh->uv2[1][index] = (float)uv2.y;
    }
    for (int k = 0; mesh->color[0] && k < 4; k++)
        mesh->color[k][index] = primitive->colors ? primitive->colors[source.vertex].part[k] : 1;
    return true;
}

static bool fill_step(void *context, int step, Error *error) {
    const VertexFill *fill = context;
    const int first = fill->first + step * VERTICES_A_STEP;
    for (int i = first; i < int_min(first + VERTICES_A_STEP, fill->end); i++)
        if (!fill_vertex(fill, i, error))
            return false;
    return true;
}

static bool fill_vertices(const Assembler *assembler, const ModelMaterial *material,
                          const Placement *placement, size_t index, Mesh *mesh, Error *error) {
    VertexFill fill = {
        placement,
        material,
        assembler->sources.items,
        index ? (int)assembler->ends.items[index - 1] : 0,
        (int)assembler->ends.items[index],
        affine_for_normals(placement->transform),
        placement->primitive->unit_normals && affine_equal(placement->transform, &AFFINE_IDENTITY),
        mesh,
    };
    const int steps = divide_up(fill.end - fill.first, VERTICES_A_STEP);
    return steps == 1 ? fill_step(&fill, 0, error) : parallel_for(steps, fill_step, &fill, error);
}

// ---- Tangents

// The change of handedness flips the bitangent, and so does a mirror.
static void copy_tangent(const Placement *placement, VertexSource source, int index, Mesh *mesh) {
    const float *given = placement->primitive->tangents[source.vertex].part;
    const Vec3 tangent =
        affine_direction(placement->transform, (Vec3){-given[0], given[1], given[2]});
    if (source.flat_triangle == MODEL_NONE && normal_is_usable(float3_narrow(vec3_unit(tangent))))
        mesh_set_tangent(mesh, index, tangent,
                         (given[3] > 0) != affine_mirrors(placement->transform));
}

static bool fill_tangents(const Assembler *assembler, const MaterialMap *map,
                          const Placement *placements, size_t count, Mesh *mesh, Error *error) {
    if (!mesh_generate_tangents(mesh, map->uv_set ? mesh->uv2 : mesh->uv, &map->transform, error))
        return false;
    for (size_t i = 0, vertex = 0; i < count; i++) {
        const bool later = placements[i].mirrored && !affine_mirrors(placements[i].transform);
        for (; vertex < assembler->ends.items[i]; vertex++) {
            if (placements[i].primitive->tangents)
                copy_tangent(&placements[i], assembler->sources.items[vertex], (int)vertex, mesh);
            mesh->tangent[3][vertex] *= later ? -1 : 1;
        }
    }
    return true;
}

bool assemble_mesh(Assembler *assembler, const ModelMaterial *material, const Placement *placements,
                   size_t count, Mesh *mesh, Error *error) {
    const MaterialMap *normal_map = &material->maps[MAP_NORMAL];
    unsigned extras = material->source_uv_sets[1] != MODEL_NONE ? MESH_UV2 : 0;
    if (assembler->all_tangents || (assembler->tangents && normal_map->image != MODEL_NONE))
        extras |= MESH_TANGENTS;
    for (size_t i = 0; i < count; i++)
        extras |= placements[i].primitive->colors ? MESH_COLORS : 0;
    if (!fill_triangles(assembler, placements, count, mesh, error) ||
        !mesh_allocate_vertices(mesh, (int)assembler->sources.count, extras, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!fill_vertices(assembler, material, &placements[i], i, mesh, error))
            return false;
    if (mesh->tangent[0] && !fill_tangents(assembler, normal_map, placements, count, mesh, error))
        return false;
    mesh_finish(mesh);
    return true;
}

void assembler_free(Assembler *assembler) {
    free(assembler->sources.items);
    free(assembler->ends.items);
    free(assembler->numbers.block);
}
