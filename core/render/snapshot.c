#include "core/render/snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "core/raster/geometry.h"

// A material has a shader for each blend, for faceted meshes or smooth, with vertex colours or not.
enum { VARIANTS = 3 * 2 * 2 };

bool snapshot_create(Snapshot *snapshot, const Scene *scene, Error *error) {
    size_t moving = 0;
    for (int i = 0; i < scene->object_count; i++)
        moving += scene->objects[i].motion != NULL;
    *snapshot = (Snapshot){.scene = scene,
                           .object_shaders = memory_new(scene->object_count, sizeof(int), error),
                           .poses = memory_new(scene->object_count, sizeof(const Pose *), error),
                           .objects_move = moving > 0,
                           .moved_poses = memory_new(moving, sizeof(Pose), error),
                           .latest_shaders =
                               memory_new(scene->material_count, VARIANTS * sizeof(int), error)};
    return snapshot->object_shaders && snapshot->poses && snapshot->moved_poses &&
           snapshot->latest_shaders;
}

void snapshot_free(Snapshot *snapshot) {
    arena_free(&snapshot->arena);
    free(snapshot->shaders.items);
    free(snapshot->object_shaders);
    free(snapshot->poses);
    free(snapshot->moved_poses);
    free(snapshot->latest_shaders);
}

// ---- The camera and the lamps

static View main_view(const Scene *scene, const Viewpoint *camera) {
    static const SamplePattern *const patterns[] = {[ANTIALIAS_NONE] = &one_sample,
                                                    [ANTIALIAS_EDGES] = &four_samples,
                                                    [ANTIALIAS_FULL] = &four_samples,
                                                    [ANTIALIAS_BEST] = &sixteen_samples};
    const double zoom = scene->format.height / (2 * camera->half_height);
    View view = {.width = scene->format.width,
                 .height = scene->format.height,
                 .samples = patterns[scene->antialias],
                 .orthographic = camera->orthographic,
                 .near = camera->near,
                 .far = camera->far,
                 .zoom = {zoom, zoom},
                 .to_world = {camera->right, camera->up, camera->forward, camera->eye}};
    view_complete(&view);
    return view;
}

static Lighting lighting_of(const Setting *setting) {
    Lighting lighting = {.count = setting->light_count};
    for (int i = 0; i < lighting.count; i++) {
        const Vec3 travel = vec3_unit(setting->lights[i].direction);
        const Color color = setting->lights[i].color;
        memcpy(lighting.toward[i], (float[]){-travel.x, -travel.y, -travel.z}, sizeof(float[3]));
        memcpy(lighting.color[i], (float[]){color.r, color.g, color.b}, sizeof(float[3]));
    }
    return lighting;
}

static bool same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static bool same_surroundings(const Setting *a, const Setting *b) {
    return same_bits(&a->background, &b->background, sizeof(Color)) &&
           same_bits(&a->ambient, &b->ambient, sizeof(Color)) &&
           same_bits(&a->fog, &b->fog, sizeof(Fog)) &&
           same_bits(a->lights, b->lights, a->light_count * sizeof(Light));
}

// ---- Shaders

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

static bool add_shader(Snapshot *snapshot, const SceneObject *object, bool tinted, double time,
                       Error *error) {
    const Material *material = &snapshot->scene->materials[object->material];
    Shader shader = {.material = material,
                     .settings = settings_at(snapshot, material, time, error),
                     .tinted = tinted,
                     .plane = {{0, 1, 0}, 0},
                     .bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}};
    if (!shader.settings)
        return false;
    shader.needs = material->type->kernel->needs(shader.settings);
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

static bool assign_shader(Snapshot *snapshot, int index, double time, Error *error) {
    const Scene *scene = snapshot->scene;
    const SceneObject *object = &scene->objects[index];
    const Mesh *mesh = object->mesh;
    const Material *material = &scene->materials[object->material];
    const Affine *to_world = &snapshot->poses[index]->transform;
    const bool tinted = material->vertex_colors && mesh->color[0];
    const int variant = 4 * (int)object->blend + 2 * mesh->faceted + tinted;
    int *latest = &snapshot->latest_shaders[object->material * VARIANTS + variant];

    // Objects in a row that lie in one plane share a shader, and so its mirror or its shore.
    const bool on_plane = material->type->kernel->on_plane;
    const bool own_plane = on_plane && !scene->has_camera_effect;
    const Plane plane = own_plane ? object_plane(mesh, to_world) : (Plane){{0, 1, 0}, 0};
    if (*latest < 0 ||
        (own_plane && (snapshot->shaders.items[*latest].flat != mesh->flat ||
                       !same_plane(snapshot->shaders.items[*latest].plane, plane)))) {
        if (!add_shader(snapshot, object, tinted, time, error))
            return false;
        *latest = (int)snapshot->shaders.count - 1;
        snapshot->shaders.items[*latest].plane = plane;
        snapshot->shaders.items[*latest].flat = own_plane && mesh->flat;
    }
    snapshot->object_shaders[index] = *latest;
    if (on_plane) {
        Shader *shader = &snapshot->shaders.items[*latest];
        shader->bounds = box_union(shader->bounds, box_transformed(&mesh->bounds, to_world));
        shader->visible |= view_may_see(&snapshot->view, &mesh->bounds, to_world);
    }
    return true;
}

bool snapshot_take(Snapshot *snapshot, double time, Error *error) {
    const Scene *scene = snapshot->scene;
    Setting setting;
    if (!scene_setting(scene, time, &setting, error))
        return false;
    snapshot->number++;
    if (snapshot->number == 1 || snapshot->objects_move || scene->camera_moves ||
        !same_surroundings(&setting, &snapshot->setting))
        snapshot->still_since = snapshot->number;
    snapshot->setting = setting;
    snapshot->lighting = lighting_of(&setting);
    snapshot->view = main_view(scene, &snapshot->setting.viewpoint);

    arena_free(&snapshot->arena);
    snapshot->shaders.count = 0;
    memset(snapshot->latest_shaders, -1, sizeof(int) * VARIANTS * scene->material_count);
    Pose *moved = snapshot->moved_poses;
    for (int i = 0; i < scene->object_count; i++) {
        const SceneObject *object = &scene->objects[i];
        if (object->motion)
            *moved = scene_pose(object, time);
        snapshot->poses[i] = object->motion ? moved++ : &object->pose;
        if (!assign_shader(snapshot, i, time, error))
            return false;
    }
    return true;
}

bool snapshot_prepare_shader(Snapshot *snapshot, Shader *shader, const Reflection *reflection,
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
                               .bounds = shader->bounds,
                               .plane = shader->plane,
                               .reflection = reflection,
                               .shore = shore};
    shader->prepared = shader->material->type->kernel->prepare(shader->settings, &frame);
    return shader->prepared != NULL;
}
