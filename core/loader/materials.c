// Completes an effect with what a model, the audio and the library add to it.
#include "core/loader/materials.h"

#include <string.h>

#include "core/loader/library.h"

typedef struct MaterialBuilder {
    const EffectType *type;
    Builder draft;
    bool vertex_colors;
    int index;
    Digest digest;
} MaterialBuilder;

// Animates a field that the scene gives as a constant.
static bool add_track(Loader *loader, const Effect *effect, const Param *row, Track track,
                      Builder field) {
    Animated *animated = loader_scratch(loader, 1, sizeof *animated);
    const char *place = loader_format(loader, &loader->scratch, "%s: %s", effect->place, row->name);
    if (!animated || !place)
        return false;
    track_prepare(&track);
    *animated = (Animated){track, row, .place = place};
    field.slots->animated = animated;
    return true;
}

static bool complete_numbers(Loader *loader, const Effect *effect, const Param *row,
                             Builder field) {
    const Parts value = parts_of_field(row, field.fields);
    bool is_zero = true;
    for (int i = 0; i < MAX_PARTS; i++)
        is_zero &= value.part[i] == 0;
    if (row->flags & PARAM_BANDS && !field.slots->given && loader->has_audio) {
        const Track bands = {TRACK_BANDS, .gain = {{1, 1, 1, 1}},
                             .soundtrack = &loader->store->soundtrack};
        return add_track(loader, effect, row, bands, field);
    }
    if (row->flags & PARAM_RATE && !field.slots->animated && !is_zero)
        return add_track(loader, effect, row, (Track){TRACK_LINE, .base = value}, field);
    return true;
}

// Tells an animated offset how far the texture slides before it looks the same.
static bool set_offset_cycle(Loader *loader, const Param *row, TextureWrap wrap, Builder field) {
    Slot *slot = builder_at(field, offsetof(TextureUse, offset)).slots;
    if (!slot->animated || row->flags & PARAM_UNWRAPPED || wrap == WRAP_CLAMP)
        return true;
    Animated *copy = loader_scratch(loader, 1, sizeof *copy);
    if (!copy)
        return false;
    *copy = *slot->animated;
    copy->cycle = wrap == WRAP_MIRROR ? 2 : 1;
    slot->animated = copy;
    return true;
}

// `part` is NULL unless its texture is to be used.
static bool complete_texture(Loader *loader, const Param *row, const Geometry *geometry,
                             const ModelPart *part, Builder field) {
    const TextureChoice *choice = field.slots->texture;
    if (!choice || (!part && (choice->kind == CHOSE_NOTHING || choice->kind == CHOSE_WORD)))
        return true;
    const bool decodes =
        loader->scene->color_space == COLOR_SPACE_LINEAR && !(row->flags & PARAM_DATA);
    const StoredTexture *stored = library_texture(loader, choice, decodes, geometry, part);
    if (!stored)
        return false;
    ((TextureUse *)field.fields)->texture = &stored->texture;
    return set_offset_cycle(loader, row, stored->wrap, field);
}

// `part` is NULL for a built-in mesh.
static bool complete(Loader *loader, const Effect *effect, const Geometry *geometry,
                     const ModelPart *part, MaterialBuilder *material) {
    const ParamTable *table = &effect->type->params;
    builder_copy(material->draft, effect->draft, table->struct_size);
    PARAM_FOR_EACH (row, table) {
        const Builder field = builder_at(material->draft, row->offset);
        const bool from_model = part && row->flags & PARAM_MODEL && !field.slots->given;
        if (from_model && row->kind == PARAM_COLOR) {
            *(Color *)field.fields = part->color;
            material->vertex_colors = part->mesh.color[0] != NULL;
        } else if (row->kind == PARAM_TEXTURE) {
            if (!complete_texture(loader, row, geometry, from_model && part->texture ? part : NULL,
                                  field))
                return false;
        } else if (param_parts(row) > 0 && !complete_numbers(loader, effect, row, field)) {
            return false;
        }
    }
    return true;
}

static Digest digest_of(const MaterialBuilder *material) {
    Digest digest = seen_key("material", &material->vertex_colors, sizeof(bool));
    digest_add_text(&digest, material->type->name);
    builder_digest(&digest, &material->type->params, material->draft);
    return digest;
}

static const MaterialBuilder *find_equal(Loader *loader, const Effect *effect,
                                         const Geometry *geometry, const ModelPart *part) {
    // Most materials turn out to exist already, so each is first made in its type's spare draft.
    const EffectType *type = effect->type;
    bool is_new;
    Builder *spare = loader_once(loader, seen_key("spare", type->name, strlen(type->name)),
                                 sizeof *spare, &is_new);
    if (!spare || (is_new && !builder_create(loader, &type->params, &effect->draft, spare)))
        return NULL;
    MaterialBuilder wanted = {type, *spare, .index = (int)loader->materials.count};
    if (!complete(loader, effect, geometry, part, &wanted))
        return NULL;
    MaterialBuilder *material = loader_once(loader, digest_of(&wanted), sizeof *material, &is_new);
    if (!material || !is_new)
        return material;
    *material = wanted;
    const bool ok = builder_create(loader, &type->params, spare, &material->draft) &&
                    loader_append(loader, &loader->materials, material);
    return ok ? material : NULL;
}

int material_for(Loader *loader, const Effect *effect, const Geometry *geometry, size_t index) {
    const ModelPart *part = geometry->model.parts.count ? &geometry->parts[index] : NULL;
    const void *const pair[] = {effect, part};
    bool is_new;
    const MaterialBuilder **known = loader_once(loader, seen_key("pair", pair, sizeof pair),
                                                sizeof(const MaterialBuilder *), &is_new);
    if (known && is_new)
        *known = find_equal(loader, effect, geometry, part);
    return known && *known ? (*known)->index : -1;
}

static bool finish(Loader *loader, MaterialBuilder *draft, Material *material) {
    const ParamTable *table = &draft->type->params;
    void *settings = loader_lasting(loader, 1, table->struct_size);
    if (!settings)
        return false;
    draft->digest = digest_of(draft);
    memcpy(settings, draft->draft.fields, table->struct_size);
    builder_decode_colors(loader, table, settings);
    *material = (Material){draft->type, settings, NULL, draft->vertex_colors};
    return builder_animate(loader, draft->draft, table->struct_size, draft->type, settings,
                           &material->animation);
}

bool materials_finish(Loader *loader) {
    Material *materials = loader_lasting(loader, loader->materials.count, sizeof *materials);
    if (!materials)
        return false;
    loader->scene->materials = materials;
    loader->scene->material_count = (int)loader->materials.count;
    bool ok = true;
    for (size_t i = 0; i < loader->materials.count && !loader->stopped; i++)
        ok &= finish(loader, loader->materials.items[i], &materials[i]);
    return ok;
}

Digest material_digest(const Loader *loader, int index) {
    return loader->materials.items[index]->digest;
}
