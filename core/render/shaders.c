#include "core/render/shaders.h"

#include <string.h>

#include "core/raster/geometry.h"

// Decides what is interpolated across the shader's triangles: a range of Fragments.varyings.
static void choose_varyings(Shader *shader, int index, bool faceted) {
    const EffectNeeds *needs = &shader->needs;
    const bool lit = needs->inputs & INPUT_DIFFUSE, textured = needs->inputs & INPUT_UV;
    const bool constant = !needs->per_vertex && !textured && !shader->tinted && (faceted || !lit);
    shader->baked =
        needs->per_vertex || (constant && !needs->discards && !(needs->inputs & ~INPUT_DIFFUSE));
    shader->smooth = lit && !faceted && !shader->baked;

    int first = lit || shader->tinted ? VARYING_DIFFUSE : VARYING_UV;
    int end = shader->tinted ? VARYINGS : textured ? VARYING_TINT : VARYING_UV;
    if (shader->baked) {
        first = VARYING_COLOR;
        end = shader->blend == BLEND_OPAQUE ? 3 : 4;
    }
    shader->first_varying = first;
    shader->style = style_make(index, layout_for(end - first, constant));
}

static const void *settings_at(Snapshot *snapshot, const Material *material, double time,
                               Error *error) {
    const size_t size = material->type->params.struct_size;
    void *settings = arena_new(&snapshot->arena, 1, size, error);
    if (settings && size > 0)
        memcpy(settings, material->settings, size);
    if (settings && material->animation)
        animation_apply(material->animation, time, settings);
    return settings;
}

static bool has_mipmaps(const ParamTable *params, const void *settings) {
    for (size_t i = 0; i < params->count; i++) {
        if (params->rows[i].kind != PARAM_TEXTURE)
            continue;
        const TextureUse *use = (const void *)((const char *)settings + params->rows[i].offset);
        if (use->texture && use->texture->level_count > 1 && !use->texture->solid)
            return true;
    }
    return false;
}

static bool add_shader(Snapshot *snapshot, const SceneObject *object, bool tinted, double time,
                       Error *error) {
    const Material *material = &snapshot->scene->materials[object->material];
    Shader shader = {.material = material,
                     .settings = settings_at(snapshot, material, time, error),
                     .tinted = tinted,
                     .bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}};
    if (!shader.settings)
        return false;
    shader.needs = material->type->kernel->needs(shader.settings);
    shader.quads = has_mipmaps(&material->type->params, shader.settings);
    shader.blend = shader.needs.holdout ? BLEND_OPAQUE : object->blend;
    choose_varyings(&shader, (int)snapshot->shaders.count, object->mesh->faceted);
    return list_append(&snapshot->shaders, shader, error);
}

// The plane that a flat mesh lies in, and for any other the object's own y = 0.
static Plane object_plane(const Mesh *mesh, const Affine *to_world) {
    const Plane local = mesh->flat ? mesh->plane : (Plane){{0, 1, 0}, 0};
    const Affine for_normals = affine_for_normals(to_world);
    const Vec3 normal = vec3_unit(affine_direction(&for_normals, local.normal));
    const Vec3 point = affine_point(to_world, vec3_scale(local.normal, -local.offset));
    return (Plane){normal, -vec3_dot(normal, point)};
}

static bool same_plane(Plane a, Plane b) {
    return vec3_length(vec3_sub(a.normal, b.normal)) < 1e-9 && fabs(a.offset - b.offset) < 1e-6;
}

// Objects that lie in one plane share a shader, and so its mirror or its shore. Returns -1 for
// none.
static int find_shader(const Snapshot *snapshot, int latest, Plane plane, bool flat) {
    for (int tried = 0; latest >= 0 && tried < MAX_PLANES; tried++) {
        const Shader *shader = &snapshot->shaders.items[latest];
        if (shader->flat == flat && same_plane(shader->plane, plane))
            return latest;
        latest = shader->earlier;
    }
    return -1;
}

static bool choose_shader(Snapshot *snapshot, int index, double time, Error *error) {
    const Scene *scene = snapshot->scene;
    const SceneObject *object = &scene->objects[index];
    const Mesh *mesh = object->mesh;
    const Material *material = &scene->materials[object->material];
    const EffectKernel *kernel = material->type->kernel;
    const Affine *to_world = &snapshot->poses[index]->transform;
    const bool tinted = material->vertex_colors && mesh->color[0];
    int *latest = &snapshot->latest_shaders[object->material][object->blend][mesh->faceted][tinted];

    const bool own_plane =
        kernel->on_plane && !scene->has_camera_effect && (mesh->flat || !kernel->is_mirror);
    const Plane plane = own_plane ? object_plane(mesh, to_world) : (Plane){{0, 1, 0}, 0};
    const bool flat = own_plane && mesh->flat;
    int chosen = kernel->on_plane ? find_shader(snapshot, *latest, plane, flat) : *latest;
    if (chosen < 0) {
        if (!add_shader(snapshot, object, tinted, time, error))
            return false;
        chosen = (int)snapshot->shaders.count - 1;
        Shader *added = &snapshot->shaders.items[chosen];
        added->plane = plane;
        added->flat = flat;
        added->earlier = *latest;
        *latest = chosen;
    }
    snapshot->object_shaders[index] = chosen;
    Shader *shader = &snapshot->shaders.items[chosen];
    if (kernel->on_plane)
        shader->bounds = box_union(shader->bounds, box_transformed(&mesh->bounds, to_world));
    shader->visible = shader->visible || !kernel->on_plane || shows_in_mirrors(object, shader) ||
                      view_may_see(&snapshot->view, &mesh->bounds, to_world);
    return true;
}

bool shaders_choose(Snapshot *snapshot, double time, Error *error) {
    snapshot->shaders.count = 0;
    memset(snapshot->latest_shaders, -1, snapshot->scene->material_count * sizeof(ShaderVariants));
    for (int i = 0; i < snapshot->scene->object_count; i++)
        if (!choose_shader(snapshot, i, time, error))
            return false;
    return true;
}

bool shader_prepare(Snapshot *snapshot, Shader *shader, const Reflection *reflection,
                    const Shore *shore, Error *error) {
    if (shader->needs.holdout)
        return true;
    const View *view = &snapshot->view;
    const Affine to_clip = view_to_clip(view);
    const EffectFrame frame = {.arena = &snapshot->arena,
                               .error = error,
                               .ambient = snapshot->setting.ambient,
                               .width = view->width,
                               .height = view->height,
                               .eye = view->to_world.origin,
                               .clip_x = vec3_scale(view->to_world.x, to_clip.x.x),
                               .clip_z = vec3_scale(view->to_world.z, to_clip.z.z),
                               .tinted = shader->tinted,
                               .hdr = snapshot->setting.post.hdr,
                               .bounds = shader->bounds,
                               .plane = shader->plane,
                               .reflection = reflection,
                               .shore = shore};
    shader->prepared = shader->material->type->kernel->prepare(shader->settings, &frame);
    return shader->prepared != NULL;
}
