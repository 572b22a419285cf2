// A block has the same entries at every vector width, so every build adds the same terms in the
// same order.
#include "core/mesh/deform_kernel.h"

#include "core/base/limits.h"
#include "core/simd/lanes.h"
#include "core/simd/lanes_math.h"

enum { POSITION = 0, NORMAL = 3, TANGENT = 6, MAX_ROWS = 9 }; // rows of a vertex

typedef struct {
    Floats column[4][3];
} Matrices;

// `lane` is the place within the block where the vector begins.
LANES_INLINE void morph(const Deformer *deformer, const float *weights, int block, int lane,
                        Floats rows[MAX_ROWS]) {
    const BlockTable *table = &deformer->morph;
    for (int entry = table->first[block]; entry < table->first[block + 1]; entry++) {
        const float weight = weights[table->sources[entry]];
        const float *offsets = table->values + (size_t)entry * deformer->morph_rows * MESH_PADDING;
        UNROLLED for (int row = 0; row < MAX_ROWS; row++) {
            if (weight != 0 && row < deformer->morph_rows)
                rows[row] += weight * load_floats(offsets + row * MESH_PADDING + lane);
        }
    }
}

LANES_INLINE void add_joint(Matrices *sum, const JointMatrix *joint, Floats weight) {
    UNROLLED for (int i = 0; i < 12; i++) {
        sum->column[i / 3][i % 3] += weight * joint->column[i / 3][i % 3];
    }
}

LANES_INLINE Matrices blend_joints(const BlockTable *table, const JointMatrix *joints, int block,
                                   int lane) {
    Matrices sum = {0};
    if (!table->first) {
        add_joint(&sum, joints, splat(1));
        return sum;
    }
    for (int entry = table->first[block]; entry < table->first[block + 1]; entry++)
        add_joint(&sum, &joints[table->sources[entry]],
                  load_floats(table->values + (size_t)entry * MESH_PADDING + lane));
    return sum;
}

LANES_INLINE void transform(const Matrices *m, const Floats v[3], Floats result[3]) {
    UNROLLED for (int k = 0; k < 3; k++) {
        result[k] = m->column[0][k] * v[0] + m->column[1][k] * v[1] + m->column[2][k] * v[2];
    }
}

// The cofactors, which keep normals at right angles under any scale. Returns the determinant.
LANES_INLINE Floats cofactors(const Matrices *m, Matrices *result) {
    UNROLLED for (int i = 0; i < 9; i++) {
        const Floats *a = m->column[(i / 3 + 1) % 3], *b = m->column[(i / 3 + 2) % 3];
        result->column[i / 3][i % 3] =
            a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    }
    return m->column[0][0] * result->column[0][0] + m->column[0][1] * result->column[0][1] +
           m->column[0][2] * result->column[0][2];
}

// Stores `sign` times the unit vector. One that has collapsed or overflowed points straight up.
LANES_INLINE void store_unit(float *const arrays[3], int vertex, const Floats v[3], Floats sign) {
    const Floats length = length3((Floats3){v[0], v[1], v[2]}), factor = sign / length;
    const Mask usable = less(splat(1e-18f), length) & less(length, splat(1e18f));
    UNROLLED for (int k = 0; k < 3; k++) {
        store_floats(arrays[k] + vertex, lanes_select(usable, v[k] * factor, splat(k == 1)));
    }
}

LANES_INLINE void load_rest(const Mesh *mesh, int vertex, Floats rows[MAX_ROWS]) {
    UNROLLED for (int k = 0; k < 3; k++) {
        rows[POSITION + k] = load_floats(mesh->position[k] + vertex);
        rows[NORMAL + k] = load_floats(mesh->normal[k] + vertex);
        rows[TANGENT + k] = mesh->tangent[0] ? load_floats(mesh->tangent[k] + vertex) : splat(0);
    }
}

LANES_INLINE void store_directions(const Matrices *m, const Floats rows[MAX_ROWS], int vertex,
                                   const Mesh *posed) {
    Matrices for_normals;
    Floats moved[3];
    const Mask mirrored = less(cofactors(m, &for_normals), splat(0));
    transform(&for_normals, rows + NORMAL, moved);
    store_unit(posed->normal, vertex, moved, lanes_select(mirrored, splat(-1), splat(1)));
    if (posed->tangent[0]) {
        transform(m, rows + TANGENT, moved);
        store_unit(posed->tangent, vertex, moved, splat(1));
    }
}

LANES_INLINE Box bounds_of_lanes(const Floats low[3], const Floats high[3]) {
    Box bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    // gcc 12 for arm64 crashes if it is left a loop to vectorise.
    UNROLLED for (int i = 0; i < LANES; i++) {
        bounds = box_union(
            bounds, (Box){{low[0][i], low[1][i], low[2][i]}, {high[0][i], high[1][i], high[2][i]}});
    }
    return bounds;
}

Box LANES_NAME(deform_blocks)(const Mesh *mesh, const Deformer *deformer,
                              const Deformation *deformation, int first, int end,
                              const Mesh *posed) {
    Floats low[3], high[3];
    for (int k = 0; k < 3; k++)
        low[k] = splat(INFINITY), high[k] = splat(-INFINITY);
    for (int vertex = first * MESH_PADDING; vertex < end * MESH_PADDING; vertex += LANES) {
        const int block = vertex / MESH_PADDING, lane = vertex % MESH_PADDING;
        Floats rows[MAX_ROWS], position[3];
        load_rest(mesh, vertex, rows);
        if (deformer->morph.first)
            morph(deformer, deformation->weights, block, lane, rows);
        const Matrices m = blend_joints(&deformer->skin, deformation->joints, block, lane);
        transform(&m, rows + POSITION, position);
        UNROLLED for (int k = 0; k < 3; k++) {
            // Adding 0 turns -0 into 0, so that the bounds do not depend on the order of lanes.
            const Floats part =
                lanes_clamp(position[k] + m.column[3][k], -LIMIT_NUMBER, LIMIT_NUMBER) + 0;
            store_floats(posed->position[k] + vertex, part);
            low[k] = lanes_min(low[k], part);
            high[k] = lanes_max(high[k], part);
        }
        store_directions(&m, rows, vertex, posed);
    }
    return bounds_of_lanes(low, high);
}
