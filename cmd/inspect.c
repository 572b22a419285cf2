// sonarfx inspect: the names and sizes in a model that a scene needs to know.
#include <ctype.h>
#include <stdio.h>

#include "cmd/command.h"
#include "core/import/import.h"
#include "core/math/exact_math.h"
#include "core/model/parts.h"

static const char *const alpha_modes[] = {
    [MATERIAL_OPAQUE] = "opaque", [MATERIAL_MASK] = "mask", [MATERIAL_BLEND] = "blend"};

static const char *const map_names[MAP_COUNT] = {[MAP_BASE_COLOR] = "base_color",
                                                 [MAP_EMISSION] = "emission",
                                                 [MAP_METALLIC_ROUGHNESS] = "metallic_roughness",
                                                 [MAP_NORMAL] = "normal",
                                                 [MAP_OCCLUSION] = "occlusion"};

static double node_triangles(const Model *model, const ModelNode *node) {
    if (node->mesh == MODEL_NONE)
        return 0;
    const ModelMesh *mesh = &model->meshes.items[node->mesh];
    double count = 0;
    for (int i = 0; i < mesh->primitive_count; i++)
        count += model->primitives.items[mesh->first_primitive + i].triangle_count;
    return count;
}

static double field_of_view(const ModelCamera *camera) {
    return 720 * exact_atan2(camera->half_height, 1);
}

// ---- JSON

static void add_numbers(cJSON *object, const char *key, const double *numbers, int count) {
    cJSON *list = cJSON_AddArrayToObject(object, key);
    for (int i = 0; i < count; i++)
        cJSON_AddItemToArray(list, cJSON_CreateNumber(numbers[i] + 0)); // never -0
}

static cJSON *add_named(cJSON *list, const char *name) {
    cJSON *item = list ? cJSON_CreateObject() : NULL;
    cJSON_AddItemToArray(list, item);
    cJSON_AddStringToObject(item, "name", name);
    return item;
}

static void add_node(cJSON *list, const Model *model, const ModelNode *node) {
    cJSON *item = add_named(list, node->name);
    if (node->parent == MODEL_NONE)
        cJSON_AddNullToObject(item, "parent");
    else
        cJSON_AddNumberToObject(item, "parent", node->parent);
    cJSON_AddNumberToObject(item, "triangles", node_triangles(model, node));
    cJSON_AddBoolToObject(item, "skinned", node->skin != MODEL_NONE);
    cJSON_AddNumberToObject(item, "morph_targets", node->weight_count);
    cJSON_AddBoolToObject(item, "hidden", node->hidden);
}

static void add_material(cJSON *list, const ModelMaterial *material) {
    cJSON *item = add_named(list, material->name);
    const Color color = material->base_color;
    add_numbers(item, "color", (double[]){color.r, color.g, color.b, color.a}, 4);
    cJSON_AddStringToObject(item, "alpha", alpha_modes[material->alpha_mode]);
    cJSON_AddBoolToObject(item, "double_sided", material->double_sided);
    cJSON_AddBoolToObject(item, "unlit", material->unlit);
    cJSON *maps = cJSON_AddObjectToObject(item, "textures");
    for (int kind = 0; kind < MAP_COUNT; kind++)
        if (material->maps[kind].image != MODEL_NONE)
            cJSON_AddNumberToObject(maps, map_names[kind], material->maps[kind].image);
    if (material->missing)
        cJSON_AddStringToObject(item, "error", material->missing);
}

static void add_texture(cJSON *list, const ModelImage *image) {
    cJSON *item = add_named(list, image->name);
    if (image->path)
        cJSON_AddStringToObject(item, "file", image->path);
    if (image->trouble)
        cJSON_AddStringToObject(item, "error", image->trouble);
}

static void add_camera(cJSON *list, const Model *model, const ModelCamera *camera) {
    cJSON *item = add_named(list, camera->name);
    cJSON_AddStringToObject(item, "node", model->nodes.items[camera->node].name);
    cJSON_AddNumberToObject(item, camera->orthographic ? "ortho_size" : "fov",
                            camera->orthographic ? camera->half_height : field_of_view(camera));
}

static cJSON *as_json(const Model *model, const ModelParts *parts) {
    cJSON *json = cJSON_CreateObject(), *bounds = cJSON_AddObjectToObject(json, "bounds");
    const Box box = parts->bounds;
    add_numbers(bounds, "min", (double[]){box.min.x, box.min.y, box.min.z}, 3);
    add_numbers(bounds, "max", (double[]){box.max.x, box.max.y, box.max.z}, 3);
    cJSON_AddNumberToObject(json, "triangles", (double)parts->triangle_count);
    cJSON *list = cJSON_AddArrayToObject(json, "nodes");
    for (size_t i = 0; i < model->nodes.count; i++)
        add_node(list, model, &model->nodes.items[i]);
    list = cJSON_AddArrayToObject(json, "materials");
    for (size_t i = 0; i < model->materials.count; i++)
        add_material(list, &model->materials.items[i]);
    list = cJSON_AddArrayToObject(json, "textures");
    for (size_t i = 0; i < model->images.count; i++)
        add_texture(list, &model->images.items[i]);
    list = cJSON_AddArrayToObject(json, "cameras");
    for (size_t i = 0; i < model->cameras.count; i++)
        add_camera(list, model, &model->cameras.items[i]);
    list = cJSON_AddArrayToObject(json, "animations");
    for (size_t i = 0; i < model->clips.count; i++)
        cJSON_AddNumberToObject(add_named(list, model->clips.items[i].name), "duration",
                                model->clips.items[i].duration);
    return json;
}

