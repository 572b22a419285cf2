// Regrouping a primitive's joint weights and morph offsets by blocks of its mesh's vertices.
#include <assert.h>
#include <stdlib.h>

#include "core/model/assemble.h"

enum { MAX_MORPH_ROWS = 9 };

typedef struct {
    LIST(int32_t) sources;
    LIST(float) values;
} Entries;

typedef struct {
    const Primitive *primitive;
    int morph_rows;
    int32_t vertices[MESH_PADDING]; // the primitive's, for the block at hand
    Entries entries;
} TableBuilder;

typedef bool BlockFill(TableBuilder *builder, Error *error);

typedef struct {
    int joint, lane;
    float weight;
} Influence;

// Adds a vertex's influences to a list that is sorted by joint.
static int add_influences(const Primitive *primitive, int vertex, int lane, Influence *list,
                          int count) {
    Influence own[4 * MAX_JOINT_SETS];
    int own_count = 0;
    double total = 0;
    for (int i = 0; i < 4 * MAX_JOINT_SETS && primitive->joints[i / 4]; i++) {
        const float weight = primitive->weights[i / 4][vertex].part[i % 4];
        if (weight > 0) {
            own[own_count++] =
                (Influence){1 + (int)primitive->joints[i / 4][vertex].part[i % 4], lane, weight};
            total += weight;
        }
    }
    if (own_count == 0) // it stays with the mesh's node
        own[own_count++] = (Influence){0, lane, (float)(total = 1)};
    for (int i = 0; i < own_count; i++) {
        int place = count++;
        for (; place > 0 && list[place - 1].joint > own[i].joint; place--)
            list[place] = list[place - 1];
        list[place] = (Influence){own[i].joint, lane, (float)(own[i].weight / total)};
    }
    return count;
}

static bool add_entry(Entries *entries, int source, const float *values, size_t count,
                      Error *error) {
    return list_append(&entries->sources, source, error) &&
           list_extend(&entries->values, values, count, error);
}

static bool fill_skin_block(TableBuilder *builder, Error *error) {
    Influence list[MESH_PADDING * 4 * MAX_JOINT_SETS];
    int count = 0;
    for (int lane = 0; lane < MESH_PADDING; lane++)
        count = add_influences(builder->primitive, builder->vertices[lane], lane, list, count);
    for (int i = 0; i < count;) {
        const int joint = list[i].joint;
        float weights[MESH_PADDING] = {0};
        for (; i < count && list[i].joint == joint; i++)
            weights[list[i].lane] += list[i].weight;
        if (!add_entry(&builder->entries, joint, weights, MESH_PADDING, error))
            return false;
    }
    return true;
}

static bool fill_morph_block(TableBuilder *builder, Error *error) {
    assert(builder->morph_rows <= MAX_MORPH_ROWS);
    for (int index = 0; index < builder->primitive->target_count; index++) {
        const MorphTarget *target = &builder->primitive->targets[index];
        const Float3 *const arrays[] = {target->positions, target->normals, target->tangents};
        float rows[MAX_MORPH_ROWS][MESH_PADDING] = {0};
        bool moves = false;
        for (int row = 0; row < builder->morph_rows; row += 3)
            for (int lane = 0; arrays[row / 3] && lane < MESH_PADDING; lane++) {
                const Float3 offset = arrays[row / 3][builder->vertices[lane]];
                rows[row][lane] = -offset.x;
                rows[row + 1][lane] = offset.y;
                rows[row + 2][lane] = offset.z;
                moves |= offset.x != 0 || offset.y != 0 || offset.z != 0;
            }
        if (moves && !add_entry(&builder->entries, index, (const float *)rows,
                                (size_t)builder->morph_rows * MESH_PADDING, error))
            return false;
    }
    return true;
}

static bool build_table(const Assembler *assembler, TableBuilder builder, BlockFill *fill,
                        BlockTable *table, Error *error) {
    const int vertex_count = (int)assembler->sources.count;
    const int block_count = divide_up(vertex_count, MESH_PADDING);
    table->first = memory_new(block_count + 1, sizeof *table->first, error);
    bool ok = table->first != NULL;
    for (int block = 0; ok && block < block_count; block++) {
        for (int lane = 0; lane < MESH_PADDING; lane++)
            builder.vertices[lane] =
                assembler->sources.items[int_min(block * MESH_PADDING + lane, vertex_count - 1)]
                    .vertex;
        ok = fill(&builder, error) &&
             (builder.entries.values.count * sizeof(float) <= LIMIT_MESH_BYTES ||
              fail_input(error, "a mesh's joint weights or morph targets take over %d bytes",
                         LIMIT_MESH_BYTES));
        table->first[block + 1] = (int32_t)builder.entries.sources.count;
    }
    table->sources = builder.entries.sources.items;
    table->values = builder.entries.values.items;
    return ok;
}

static int count_morph_rows(const Primitive *primitive, const Mesh *mesh) {
    int rows = 3;
    for (int i = 0; i < primitive->target_count; i++) {
        const MorphTarget *target = &primitive->targets[i];
        rows = int_max(rows, target->tangents && mesh->tangent[0] ? 9 : target->normals ? 6 : 3);
    }
    return rows;
}

bool assemble_deformer(const Assembler *assembler, const Primitive *primitive, bool skinned,
                       const Mesh *mesh, Deformer *deformer, Error *error) {
    *deformer = (Deformer){.joint_count = 1 + (skinned ? primitive->joint_count : 0),
                           .target_count = primitive->target_count,
                           .morph_rows = count_morph_rows(primitive, mesh),
                           .flat_shaded = !primitive->normals};
    const TableBuilder builder = {primitive, .morph_rows = deformer->morph_rows};
    return (!skinned || build_table(assembler, builder, fill_skin_block, &deformer->skin, error)) &&
           (!primitive->target_count ||
            build_table(assembler, builder, fill_morph_block, &deformer->morph, error));
}

static void table_free(BlockTable *table) {
    free(table->first);
    free(table->sources);
    free(table->values);
}

void deformer_free(Deformer *deformer) {
    table_free(&deformer->skin);
    table_free(&deformer->morph);
    *deformer = (Deformer){0};
}
