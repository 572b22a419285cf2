// Makes drafts, and turns them into finished values.
#include "core/loader/builder.h"

#include <string.h>

#include "core/loader/loop.h"
#include "core/loader/read.h"

static size_t slot_count(size_t size) {
    return (size + sizeof(double) - 1) / sizeof(double);
}

static bool allocate(Loader *loader, size_t size, Builder *draft) {
    draft->fields = loader_scratch(loader, 1, size);
    draft->slots = loader_scratch(loader, slot_count(size), sizeof(Slot));
    return draft->fields && draft->slots;
}

void builder_copy(Builder to, Builder from, size_t size) {
    memcpy(to.fields, from.fields, size);
    memcpy(to.slots, from.slots, slot_count(size) * sizeof(Slot));
}

static bool read_defaults(Loader *loader, const ParamTable *table, Builder draft) {
    PARAM_FOR_EACH (row, table) {
        if (!row->fallback)
            continue;
        const Node node = {.json = json_parse_copy(loader, row->fallback, ORIGIN_DEFAULT)};
        if (!node.json || !read_value(loader, &node, row, builder_at(draft, row->offset)))
            return false;
    }
    return true;
}

bool builder_reset(Loader *loader, const ParamTable *table, Builder draft) {
    bool is_new;
    const uintptr_t identity = (uintptr_t)table;
    Builder *defaults = loader_once(loader, seen_key("defaults", &identity, sizeof identity),
                                    sizeof(Builder), &is_new);
    if (!defaults || (is_new && !(allocate(loader, table->struct_size, defaults) &&
                                  read_defaults(loader, table, *defaults))))
        return false;
    if (loader->stopped)
        return false;
    builder_copy(draft, *defaults, table->struct_size);
    return true;
}

bool builder_create(Loader *loader, const ParamTable *table, const Builder *original,
                    Builder *draft) {
    if (!allocate(loader, table->struct_size, draft))
        return false;
    if (!original)
        return builder_reset(loader, table, *draft);
    builder_copy(*draft, *original, table->struct_size);
    return true;
}

static void digest_numbers(Digest *digest, int count, Builder field) {
    const Animated *animated = field.slots->animated;
    if (!animated) {
        digest_add_numbers(digest, (const double *)field.fields, count);
        return;
    }
    digest_add(digest, &animated->track.signal_digest, sizeof(Digest));
    digest_add_numbers(digest, animated->track.base.part, count);
    digest_add_numbers(digest, animated->track.gain.part, count);
}

static void digest_texture(Digest *digest, Builder field) {
    const TextureUse *use = (const TextureUse *)field.fields;
    if (use->texture)
        digest_add(digest, &((const StoredTexture *)use->texture)->digest, sizeof(Digest));
    else
        DIGEST_ADD_NUMBERS(digest, use->word);
    digest_numbers(digest, 2, builder_at(field, offsetof(TextureUse, tiling)));
    digest_numbers(digest, 2, builder_at(field, offsetof(TextureUse, offset)));
}

void builder_digest(Digest *digest, const ParamTable *table, Builder draft) {
    PARAM_FOR_EACH (row, table) {
        const Builder field = builder_at(draft, row->offset);
        if (param_parts(row) > 0) {
            digest_numbers(digest, param_parts(row), field);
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
        } else if (row->kind == PARAM_SECTION) {
            builder_digest(digest, row->section, field);
        }
    }
}

static bool needs_decoding(const Loader *loader, const Param *param) {
    return param->kind == PARAM_COLOR && !(param->flags & PARAM_DATA) &&
           loader->scene->color_space == COLOR_SPACE_LINEAR;
}

void builder_decode_colors(const Loader *loader, const ParamTable *table, void *fields) {
    PARAM_FOR_EACH (row, table) {
        void *field = (char *)fields + row->offset;
        if (needs_decoding(loader, row))
            *(Color *)field = color_decoded(*(Color *)field);
        else if (row->kind == PARAM_SECTION)
            builder_decode_colors(loader, row->section, field);
    }
}

// Keys and audio ranges were checked as they were read. A line is in range if both its ends are.
static bool check_line(Loader *loader, const Animated *animated) {
    const Scene *scene = loader->scene;
    const double times[] = {scene->start_time,
                            scene_frame_time(scene, scene->first_frame + scene->frame_count - 1)};
    Parts ends[2];
    for (int i = 0; i < 2; i++) {
        ends[i] = track_value(&animated->track, times[i]);
        if (!parts_are_allowed(ends[i], animated->param))
            return loader_fail(loader, animated->place,
                               "per_second takes it to %s at t = %.10g, but it must be %s",
                               parts_describe(ends[i], animated->param).text, times[i],
                               value_describe(animated->param).text);
    }
    return !parts_pass_zero(ends[0], ends[1], animated->param) ||
           loader_fail(loader, animated->place, "per_second takes this direction through zero");
}

bool builder_animate(Loader *loader, Builder draft, size_t size, const EffectType *effect,
                     void *fields, const Animation **result) {
    const Scene *scene = loader->scene;
    const Slot *end = draft.slots + slot_count(size);
    size_t count = 0;
    for (const Slot *slot = draft.slots; slot < end; slot++)
        count += slot->animated != NULL;
    *result = NULL;
    if (count == 0)
        return true;
    Animation *animation = loader_lasting(loader, 1, sizeof(Animation) + count * sizeof(Binding));
    if (!animation)
        return false;
    for (const Slot *slot = draft.slots; slot < end; slot++)
        if (slot->animated)
            animation->bindings[animation->count++] =
                (Binding){slot->animated->param, (slot - draft.slots) * sizeof(double),
                          needs_decoding(loader, slot->animated->param), slot->animated->track};
    animation_apply(animation, scene->start_time, fields);

    bool ok = true;
    for (int i = 0; i < animation->count && scene->frame_count > 0; i++) {
        Binding *binding = &animation->bindings[i];
        const Animated *animated = builder_at(draft, binding->offset).slots->animated;
        ok &= (binding->track.kind != TRACK_LINE || check_line(loader, animated)) &&
              (scene->loop != LOOP_EXACT ||
               loop_close(loader, animated, effect, fields, &binding->track));
    }
    animation_apply(animation, scene->start_time, fields);
    *result = animation;
    return ok;
}