// ---- Text

// A file's names must not steer the terminal.
static void print_text(const char *text) {
    for (; *text; text++)
        putchar(iscntrl((unsigned char)*text) ? '?' : *text);
}

// Begins a line with the item's index and name, under a heading if it is the first.
static void print_item(const char *heading, size_t index, int indent, const char *name) {
    if (index == 0)
        printf("\n%s:\n", heading);
    printf("%5zu  %*s", index, 2 * indent, "");
    print_text(name[0] ? name : "(no name)");
}

static void print_node(const Model *model, size_t index) {
    enum { MAX_INDENT = 24 };
    const ModelNode *node = &model->nodes.items[index];
    int depth = 0;
    for (int at = node->parent; at != MODEL_NONE && depth < MAX_INDENT; depth++)
        at = model->nodes.items[at].parent;
    print_item("nodes", index, depth, node->name);
    const double triangles = node_triangles(model, node);
    if (triangles > 0)
        printf("  %.0f triangle%s%s", triangles, plural((size_t)triangles),
               node->skin != MODEL_NONE ? ", skinned" : "");
    if (node->weight_count > 0)
        printf(", %d morph target%s", node->weight_count, plural(node->weight_count));
    puts(node->hidden ? "  (hidden)" : "");
}

static int color_byte(double component) {
    return (int)(scalar_clamp(component, 0, 1) * 255 + 0.5);
}

static void print_material(const ModelMaterial *material, size_t index) {
    const Color color = material->base_color;
    print_item("materials", index, 0, material->name);
    printf("  #%02x%02x%02x, %s%s%s", color_byte(color.r), color_byte(color.g), color_byte(color.b),
           alpha_modes[material->alpha_mode], material->double_sided ? ", double-sided" : "",
           material->unlit ? ", unlit" : "");
    for (int kind = 0; kind < MAP_COUNT; kind++)
        if (material->maps[kind].image != MODEL_NONE)
            printf(", %s: texture %d", map_names[kind], material->maps[kind].image);
    puts(material->missing ? "  (not found)" : "");
}

static void print_texture(const ModelImage *image, size_t index) {
    print_item("textures", index, 0, image->name);
    if (image->trouble || image->path) {
        printf("  ");
        print_text(image->trouble ? image->trouble : image->path);
    }
    putchar('\n');
}

static void print_camera(const Model *model, size_t index) {
    const ModelCamera *camera = &model->cameras.items[index];
    print_item("cameras", index, 0, camera->name);
    printf(camera->orthographic ? "  ortho_size %.4g" : "  fov %.4g",
           camera->orthographic ? camera->half_height : field_of_view(camera));
    printf(", on node %d ", camera->node);
    print_text(model->nodes.items[camera->node].name);
    putchar('\n');
}

static void print_model(const Model *model, const ModelParts *parts) {
    const Vec3 min = parts->bounds.min, max = parts->bounds.max, size = vec3_sub(max, min);
    printf("triangles: %zu\nsize: %.4g wide, %.4g high, %.4g deep\n", parts->triangle_count, size.x,
           size.y, size.z);
    printf("bounds: [%.4g, %.4g, %.4g] to [%.4g, %.4g, %.4g]\n", min.x + 0, min.y + 0, min.z + 0,
           max.x + 0, max.y + 0, max.z + 0);
    for (size_t i = 0; i < model->nodes.count; i++)
        print_node(model, i);
    for (size_t i = 0; i < model->materials.count; i++)
        print_material(&model->materials.items[i], i);
    for (size_t i = 0; i < model->images.count; i++)
        print_texture(&model->images.items[i], i);
    for (size_t i = 0; i < model->cameras.count; i++)
        print_camera(model, i);
    for (size_t i = 0; i < model->clips.count; i++) {
        print_item("animations", i, 0, model->clips.items[i].name);
        printf("  %.4g s\n", model->clips.items[i].duration);
    }
}

static ExitCode run(const Arguments *arguments) {
    Error error;
    Model model;
    ModelParts parts;
    if (!model_load(&model, arguments->operands[0], &error))
        return print_error(&error);
    bool ok = model_parts_build(&parts, &model, &(PartOptions){0}, &error);
    if (ok && option_given(arguments, &option_json))
        ok = print_json(as_json(&model, &parts), &error);
    else if (ok)
        print_model(&model, &parts);
    model_parts_free(&parts);
    model_free(&model);
    return ok ? EXIT_DONE : print_error(&error);
}

const Command command_inspect = {
    .name = "inspect",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "list a model's size, nodes, materials and clips",
    .details =
        "Lists what a scene needs to know of an OBJ, glTF, GLB or FBX file: its bounds in the "
        "scene's space, and the names that \"animation\", \"hide\", \"materials\", \"parent\" "
        "and \"from\" take.",
    .example = "sonarfx inspect knight.glb",
    .options = OPTIONS(&option_threads, &option_quiet, &option_json),
    .run = run,
};
