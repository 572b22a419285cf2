#include "core/loader/bindings.h"

#include "core/loader/read_plain.h"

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

bool builder_add_track(Loader *loader, const char *place, const Param *row, Track track,
                       Builder field) {
    Animated *animated = loader_scratch(loader, 1, sizeof *animated);
    const char *field_place = loader_format(loader, &loader->scratch, "%s: %s", place, row->name);
    if (!animated || !field_place)
        return false;
    track_prepare(&track);
    *animated = (Animated){track, row, .place = field_place};
    field.info->animated = animated;
    return true;
}

bool builder_add_rates(Loader *loader, const ParamTable *table, const char *place,
                       Builder builder) {
    for (ParamWalk walk = param_walk(table); param_next_leaf(&walk);) {
        const Param *row = walk.row;
        const Builder field = builder_at(builder, walk.offset);
        if (!(row->flags & PARAM_RATE) || field.info->animated)
            continue;
        const Track steady = {TRACK_LINEAR, .base = components_of_field(row, field.fields)};
        bool is_zero = true;
        for (int i = 0; i < MAX_COMPONENTS; i++)
            is_zero &= steady.base.at[i] == 0;
        if (!is_zero && !builder_add_track(loader, place, row, steady, field))
            return false;
    }
    return true;
}

// Keys and audio ranges were checked as they were read. A linear track is in range if both its ends
// are.
static bool check_linear(Loader *loader, const Animated *animated) {
    const Scene *scene = loader->scene;
    const double times[] = {scene->start_time,
                            scene_frame_time(scene, scene->first_frame + scene->frame_count - 1)};
    Components ends[2];
    for (int i = 0; i < 2; i++) {
        ends[i] = track_value(&animated->track, times[i]);
        for (int c = 0; animated->param->flags & PARAM_WHOLE && c < MAX_COMPONENTS; c++)
            ends[i].at[c] = floor(ends[i].at[c]);
        if (!components_are_allowed(ends[i], animated->param))
            return loader_fail(loader, animated->place,
                               "per_second takes it to %s at t = %.10g, but it must be %s",
                               components_describe(ends[i], animated->param).text, times[i],
                               value_describe(animated->param).text);
    }
    return !components_pass_zero(ends[0], ends[1], animated->param) ||
           loader_fail(loader, animated->place, "per_second takes this direction through zero");
}

bool builder_animate(Loader *loader, Builder builder, size_t size, RatePeriod *period, void *fields,
                     const Animation **result) {
    const Scene *scene = loader->scene;
    const FieldInfo *end = builder.info + field_info_count(size);
    size_t count = 0;
    for (const FieldInfo *info = builder.info; info < end; info++)
        count += info->animated != NULL;
    *result = NULL;
    if (count == 0)
        return true;
    Animation *animation = loader_lasting(loader, 1, sizeof(Animation) + count * sizeof(Binding));
    if (!animation)
        return false;
    for (const FieldInfo *info = builder.info; info < end; info++)
        if (info->animated)
            animation->bindings[animation->count++] =
                (Binding){info->animated->param, (info - builder.info) * sizeof(double),
                          needs_decoding(loader, info->animated->param), info->animated->track};
    animation_apply(animation, scene->start_time, fields);

    bool ok = true;
    for (int i = 0; i < animation->count && scene->frame_count > 0; i++) {
        Binding *binding = &animation->bindings[i];
        const Animated *animated = builder_at(builder, binding->offset).info->animated;
        ok &= (binding->track.kind != TRACK_LINEAR || check_linear(loader, animated)) &&
              (scene->loop != LOOP_EXACT ||
               loop_close(loader, animated, period, fields, &binding->track));
    }
    animation_apply(animation, scene->start_time, fields);
    *result = animation;
    return ok;
}
