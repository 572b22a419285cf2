#include "core/model/model.h"

#include <stdlib.h>

#include "core/image/decode.h"
#include "core/model/import.h"
#include "core/model/obj.h"
#include "core/os/file.h"
#include "core/os/resolve_path.h"
#include "core/texture/image_file.h"

enum { MAX_NOTES = 8 }; // of one model, which may have lost hundreds of textures together

typedef struct {
    Model *model;
    const char *path;
    ModelBuilder draft;
    ObjNames obj;
    Names texture_names;
    LIST(const Image *) textures; // for each of those names; NULL where it could not be used
    Arena scratch;
} Loader;

static bool add_note(Loader *loader, const char *subject, const char *trouble, Error *error) {
    Model *model = loader->model;
    if (model->notes.count > MAX_NOTES)
        return true;
    const char *note = model->notes.count < MAX_NOTES
                           ? arena_format(&model->arena, error, "%s: drawn without \"%s\", %s",
                                          loader->path, subject, trouble)
                           : arena_format(&model->arena, error,
                                          "%s: drawn without more of its files", loader->path);
    return note && list_append(&model->notes, note, error);
}

static bool load_library(Loader *loader, const char *name, bool *found, Error *error) {
    const char *path;
    if (!resolve_path(&loader->scratch, loader->path, name, &path, error))
        return false;
    if (!path)
        return true;
    *found = true;
    const size_t folder = path_file_name(loader->path) - loader->path;
    const char *from_model = strncmp(path, loader->path, folder) == 0 ? path + folder : path;
    Bytes text = {0};
    const bool ok =
        sources_read(&loader->model->sources, path, LIMIT_MESH_BYTES, &text, error) &&
        mtl_parse(&text, path, from_model, &loader->obj.materials, &loader->draft, error);
    free(text.items);
    return ok;
}

// The format puts blanks between several names, but modellers also write them within one.
static bool load_libraries(Loader *loader, const char *names, Error *error) {
    bool whole = false, any = false;
    char *words = arena_format(&loader->scratch, error, "%s", names), *rest;
    if (!words || !load_library(loader, names, &whole, error))
        return false;
    for (char *word = strtok_r(words, " \t", &rest); word && !whole;
         word = strtok_r(NULL, " \t", &rest))
        if (!load_library(loader, word, &any, error))
            return false;
    return whole || any || !*names || add_note(loader, names, "which was not found", error);
}

static bool read_obj(Loader *loader, Error *error) {
    ModelBuilder *draft = &loader->draft;
    if (!obj_read(loader->path, draft, &loader->obj, &loader->model->sources, error))
        return false;
    for (size_t i = 0; i < loader->obj.libraries.list.count; i++)
        if (!load_libraries(loader, loader->obj.libraries.list.items[i], error))
            return false;
    // Maya writes black for a colour that a texture replaces.
    for (size_t i = 0; i < draft->surfaces.count; i++) {
        Color *color = &draft->surfaces.items[i].color;
        if (draft->surfaces.items[i].texture_name.size && color->r + color->g + color->b == 0)
            *color = (Color){1, 1, 1, color->a};
    }
    return true;
}

static bool read_draft(Loader *loader, Error *error) {
    const char *path = loader->path;
    if (path_has_extension(path, ".obj"))
        return read_obj(loader, error);
    const bool fbx = path_has_extension(path, ".fbx");
    if (!fbx && !path_has_extension(path, ".gltf") && !path_has_extension(path, ".glb"))
        return fail_input(error, "%s: a model's name must end in .obj, .gltf, .glb or .fbx", path);
    return import_read(path, fbx ? IMPORT_FBX : IMPORT_GLTF, &loader->draft,
                       &loader->model->sources, error);
}

// A texture that is missing or of another format is left out, as many effects have no use for it.
// A damaged one is an error. The model's uvs refer to the pixels as they are stored.
static bool load_texture(Loader *loader, const Surface *surface, const Image **texture,
                         Error *error) {
    Model *model = loader->model;
    const char *name = builder_text(&loader->draft, surface->texture_name), *path = NULL;
    const Blob embedded = surface->embedded;
    if (!embedded.size && !resolve_path(&loader->scratch, loader->path, name, &path, error))
        return false;
    if (!embedded.size && !path)
        return add_note(loader, name, "which was not found", error);
    Image *image = arena_new(&model->arena, 1, sizeof *image, error);
    if (!image || !list_reserve(&model->images, model->images.count + 1, error))
        return false;
    if (path ? image_file_load(image, path, false, &model->sources, error)
             : image_decode(loader->draft.data.items + embedded.start, embedded.size, image,
                            error) ||
                   fail_within(error, "%s", name)) {
        *texture = model->images.items[model->images.count++] = image;
        return true;
    }
    const bool claims_known_format = path_has_extension(name, ".png") ||
                                     path_has_extension(name, ".jpg") ||
                                     path_has_extension(name, ".jpeg");
    return error->kind == ERROR_INPUT && !claims_known_format &&
           add_note(loader, name, "which is not a PNG or JPEG image", error);
}

