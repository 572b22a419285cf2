#include "tests/support/model_fuzzing.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/mesh/mesh_builder.h"
#include "core/model/parts.h"

enum { MAX_VERTICES = 200000 }; // larger models are sound, but slow the search

static void check_mesh(const Mesh *mesh) {
    bool sound = mesh->vertex_count >= 3;
    for (int i = 0; i < 3 * mesh->triangle_count; i++)
        sound &= (unsigned)mesh->corner[i % 3][i / 3] < (unsigned)mesh->vertex_count;
    for (int i = 0; i < mesh->vertex_count; i++) {
        const Vec3 p = mesh_vector(mesh->position, i);
        const Box grown = box_union(mesh->bounds, (Box){p, p});
        sound &= fabs(vec3_length(mesh_vector(mesh->normal, i)) - 1) < 1e-5;
        sound &= !mesh->tangent[0] || fabs(vec3_length(mesh_vector(mesh->tangent, i)) - 1) < 1e-5;
        sound &= vec3_length(p) <= 2.0 * LIMIT_NUMBER;
        sound &= vec3_equal(grown.min, mesh->bounds.min) && vec3_equal(grown.max, mesh->bounds.max);
    }
    if (!sound)
        abort();
}

static void check_deformed(const Model *model, const ModelPart *part, const ModelPose *pose) {
    Error error;
    void *inputs = memory_aligned(deformation_size(part->deformer), 1, &error);
    void *vertices = memory_aligned(deformed_mesh_size(part->mesh), 1, &error);
    const Deformation deformation = model_part_deformation(model, part, pose, inputs);
    Mesh posed = deformed_mesh(part->mesh, vertices);
    for (int range = 0; range < deform_range_count(&posed); range++) {
        const Box bounds = mesh_deform(part->mesh, part->deformer, &deformation, range, &posed);
        posed.bounds = range ? box_union(posed.bounds, bounds) : bounds;
    }
    check_mesh(&posed);
    free(inputs);
    free(vertices);
}

// Blends the first and the last clip.
static void check_parts(const Model *model, bool animated) {
    Error error;
    const int clips[] = {0, (int)model->clips.count - 1}, count = animated ? 2 : 0;
    const ClipSample samples[] = {{clips[0], 0.3, 0.5}, {clips[1], 0.8, 0.25}};
    ModelParts parts;
    if (!model_parts_build(&parts, model, &(PartOptions){clips, count, .tangents = true}, &error))
        return;
    void *memory = memory_aligned(model_pose_size(model), 1, &error);
    const ModelPose pose = model_pose(model, (ClipBlend){samples, count}, memory);
    for (const ModelPart *part = parts.list.items;
         part && part < parts.list.items + parts.list.count; part++) {
        check_mesh(part->mesh);
        if (part->kind == PART_DEFORMED)
            check_deformed(model, part, &pose);
    }
    free(memory);
    model_parts_free(&parts);
}

static bool is_small(const Model *model) {
    size_t total = 0;
    for (size_t i = 0; i < model->nodes.count; i++) {
        const int index = model->nodes.items[i].mesh;
        const ModelMesh mesh = index == MODEL_NONE ? (ModelMesh){0} : model->meshes.items[index];
        for (int k = 0; k < mesh.primitive_count; k++)
            total +=
                16 + 3 * (size_t)model->primitives.items[mesh.first_primitive + k].triangle_count;
    }
    return total <= MAX_VERTICES;
}

void fuzz_model(bool (*read)(Model *model, Error *error), const uint8_t *data, size_t size) {
    const int descriptor = memfd_create("model", 0);
    if (descriptor < 0 || write(descriptor, data, size) != (ssize_t)size)
        abort();
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    Error error;
    Model model = {.path = path};
    if (read(&model, &error) && model.primitives.count > 0 && is_small(&model)) {
        check_parts(&model, false);
        if (model.clips.count > 0)
            check_parts(&model, true);
    }
    model_free(&model);
    close(descriptor);
}
