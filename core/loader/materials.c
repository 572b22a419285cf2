// Completes an effect with what a model, the audio and the library add to it.
#include "core/loader/materials.h"

#include <string.h>

#include "core/loader/bindings.h"
#include "core/loader/fingerprint.h"
#include "core/loader/library.h"
#include "core/loader/library_channels.h"

typedef struct MaterialBuilder {
    const EffectType *type;
    Builder builder;
    bool vertex_colors;
    const struct MaterialBuilder *buffers[MAX_BUFFERS]; // they have lower indices
    int index;
    Digest digest;
} MaterialBuilder;

// A row that follows the audio's bands does so unless the scene gives it.
static bool follow_bands(Loader *loader, const Effect *effect, const Param *row, Builder field) {
    const Track bands = {TRACK_BANDS, .gain = {{1, 1, 1, 1}},
                         .soundtrack = &loader->store->soundtrack};
    return field.info->given || !loader->has_audio ||
           builder_add_track(loader, effect->place, row, bands, field);
}

// Tells an animated offset how far the texture slides before it looks the same.
static bool set_offset_period(Loader *loader, const Param *row, TextureWrap wrap, Builder field) {
    FieldInfo *info = builder_at(field, offsetof(TextureUse, offset)).info;
    if (!info->animated || row->flags & PARAM_UNWRAPPED || wrap == WRAP_CLAMP)
        return true;
    Animated *copy = loader_scratch(loader, 1, sizeof *copy);
    if (!copy)
        return false;
    *copy = *info->animated;
    copy->period = wrap == WRAP_MIRROR ? 2 : 1;
    info->animated = copy;
    return true;
}

static bool set_mapping(Loader *loader, UvMapping mapping, const StoredTexture *stored,
                        Builder field) {
    if (field.info->texture->sets_wrap)
        mapping.wrap[0] = mapping.wrap[1] = stored->wrap;
    if (mapping.uv_set == 0 && mapping.wrap[0] == mapping.wrap[1] &&
        affine_equal(&mapping.transform, &AFFINE_IDENTITY))
        return true;
    UvMapping *kept = loader_lasting(loader, 1, sizeof *kept);
    if (kept)
        *kept = mapping;
    ((TextureUse *)field.fields)->mapping = kept;
    return kept != NULL;
}

// `own` is NULL unless a model's texture is to be used.
static bool complete_texture(Loader *loader, const Param *row, const ModelTexture *own,
                             bool premultiplies, Builder field) {
    const TextureChoice *choice = field.info->texture;
    const bool is_audio =
        row->flags & PARAM_CHANNEL && ((TextureUse *)field.fields)->word == CHANNEL_AUDIO;
    if (!choice ||
        (!own && !is_audio && (choice->kind == TEXTURE_NONE || choice->kind == TEXTURE_WORD)))
        return true;
    const bool decodes = choice->sets_srgb ? texture_choice_keys(choice)->srgb
                                           : loader->scene->color_space == COLOR_SPACE_LINEAR &&
                                                 !(row->flags & PARAM_DATA);
    const StoredTexture *stored =
        is_audio                         ? library_audio(loader)
        : choice->kind == TEXTURE_BUFFER ? library_buffer(loader, choice)
        : row->flags & PARAM_CUBE        ? library_cube_map(loader, choice, decodes)
                                  : library_texture(loader, choice, decodes, premultiplies, own);
    if (!stored || (own && !set_mapping(loader, own->mapping, stored, field)))
        return false;
    ((TextureUse *)field.fields)->texture = &stored->texture;
    return set_offset_period(loader, row, stored->wrap, field);
}

static bool complete(Loader *loader, const Effect *effect, const PartUse *use,
                     MaterialBuilder *material) {
    const ParamTable *table = &effect->type->params;
    builder_copy(material->builder, effect->builder, table->struct_size);
    bool takes_color;
    if (!model_values_apply(loader, use, table, material->builder, &takes_color))
        return false;
    material->vertex_colors = takes_color && use->asset->parts[use->part].mesh->color[0];
    for (ParamWalk walk = param_walk(table); param_next_leaf(&walk);) {
        const Param *row = walk.row;
        const Builder field = builder_at(material->builder, walk.offset);
        if (row->kind == PARAM_TEXTURE) {
            ModelTexture own;
            const bool from_model =
                !field.info->given && model_texture_for(use, table, effect->builder, row, &own);
            const bool is_base = row->flags & PARAM_MODEL && row->from_model == FROM_BASE_COLOR;
            if (!complete_texture(loader, row, from_model ? &own : NULL,
                                  is_base && shows_alpha(use, table, material->builder), field))
                return false;
        } else if (row->flags & PARAM_BANDS && !follow_bands(loader, effect, row, field)) {
            return false;
        }
    }
    return true;
}