static bool find_texture(Loader *loader, const Surface *surface, const Image **texture,
                         Error *error) {
    int number;
    if (!names_add(&loader->texture_names, builder_text(&loader->draft, surface->texture_name),
                   &number, error))
        return false;
    if ((size_t)number < loader->textures.count) {
        *texture = loader->textures.items[number];
        return true;
    }
    return load_texture(loader, surface, texture, error) &&
           list_append(&loader->textures, *texture, error);
}

static bool map_uvs(Mesh *mesh, const Affine *map, Error *error) {
    for (int i = 0; i < divide_up(mesh->vertex_count, MESH_PADDING) * MESH_PADDING; i++) {
        const Vec3 uv = affine_point(map, (Vec3){mesh->uv[0][i], mesh->uv[1][i], 0});
        if (!soup_check_coordinates((double[]){uv.x, uv.y}, 2, error))
            return false;
        mesh->uv[0][i] = (float)uv.x;
        mesh->uv[1][i] = (float)uv.y;
    }
    return true;
}

static bool leaves_texture(const Mesh *mesh, int axis) {
    const float rounding = 1e-3f;
    for (int i = 0; i < mesh->vertex_count; i++)
        if (mesh->uv[axis][i] < -rounding || mesh->uv[axis][i] > 1 + rounding)
            return true;
    return false;
}

// A texture has one wrap for both axes, so it takes that of the axis along which it matters.
static bool choose_wrap(Loader *loader, const Surface *surface, ModelPart *part, Error *error) {
    const bool v_matters = surface->wrap[0] != surface->wrap[1] && leaves_texture(&part->mesh, 1);
    const bool both_matter = v_matters && leaves_texture(&part->mesh, 0);
    part->wrap = surface->wrap[v_matters && !both_matter];
    return !both_matter ||
           add_note(loader, "wrapT", "as a texture wraps along v as it does along u", error);
}

static bool add_part(void *context, int surface_index, Mesh *mesh, Error *error) {
    Loader *loader = context;
    const Surface *surface = &loader->draft.surfaces.items[surface_index];
    ModelPart part = {*mesh, surface->color, .filter = surface->filter};
    const bool ok =
        (!surface->texture_name.size ||
         (find_texture(loader, surface, &part.texture, error) &&
          map_uvs(mesh, &surface->uv_map, error) && choose_wrap(loader, surface, &part, error))) &&
        list_append(&loader->model->parts, part, error);
    if (!ok)
        mesh_free(mesh);
    return ok;
}

static bool is_plain(const Surface *surface) {
    const Color color = surface->color;
    return !surface->texture_name.size && color.r == 1 && color.g == 1 && color.b == 1 &&
           color.a == 1;
}

// Materials that nothing describes make one part, in which the triangles keep the file's order.
static void merge_plain_surfaces(ModelBuilder *draft) {
    int plain = -1;
    for (size_t i = 0; i < draft->soup.runs.count; i++) {
        int *surface = &draft->soup.runs.items[i].surface;
        if (is_plain(&draft->surfaces.items[*surface]))
            *surface = plain = plain < 0 ? *surface : plain;
    }
}

static bool make_parts(Loader *loader, Error *error) {
    Soup *soup = &loader->draft.soup;
    if (soup->triangles.count == 0)
        return fail_input(error, "has no faces");
    merge_plain_surfaces(&loader->draft);
    return soup_cut_polygons(soup, error) && soup_complete_normals(soup, error) &&
           soup_make_meshes(soup, add_part, loader, error);
}

bool model_load(Model *model, const char *path, Error *error) {
    *model = (Model){0};
    Loader loader = {model, .path = path};
    const bool ok = read_draft(&loader, error) &&
                    (make_parts(&loader, error) || fail_within(error, "%s", path));
    builder_free(&loader.draft);
    names_free(&loader.obj.materials);
    names_free(&loader.obj.libraries);
    names_free(&loader.texture_names);
    free(loader.textures.items);
    arena_free(&loader.scratch);
    if (!ok)
        model_free(model);
    return ok;
}

void model_free(Model *model) {
    for (size_t i = 0; i < model->parts.count; i++)
        mesh_free(&model->parts.items[i].mesh);
    for (size_t i = 0; i < model->images.count; i++)
        image_free(model->images.items[i]);
    free(model->parts.items);
    free(model->images.items);
    free(model->notes.items);
    sources_free(&model->sources);
    arena_free(&model->arena);
    *model = (Model){0};
}
