// Finds the asset that an object's `mesh` names.
#include <string.h>

#include "core/import/import.h"
#include "core/loader/library.h"
#include "core/mesh/shapes.h"

static MeshAsset *add_mesh(Loader *loader) {
    MeshAsset *asset = loader_lasting(loader, 1, sizeof *asset);
    if (asset) {
        asset->next = loader->store->meshes;
        loader->store->meshes = asset;
    }
    return asset;
}

static MeshAsset *load_model(Loader *loader, const Node *node, const char *path) {
    MeshAsset *asset = add_mesh(loader);
    if (!asset || !(asset->file = loader_lasting(loader, 1, sizeof *asset->file)))
        return NULL;
    Model *model = &asset->file->model;
    if (!model_load(model, path, &loader->error) ||
        !model_parts_build(&asset->model_parts, model, &(PartOptions){0}, &loader->error)) {
        loader_raise(loader, node_place(loader, node).text);
        return NULL;
    }
    model_release_geometry(model);
    asset->parts = asset->model_parts.list.items;
    asset->part_count = asset->model_parts.list.count;
    asset->triangle_count = (double)asset->model_parts.triangle_count;
    asset->digest = asset->file->digest = model->sources.digest;
    return loader_add_sources(loader, &model->sources) ? asset : NULL;
}

static const MeshAsset *find_model(Loader *loader, const Node *node) {
    const char *path = node_path(loader, node);
    bool is_new;
    MeshAsset **known =
        path ? loader_cached(loader, cache_file_key("model", path), sizeof(MeshAsset *), &is_new)
             : NULL;
    if (known && is_new)
        *known = load_model(loader, node, path);
    return known ? *known : NULL;
}

static const MeshAsset *find_shape(Loader *loader, const Node *node, ShapeKeys shape) {
    int triangles;
    if (!shape_measure(shape.type, &shape.segments, &shape.rings, &triangles, &loader->error)) {
        loader_raise(loader, node_place(loader, node).text);
        return NULL;
    }
    const Digest key = cache_key("shape", &shape, sizeof shape);
    bool is_new;
    MeshAsset **known = loader_cached(loader, key, sizeof(MeshAsset *), &is_new);
    if (known && is_new && (*known = add_mesh(loader))) {
        MeshAsset *asset = *known;
        asset->shape = shape;
        asset->shape_part = (ModelPart){PART_STILL, &asset->shape_mesh, .node = MODEL_NONE,
                                        .transform = AFFINE_IDENTITY};
        asset->parts = &asset->shape_part;
        asset->part_count = 1;
        asset->triangle_count = triangles;
        asset->digest = key;
    }
    return known ? *known : NULL;
}

static const MeshAsset *read_shape_object(Loader *loader, const Node *node) {
    const Node base = {patch_base(loader, node->json), node, 0};
    Builder builder;
    if (!builder_with_defaults(loader, &shape_keys, &builder) ||
        (base.json && !read_value(loader, &base, shape_keys.rows, builder)) ||
        !read_members(loader, node, &shape_keys, "a built-in mesh", NULL, builder))
        return NULL;
    return find_shape(loader, node, *(const ShapeKeys *)builder.fields);
}

const MeshAsset *library_mesh(Loader *loader, const Node *mesh) {
    if (cJSON_IsObject(mesh->json))
        return read_shape_object(loader, mesh);
    const char *name = cJSON_GetStringValue(mesh->json);
    if (name && strpbrk(name, "./"))
        return find_model(loader, mesh);
    const int shape = name ? param_find_word(shape_names, name) : -1;
    if (shape >= 0)
        return find_shape(loader, mesh, (ShapeKeys){.type = shape});
    Phrase allowed = {"an OBJ, glTF, GLB or FBX file, "};
    phrase_add(&allowed, "%s", param_describe(shape_keys.rows).text);
    node_reject(loader, mesh, allowed.text, shape_names);
    return NULL;
}

bool library_build_shapes(Loader *loader) {
    for (MeshAsset *asset = loader->store->meshes; asset; asset = asset->next) {
        const ShapeKeys *shape = &asset->shape;
        if (asset->parts == &asset->shape_part &&
            !shape_build(&asset->shape_mesh, shape->type, shape->segments, shape->rings,
                         &loader->error))
            return loader_raise(loader, NULL);
    }
    return true;
}
