// Gives vertices their varyings: normals or light, coordinates, tints, or a baked colour.
#include "core/effects/kernel.h"
#include "core/raster/project.h"
#include "core/render/lighting.h"
#include "core/render/pass.h"
#include "core/simd/lanes.h"

// Scaled so that its largest part is near 1, and squaring a normal neither overflows nor vanishes.
static Matrix normal_matrix(const Affine *to_world) {
    const Affine map = affine_for_normals(to_world);
    const double shrink =
        1 / sqrt(vec3_dot(map.x, map.x) + vec3_dot(map.y, map.y) + vec3_dot(map.z, map.z));
    return matrix_from(&(Affine){.x = vec3_scale(map.x, shrink),
                                 .y = vec3_scale(map.y, shrink),
                                 .z = vec3_scale(map.z, shrink)});
}

static Matrix clip_matrix(const View *view, const Affine *to_world) {
    const Affine eye_to_clip = view_to_clip(view), to_eye = affine_compose(&view->to_eye, to_world);
    const Affine to_clip = affine_compose(&eye_to_clip, &to_eye);
    return matrix_from(&to_clip);
}

// A smooth shader's unit normal travels in the place of its light.
LANES_INLINE void light_or_keep_normal(Fragments *f, const Snapshot *snapshot, bool smooth,
                                       Floats3 normal) {
    if (!smooth) {
        light_diffusely(&snapshot->lighting, normal, f->diffuse);
        return;
    }
    const Floats shrink = 1 / length3(normal);
    f->diffuse[0] = normal.x * shrink;
    f->diffuse[1] = normal.y * shrink;
    f->diffuse[2] = normal.z * shrink;
}

LANES_INLINE void load_tint(Fragments *f, const Scene *scene, const Mesh *mesh, int first) {
    for (int c = 0; c < 4; c++) {
        const Floats stored = load_floats(mesh->color[c] + first);
        const bool decode = c < 3 && scene->color_space == COLOR_SPACE_LINEAR;
        f->tint[c] = decode ? lanes_srgb_decode(stored) : stored;
    }
}

void LANES_NAME(shade_vertices)(const void *context, const Geometry *geometry, const Draw *draw,
                                int first, int end) {
    const Snapshot *snapshot = ((const Pass *)context)->snapshot;
    const Shader *shader = &snapshot->shaders.items[style_shader(draw->style)];
    const Mesh *mesh = draw->mesh;
    const Matrix for_normals = normal_matrix(draw->to_world);
    const Matrix to_clip =
        shader->needs.per_vertex ? clip_matrix(&geometry->view, draw->to_world) : (Matrix){0};

    Fragments f;
    memset(f.varyings, 0, sizeof f.varyings);
    for (int i = first; i < int_min(end, mesh->vertex_count); i += LANES) {
        if (shader->needs.inputs & INPUT_DIFFUSE)
            light_or_keep_normal(&f, snapshot, shader->smooth,
                                 matrix_apply(&for_normals, load_vectors(mesh->normal, i)));
        if (shader->needs.inputs & INPUT_UV)
            f.uv = (Floats2){load_floats(mesh->uv[0] + i), load_floats(mesh->uv[1] + i)};
        if (shader->tinted)
            load_tint(&f, snapshot->scene, mesh, i);
        if (shader->needs.per_vertex)
            f.position = matrix_apply(&to_clip, load_vectors(mesh->position, i));
        if (shader->baked && !shader->needs.holdout)
            shader->material->type->kernel->shade(shader->prepared, &f, 1);
        store_varyings(geometry, draw, i, f.varyings + shader->first_varying);
    }
}
