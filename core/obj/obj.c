#include "core/obj/obj.h"

#include <stdlib.h>

#include "core/obj/mtl.h"
#include "core/obj/obj_geometry.h"
#include "core/obj/obj_text.h"
#include "core/os/file.h"
#include "core/os/resolve_path.h"

typedef struct {
    MtlTarget target;
    const char *trouble; // with the first library that could not be used
    Arena arena;
} Libraries;

static bool note_trouble(Libraries *libraries, const char *name, const char *trouble,
                         Error *error) {
    if (!libraries->trouble)
        libraries->trouble =
            arena_format(&libraries->arena, error, "its library \"%s\" %s", name, trouble);
    return libraries->trouble != NULL;
}

static bool load_library(Libraries *libraries, Word word, bool *found, Error *error) {
    Model *model = libraries->target.model;
    const char *name = arena_format(&libraries->arena, error, "%.*s", word.length, word.start),
               *path;
    if (!name || !resolve_path(&libraries->arena, model->path, name, &path, error))
        return false;
    if (!path)
        return true;
    *found = true;
    Bytes text = {0};
    Error pointer;
    bool ok = sources_read(&model->sources, path, LIMIT_MESH_BYTES, &text, error);
    if (ok && text.count == 0)
        ok = note_trouble(libraries, name, "is empty", error);
    else if (ok && !check_not_lfs_pointer(text.items, text.count, &pointer))
        ok = note_trouble(libraries, name, pointer.message, error);
    else if (ok)
        ok = mtl_parse(&libraries->target, &text, path, error);
    free(text.items);
    return ok;
}

// The format puts blanks between several names, but modellers also write them within one.
static bool load_libraries(Libraries *libraries, const char *names, Error *error) {
    bool whole = false, any = false;
    if (!load_library(libraries, obj_unquote((Word){names, (int)strlen(names)}), &whole, error))
        return false;
    for (const char *at = names; *at && !whole; at += strspn(at, " \t")) {
        const char *closing = *at == '"' ? strchr(at + 1, '"') : NULL;
        const Word word = {at, closing ? (int)(closing + 1 - at) : (int)strcspn(at, " \t")};
        if (!load_library(libraries, obj_unquote(word), &any, error))
            return false;
        at += word.length;
    }
    return whole || any || !*names || note_trouble(libraries, names, "was not found", error);
}

// Material 0 stands for none, and so does the "(null)" that Blender writes.
static bool mark_missing(Libraries *libraries, const char *library_names, Error *error) {
    Model *model = libraries->target.model;
    if (!note_trouble(libraries, library_names, "does not define it", error))
        return false;
    for (size_t i = 1; i < model->materials.count; i++) {
        ModelMaterial *material = &model->materials.items[i];
        if (libraries->target.matches[i] != MATCH_NONE || strcmp(material->name, "(null)") == 0)
            continue;
        material->missing =
            arena_format(&model->arena, error, "%s: the material \"%s\" is missing: %.1000s",
                         model->path, material->name, libraries->trouble);
        if (!material->missing)
            return false;
    }
    return true;
}

static bool read_materials(Libraries *libraries, const ObjNames *names, Error *error) {
    Model *model = libraries->target.model;
    for (size_t i = 0; i < names->materials.list.count; i++) {
        const char *name = arena_format(&model->arena, error, "%s", names->materials.list.items[i]);
        if (!name || !list_append(&model->materials, material_plain(name), error))
            return false;
    }
    libraries->target.matches =
        arena_new(&libraries->arena, model->materials.count, sizeof(NameMatch), error);
    if (!libraries->target.matches)
        return false;
    for (size_t i = 0; i < names->libraries.list.count; i++)
        if (!load_libraries(libraries, names->libraries.list.items[i], error))
            return false;
    // A file that names no library uses its materials only as labels.
    const char *first = names->libraries.list.count ? names->libraries.list.items[0] : "";
    return !*first || mark_missing(libraries, first, error);
}

static bool make_primitives(Soup *soup, Model *model, Error *error) {
    return (soup_cut_polygons(soup, error) && soup_complete_normals(soup, error) &&
            soup_make_primitives(soup, model, error)) ||
           fail_within(error, "%s", model->path);
}

bool obj_read(Model *model, Error *error) {
    Soup soup = {0};
    ObjNames names = {0};
    Libraries libraries = {.target.model = model};
    const bool ok = obj_read_geometry(model, &soup, &names, error) &&
                    read_materials(&libraries, &names, error) &&
                    make_primitives(&soup, model, error);
    soup_free(&soup);
    names_free(&names.materials);
    names_free(&names.libraries);
    names_free(&libraries.target.image_names);
    arena_free(&libraries.arena);
    return ok;
}
