// Finds the model or the built-in mesh that an object's `mesh` names.
#include <string.h>

#include "core/import/import.h"
#include "core/loader/library.h"
#include "core/mesh/mesh_builder.h"
#include "core/mesh/shapes.h"

static MeshAsset *add_mesh(Loader *loader) {
    MeshAsset *asset = loader_lasting(loader, 1, sizeof *asset);
    if (asset) {
        asset->next = loader->store->meshes;
        loader->store->meshes = asset;
    }
    return asset;
}

bool library_names_model(const Node *mesh) {
    return cJSON_IsString(mesh->json) && strpbrk(mesh->json->valuestring, "./");
}

static StoredModel *load_model(Loader *loader, const Node *node, const char *path) {
    StoredModel *file = loader_lasting(loader, 1, sizeof *file);
    if (!file || !loader_append(loader, &loader->store->models, file))
        return NULL;
    if (!model_load(&file->model, path, &loader->error)) {
        loader_raise(loader, node_place(loader, node).text);
        return NULL;
    }
    file->digest = file->model.sources.digest;
    return loader_add_sources(loader, &file->model.sources) ? file : NULL;
}

const StoredModel *library_model(Loader *loader, const Node *mesh) {
    const char *path = node_path(loader, mesh);
    bool is_new;
    StoredModel **known =
        path ? loader_cached(loader, cache_file_key("model", path), sizeof(StoredModel *), &is_new)
             : NULL;
    if (known && is_new)
        *known = load_model(loader, mesh, path);
    return known ? *known : NULL;
}

// Flags that are all clear add nothing.
static void digest_flags(Digest *digest, const char *name, const bool *flags, size_t count) {
    if (flags && memchr(flags, true, count)) {
        digest_add_text(digest, name);
        digest_add(digest, flags, count);
    }
}

static MeshAsset *build_parts(Loader *loader, const Node *mesh, const StoredModel *file,
                              const PartOptions *options, Digest digest) {
    MeshAsset *asset = add_mesh(loader);
    if (!asset)
        return NULL;
    if (!model_parts_build(&asset->model_parts, &file->model, options, &loader->error)) {
        loader_raise(loader, node_place(loader, mesh).text);
        return NULL;
    }
    asset->file = file;
    asset->parts = asset->model_parts.list.items;
    asset->part_count = asset->model_parts.list.count;
    asset->triangle_count = (double)asset->model_parts.triangle_count;
    asset->digest = digest;
    return asset;
}

const MeshAsset *library_model_parts(Loader *loader, const Node *mesh, const StoredModel *file,
                                     const PartOptions *options) {
    Digest digest = file->digest, key = cache_address_key("parts", file);
    digest_flags(&digest, "hidden", options->hidden, file->model.nodes.count);
    digest_flags(&digest, "separate", options->separate, file->model.materials.count);
    digest_add(&key, &digest, sizeof digest);
    digest_add(&key, options->clips, options->clip_count * sizeof(int));
    DIGEST_ADD_NUMBERS(&key, options->tangents, options->all_tangents);
    bool is_new;
    MeshAsset **known = loader_cached(loader, key, sizeof(MeshAsset *), &is_new);
    if (known && is_new)
        *known = build_parts(loader, mesh, file, options, digest);
    return known ? *known : NULL;
}

void library_release_models(Loader *loader) {
    for (size_t i = 0; i < loader->store->models.count; i++)
        model_release_geometry(&loader->store->models.items[i]->model);
}

static MeshAsset *find_shape(Loader *loader, const Node *node, ShapeKeys shape) {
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

static MeshAsset *read_shape_object(Loader *loader, const Node *node) {
    const Node base = {patch_base(loader, node->json), node, 0};
    Builder builder;
    if (!builder_with_defaults(loader, &shape_keys, &builder) ||
        (base.json && !read_value(loader, &base, shape_keys.rows, builder)) ||
        !read_members(loader, node, &shape_keys, "a built-in mesh", NULL, builder))
        return NULL;
    return find_shape(loader, node, *(const ShapeKeys *)builder.fields);
}

MeshAsset *library_shape(Loader *loader, const Node *mesh) {
    if (cJSON_IsObject(mesh->json))
        return read_shape_object(loader, mesh);
    const char *name = cJSON_GetStringValue(mesh->json);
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
        if (asset->parts == &asset->shape_part && asset->shape_needs_tangents &&
            !mesh_add_tangents(&asset->shape_mesh, &loader->error))
            return loader_raise(loader, NULL);
    }
    return true;
}
