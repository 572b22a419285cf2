#include "core/loader/model_values.h"

static const ModelMaterial *material_of(const PartUse *use) {
    const StoredModel *file = use->asset ? use->asset->file : NULL;
    return file ? &file->model.materials.items[use->asset->parts[use->part].material] : NULL;
}

// The field of the row that takes that value from a model. It is all zeros if there is none.
static Builder find_field(const ParamTable *table, Builder builder, ModelValue value,
                          ParamKind kind) {
    for (ParamWalk walk = param_walk(table); param_next_leaf(&walk);)
        if (walk.row->flags & PARAM_MODEL && walk.row->from_model == value &&
            walk.row->kind == kind)
            return builder_at(builder, walk.offset);
    return (Builder){0};
}

static bool is_given(const ParamTable *table, Builder builder, ModelValue value, ParamKind kind) {
    const Builder field = find_field(table, builder, value, kind);
    return field.info && field.info->given;
}

// A scene that gives its own picture file keeps the model's other maps, if they were found. One
// that gives a plain colour or a pattern reads none of them.
static bool map_is_dropped(const PartUse *use, const ParamTable *table, Builder builder,
                           MapKind kind) {
    const int image = material_of(use)->maps[kind].image;
    const FieldInfo *base = find_field(table, builder, FROM_BASE_COLOR, PARAM_TEXTURE).info;
    return image != MODEL_NONE && base && base->given &&
           (base->texture->kind != TEXTURE_FILE ||
            use->asset->file->model.images.items[image].trouble);
}

static double number_of(const PartUse *use, ModelValue value) {
    const ModelMaterial *own = material_of(use);
    switch (value) {
    case FROM_ALPHA_CUTOFF:
        return own->alpha_mode == MATERIAL_MASK && !use->sets_blend ? own->alpha_cutoff : 0;
    case FROM_METALLIC:
        return own->metallic;
    case FROM_ROUGHNESS:
        return own->roughness;
    case FROM_NORMAL:
        return own->normal_scale;
    default:
        return own->occlusion_strength;
    }
}

// A value that differs from the default counts as given, so that it enters the fingerprint.
static void set_field(Builder field, const void *value, size_t size) {
    field.info->given = memcmp(field.fields, value, size) != 0;
    memcpy(field.fields, value, size);
}

bool model_values_apply(Loader *loader, const PartUse *use, const ParamTable *table,
                        Builder builder, bool *takes_color) {
    const ModelMaterial *own = material_of(use);
    *takes_color = false;
    for (ParamWalk walk = param_walk(table); own && param_next_leaf(&walk);) {
        const Param *row = walk.row;
        const Builder field = builder_at(builder, walk.offset);
        if (!(row->flags & PARAM_MODEL) || field.info->given)
            continue;
        if (row->kind == PARAM_COLOR && row->from_model == FROM_BASE_COLOR) {
            set_field(field, &own->base_color, sizeof(Color));
            *takes_color = true;
        } else if (row->kind == PARAM_COLOR && !map_is_dropped(use, table, builder, MAP_EMISSION)) {
            set_field(field, &own->emission, sizeof(Color));
        } else if (row->kind == PARAM_NUMBER) {
            set_field(field, &(double){number_of(use, row->from_model)}, sizeof(double));
        } else if (row->kind == PARAM_BOOL) {
            *(bool *)field.fields = row->from_model == FROM_LIT
                                        ? !own->unlit
                                        : own->double_sided && use->cull != CULL_BACK;
        }
    }
    // A material that was not found matters only if the scene says nothing in its place.
    return !*takes_color || !own->missing ||
           is_given(table, builder, FROM_BASE_COLOR, PARAM_TEXTURE) ||
           library_add_missing(loader, own);
}

bool model_texture_for(const PartUse *use, const ParamTable *table, Builder builder,
                       const Param *row, ModelTexture *texture) {
    static const MapKind kinds[] = {[FROM_BASE_COLOR] = MAP_BASE_COLOR,
                                    [FROM_EMISSION] = MAP_EMISSION,
                                    [FROM_METALLIC] = MAP_METALLIC_ROUGHNESS,
                                    [FROM_ROUGHNESS] = MAP_METALLIC_ROUGHNESS,
                                    [FROM_NORMAL] = MAP_NORMAL,
                                    [FROM_OCCLUSION] = MAP_OCCLUSION};
    const ModelMaterial *own = material_of(use);
    if (!own || !(row->flags & PARAM_MODEL))
        return false;
    const MapKind kind = kinds[row->from_model];
    const MaterialMap *map = &own->maps[kind];
    const TextureWrap *wrap = use->asset->parts[use->part].wrap[kind];
    *texture = (ModelTexture){use->asset->file,
                              map->image,
                              map->filter,
                              {map->uv_set, map->transform, {wrap[0], wrap[1]}}};
    return map->image != MODEL_NONE && !map_is_dropped(use, table, builder, kind);
}

bool shows_alpha(const PartUse *use, const ParamTable *table, Builder builder) {
    const Builder cutoff = find_field(table, builder, FROM_ALPHA_CUTOFF, PARAM_NUMBER);
    return use->blend != BLEND_OPAQUE ||
           (cutoff.info && (cutoff.info->animated || *(const double *)cutoff.fields > 0));
}
