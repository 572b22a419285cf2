#include "core/loader/fingerprint.h"

#include <string.h>

#include "core/loader/read_texture.h"
#include "core/loader/table.h"

static void digest_numbers(Digest *digest, int count, Builder field) {
    const Animated *animated = field.info->animated;
    if (!animated) {
        digest_add_numbers(digest, (const double *)field.fields, count);
        return;
    }
    // The audio is added only now: it is loaded after the tracks of the camera and the fog are
    // read.
    Digest signal = animated->track.signal_digest;
    if (animated->track.soundtrack)
        digest_add(&signal, &animated->track.soundtrack->digest, sizeof(Digest));
    digest_add(digest, &signal, sizeof signal);
    digest_add_numbers(digest, animated->track.base.at, count);
    digest_add_numbers(digest, animated->track.gain.at, count);
}

static void digest_texture(Digest *digest, Builder field) {
    const TextureUse *use = (const TextureUse *)field.fields;
    if (use->texture)
        digest_add(digest, &((const StoredTexture *)use->texture)->digest, sizeof(Digest));
    else
        DIGEST_ADD_NUMBERS(digest, use->word);
    if (use->mapping) {
        const Affine *map = &use->mapping->transform;
        DIGEST_ADD_NUMBERS(digest, use->mapping->uv_set, use->mapping->wrap[0],
                           use->mapping->wrap[1], map->x.x, map->x.y, map->y.x, map->y.y,
                           map->origin.x, map->origin.y);
    }
    digest_numbers(digest, 2, builder_at(field, offsetof(TextureUse, tiling)));
    digest_numbers(digest, 2, builder_at(field, offsetof(TextureUse, offset)));
    const Builder color = builder_at(field, texture_color.offset);
    if (color.info->animated)
        digest_numbers(digest, 4, color);
}

static void digest_field(const Loader *loader, Digest *digest, const Param *row, Builder field) {
    if (param_components(row) > 0) {
        digest_numbers(digest, param_components(row), field);
    } else if (row->kind == PARAM_INTEGER || row->kind == PARAM_CHOICE) {
        digest_add(digest, field.fields, sizeof(int));
    } else if (row->kind == PARAM_BOOL) {
        digest_add(digest, field.fields, sizeof(bool));
    } else if (row->kind == PARAM_TEXTURE) {
        digest_texture(digest, field);
    } else if (row->kind == PARAM_CELLS) {
        const CellList *list = (const CellList *)field.fields;
        DIGEST_ADD_NUMBERS(digest, list->all);
        digest_add(digest, list->cells, list->count * sizeof(Cell));
    } else if (row->kind == PARAM_OBJECTS) {
        const ItemList *list = (const ItemList *)field.fields;
        DIGEST_ADD_NUMBERS(digest, list->items != NULL);
        digest_add(digest, &list->digest, sizeof(Digest));
    } else if (row->kind == PARAM_SECTION) {
        builder_digest(loader, digest, row->section, field);
    }
}

static Digest choice_digest(const Loader *loader, const TextureChoice *choice) {
    Digest digest = {0};
    if (choice) {
        DIGEST_ADD_NUMBERS(&digest, choice->kind, choice->plain.r, choice->plain.g, choice->plain.b,
                           choice->plain.a);
        builder_digest(loader, &digest, &texture_keys, choice->builder);
    }
    return digest;
}

// No default names a file, so the paths need no comparing.
static bool has_default_texture(const Loader *loader, Builder field, Builder standard) {
    const TextureUse *use = (const TextureUse *)field.fields;
    const Digest actual = choice_digest(loader, field.info->texture);
    const Digest expected = choice_digest(loader, standard.info->texture);
    return memcmp(&actual, &expected, sizeof actual) == 0 &&
           use->word == ((const TextureUse *)standard.fields)->word &&
           !builder_at(field, offsetof(TextureUse, color)).info->animated &&
           !(use->texture && ((const StoredTexture *)use->texture)->from_model);
}

// A default that the loader has since completed, with a rate's track or a texture's texels, is
// still the default. One that follows the audio is not, as the audio must be in the fingerprint.
static bool has_default(const Loader *loader, const Param *row, Builder field, Builder standard) {
    const Animated *animated = field.info->animated;
    if (row->kind == PARAM_TEXTURE)
        return has_default_texture(loader, field, standard);
    if (param_components(row) > 0 && !field.info->given)
        return !animated || !animated->track.soundtrack;
    Digest actual = {0}, expected = {0};
    digest_field(loader, &actual, row, field);
    digest_field(loader, &expected, row, standard);
    return memcmp(&actual, &expected, sizeof actual) == 0;
}

// A section that the scene leaves out is all zeros, whatever the defaults of its rows are.
static bool is_left_out(const ParamTable *table, Builder builder) {
    for (size_t i = 0; i < table->struct_size; i++)
        if (builder.fields[i] != 0 || builder_at(builder, i).info->animated)
            return false;
    return true;
}

void builder_digest(const Loader *loader, Digest *digest, const ParamTable *table,
                    Builder builder) {
    const Builder *defaults = is_left_out(table, builder) ? NULL : table_defaults(loader, table);
    PARAM_FOR_EACH (row, table) {
        const Builder field = builder_at(builder, row->offset);
        if (row->flags & PARAM_ADDED) {
            if (!defaults || has_default(loader, row, field, builder_at(*defaults, row->offset)))
                continue;
            digest_add_text(digest, row->name);
        }
        digest_field(loader, digest, row, field);
    }
}
