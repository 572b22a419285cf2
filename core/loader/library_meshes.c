// Finds the geometry that an object's `mesh` names.
#include <string.h>

#include "core/loader/library.h"
#include "core/loader/overrides.h"
#include "core/mesh/shapes.h"

static Geometry *add_geometry(Loader *loader) {
    Geometry *geometry = loader_lasting(loader, 1, sizeof *geometry);
    if (geometry) {
        geometry->next = loader->store->geometries;
        loader->store->geometries = geometry;
    }
    return geometry;
}

static Geometry *load_model(Loader *loader, const Node *node, const char *path) {
    Geometry *geometry = add_geometry(loader);
    Model model;
    if (!geometry)
        return NULL;
    if (!model_load(&model, path, &loader->error)) {
        loader_raise(loader, node_place(loader, node).text);
        return NULL;
    }
    geometry->model = model;
    geometry->parts = model.parts.items;
    geometry->part_count = model.parts.count;
    for (size_t i = 0; i < model.parts.count; i++)
        geometry->triangle_count += model.parts.items[i].mesh.triangle_count;
    geometry->digest = model.sources.digest;
    for (size_t i = 0; i < model.notes.count; i++)
        if (!loader_note(loader, "%s", model.notes.items[i]))
            return NULL;
    return loader_add_sources(loader, &model.sources) ? geometry : NULL;
}

static const Geometry *find_model(Loader *loader, const Node *node) {
    const char *path = node_path(loader, node);
    bool is_new;
    Geometry **known =
        path ? loader_once(loader, seen_file_key("model", path), sizeof(Geometry *), &is_new)
             : NULL;
    if (known && is_new)
        *known = load_model(loader, node, path);
    return known ? *known : NULL;
}

static const Geometry *find_shape(Loader *loader, const Node *node, ShapeKeys shape) {
    int triangles;
    if (!shape_measure(shape.type, &shape.segments, &shape.rings, &triangles, &loader->error)) {
        loader_raise(loader, node_place(loader, node).text);
        return NULL;
    }
    const Digest key = seen_key("shape", &shape, sizeof shape);
    bool is_new;
    Geometry **known = loader_once(loader, key, sizeof(Geometry *), &is_new);
    if (known && is_new && (*known = add_geometry(loader))) {
        Geometry *geometry = *known;
        geometry->shape = shape;
        geometry->parts = &geometry->shape_part;
        geometry->part_count = 1;
        geometry->triangle_count = triangles;
        geometry->digest = key;
    }
    return known ? *known : NULL;
}

static const Geometry *read_shape_object(Loader *loader, const Node *node) {
    const Node base = {patch_base(node->json), node, 0};
    Builder draft;
    if (!builder_create(loader, &shape_keys, NULL, &draft) ||
        (base.json && !read_value(loader, &base, shape_keys.rows, draft)) ||
        !read_members(loader, node, &shape_keys, "a built-in mesh", NULL, draft))
        return NULL;
    return find_shape(loader, node, *(const ShapeKeys *)draft.fields);
}

const Geometry *library_geometry(Loader *loader, const Node *mesh) {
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
    for (Geometry *geometry = loader->store->geometries; geometry; geometry = geometry->next) {
        const ShapeKeys *shape = &geometry->shape;
        if (geometry->parts == &geometry->shape_part &&
            !shape_build(&geometry->shape_part.mesh, shape->type, shape->segments, shape->rings,
                         &loader->error))
            return loader_raise(loader, NULL);
    }
    return true;
}