static Digest digest_of(const Loader *loader, const MaterialBuilder *material) {
    Digest digest = cache_key("material", &material->vertex_colors, sizeof(bool));
    const Shader *shader = shader_of(material->type);
    if (shader)
        digest_add(&digest, &shader->digest, sizeof(Digest));
    else
        digest_add_text(&digest, material->type->name);
    for (int i = 0; i < MAX_BUFFERS; i++) {
        if (material->buffers[i]) {
            const Digest buffer = digest_of(loader, material->buffers[i]);
            DIGEST_ADD_NUMBERS(&digest, i);
            digest_add(&digest, &buffer, sizeof buffer);
        }
    }
    builder_digest(loader, &digest, &material->type->params, material->builder);
    return digest;
}

static const MaterialBuilder *find_equal(Loader *loader, const Effect *effect, const PartUse *use) {
    const MaterialBuilder *buffers[MAX_BUFFERS] = {0};
    for (int i = 0; i < MAX_BUFFERS; i++) {
        const Effect *buffer = effect->buffers[i] ? effect_buffer(loader, effect, i) : NULL;
        if (effect->buffers[i] &&
            !(buffer && (buffers[i] = find_equal(loader, buffer, &(PartUse){0}))))
            return NULL;
    }
    // Most materials turn out to exist already, so each is first made in its type's spare builder.
    const EffectType *type = effect->type;
    bool is_new;
    Builder *spare =
        loader_cached(loader, cache_address_key("spare", type), sizeof *spare, &is_new);
    if (!spare || (is_new && !builder_allocate(loader, &type->params, spare)))
        return NULL;
    MaterialBuilder wanted = {type, *spare, .index = (int)loader->materials.count};
    memcpy(wanted.buffers, buffers, sizeof buffers);
    if (!complete(loader, effect, use, &wanted) ||
        !builder_add_rates(loader, &type->params, effect->place, wanted.builder))
        return NULL;
    MaterialBuilder *material =
        loader_cached(loader, digest_of(loader, &wanted), sizeof *material, &is_new);
    if (!material || !is_new)
        return material;
    *material = wanted;
    const bool ok = builder_clone(loader, &type->params, *spare, &material->builder) &&
                    loader_append(loader, &loader->materials, material);
    return ok ? material : NULL;
}

int material_for(Loader *loader, const Effect *effect, const PartUse *use) {
    const bool is_model = use->asset && use->asset->file;
    const uintptr_t identity[] = {(uintptr_t)effect,
                                  is_model ? (uintptr_t)&use->asset->parts[use->part] : 0,
                                  use->blend, use->cull, use->sets_blend};
    bool is_new;
    const MaterialBuilder **known =
        loader_cached(loader, cache_key("use", identity, sizeof identity),
                      sizeof(const MaterialBuilder *), &is_new);
    if (known && is_new)
        *known = find_equal(loader, effect, use);
    return known && *known ? (*known)->index : -1;
}

static bool finish(Loader *loader, MaterialBuilder *builder, Material *material) {
    const ParamTable *table = &builder->type->params;
    void *settings = loader_lasting(loader, 1, table->struct_size);
    if (!settings)
        return false;
    builder->digest = digest_of(loader, builder);
    memcpy(settings, builder->builder.fields, table->struct_size);
    builder_decode_colors(loader, table, settings);
    *material = (Material){builder->type, settings, .vertex_colors = builder->vertex_colors};
    for (int i = 0; i < MAX_BUFFERS; i++)
        if (builder->buffers[i])
            material->buffers[i] = &loader->scene->materials[builder->buffers[i]->index];
    shader_set_mark_drawn(&loader->store->shaders, builder->type);
    return builder_animate(loader, builder->builder, table->struct_size, builder->type->period,
                           settings, &material->animation);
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
