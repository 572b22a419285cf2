#include "core/loader/read_numbers.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/loader/edit.h"
#include "core/loader/overrides.h"
#include "core/loader/read_plain.h"
#include "core/loader/table.h"
#include "core/params/spelling.h"

static bool parse_color_text(const char *text, const Param *param, Components *components) {
    if (param_find_word(param->choices, text) >= 0 && strcasecmp(text, "transparent") == 0) {
        *components = (Components){0};
        return true;
    }
    const size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || text[1 + digits])
        return false;
    for (size_t i = 0; i < digits / 2; i++)
        components->at[i] = strtol((char[]){text[1 + 2 * i], text[2 + 2 * i], 0}, NULL, 16) / 255.0;
    return true;
}

// Whether the value has the row's shape. `alpha` is for a colour that gives none.
static bool parse_components(const cJSON *json, const Param *param, double alpha,
                             Components *components) {
    const int count = param_components(param);
    const bool is_color = param->kind == PARAM_COLOR;
    *components = (Components){.at[3] = is_color ? alpha : 0};
    if (cJSON_IsString(json))
        return is_color && parse_color_text(json->valuestring, param, components);
    if (cJSON_IsNumber(json)) {
        for (int i = 0; i < count; i++)
            components->at[i] = json->valuedouble;
        return count == 1 || param->flags & PARAM_UNIFORM;
    }
    if (!cJSON_IsArray(json) || count == 1)
        return false;
    int given = 0;
    for (const cJSON *item = json->child; item; item = item->next) {
        if (given == count || !cJSON_IsNumber(item))
            return false;
        components->at[given++] = item->valuedouble;
    }
    return given >= count - is_color;
}

static bool read_components(Loader *loader, const Node *node, const Param *param,
                            Components *components) {
    return (parse_components(node->json, param, 1, components) &&
            components_are_allowed(*components, param)) ||
           value_reject(loader, node, param);
}

// The items of a list that has from two to `max_count`. The JSON of those that it lacks is NULL.
static bool read_tuple(Loader *loader, const Node *node, const char *form, int max_count,
                       Node items[]) {
    const cJSON *item = cJSON_IsArray(node->json) ? node->json->child : NULL;
    for (int i = 0; i < max_count; i++, item = item ? item->next : NULL)
        items[i] = (Node){item, node, i};
    if (items[1].json && !item)
        return true;
    node_reject(loader, node, form, NULL);
    return false;
}

// `before` is NULL if there is no valid key to compare with.
static bool read_keyframe(Loader *loader, const Node *node, const Animated *animated,
                          const Keyframe *before, Keyframe *key) {
    static const Param ease = {
        .kind = PARAM_CHOICE, .choices = ease_names, .flags = PARAM_REQUIRED};
    Node items[3];
    key->ease = animated->track.ease;
    if (!read_tuple(loader, node, "[time, value] or [time, value, ease]", 3, items) ||
        (items[2].json &&
         !read_plain(loader, &items[2], &ease, (Builder){.fields = (char *)&key->ease})))
        return false;
    if (!cJSON_IsNumber(items[0].json))
        return node_reject(loader, &items[0], "a time in seconds", NULL);
    key->time = items[0].json->valuedouble;
    if (!read_components(loader, &items[1], animated->param, &key->value))
        return false;
    if (before && key->time - before->time < MIN_KEY_GAP)
        return node_fail(loader, node, "times must rise, but %.10g follows %.10g", key->time,
                         before->time);
    if (before && before->ease != EASE_STEP &&
        components_pass_zero(before->value, key->value, animated->param))
        return node_fail(loader, node, "on the way to this key, the direction passes through zero");
    return true;
}

static bool read_keyframes(Loader *loader, const Node *node, Animated *animated) {
    Track *track = &animated->track;
    const Node list = node_member(node, "keys");
    if (!cJSON_IsArray(list.json) || !list.json->child)
        return node_reject(loader, &list, "a list of at least one [time, value]", NULL);
    track->key_count = cJSON_GetArraySize(list.json);
    track->keys = loader_lasting(loader, track->key_count, sizeof(Keyframe));
    if (!track->keys)
        return false;
    track->repeat &= track->key_count > 1;
    track->gain = (Components){{1, 1, 1, 1}};
    bool ok = true;
    const Keyframe *before = NULL;
    NODE_FOR_EACH (item, &list) {
        if (loader->stopped)
            return false;
        Keyframe *key = &track->keys[item.index];
        before = read_keyframe(loader, &item, animated, before, key) ? key : NULL;
        ok &= before != NULL;
    }
    return ok;
}

static bool read_linear(Loader *loader, const Node *node, Components otherwise,
                        Animated *animated) {
    const Param *param = animated->param;
    const Node from = node_member(node, "from"), per_second = node_member(node, "per_second");
    Track *track = &animated->track;
    track->base = otherwise;
    // The scene may begin later than t = 0, so the range is checked once its times are known.
    bool ok = !from.json || parse_components(from.json, param, 1, &track->base) ||
              value_reject(loader, &from, param);
    if (!parse_components(per_second.json, param, 0, &track->gain)) {
        const Param shape = {.kind = param->kind, .flags = param->flags & PARAM_UNIFORM};
        ok = node_reject(loader, &per_second, param_describe(&shape).text, NULL);
    }
    return ok;
}

static bool read_level(Loader *loader, const Node *node, Animated *animated) {
    const Param *param = animated->param;
    const Node range = node_member(node, "range");
    Components ends[2] = {{.at[3] = param->kind == PARAM_COLOR}};
    for (int i = 0; i < param_components(param); i++)
        ends[1].at[i] = 1;
    Node pair[2];
    if (range.json && !(read_tuple(loader, &range, "[quiet, loud]", 2, pair) &&
                        read_components(loader, &pair[0], param, &ends[0]) &&
                        read_components(loader, &pair[1], param, &ends[1])))
        return false;
    if (!components_are_allowed(ends[0], param) || !components_are_allowed(ends[1], param) ||
        components_pass_zero(ends[0], ends[1], param))
        return node_fail(loader, node, "needs a \"range\" in which it is always %s",
                         param_describe(param).text);
    if (!loader->has_audio)
        return node_fail(loader, node, "follows the audio, but the scene has no \"audio\"");
    Track *track = &animated->track;
    track->soundtrack = &loader->store->soundtrack;
    track->base = ends[0];
    for (int i = 0; i < MAX_COMPONENTS; i++)
        track->gain.at[i] = ends[1].at[i] - ends[0].at[i];
    return true;
}

// Chooses the form of animation whose required key is present. Without one, it takes the form that
// has a key spelt like one of these, so that the error can suggest it.
static bool choose_form(Loader *loader, const Node *node, const Param *param, TrackKind *kind) {
    for (*kind = 0; (int)*kind < TRACK_FORMS; ++*kind)
        if (node_member(node, track_keys[*kind].rows->name).json)
            return true;
    NODE_FOR_EACH (member, node) {
        for (*kind = 0; (int)*kind < TRACK_FORMS; ++*kind) {
            Spelling spelling = {.word = member.json->string};
            for (size_t i = 0; i < track_keys[*kind].count; i++)
                spelling_offer(&spelling, track_keys[*kind].rows[i].name);
            if (spelling.nearest)
                return true;
        }
    }
    Phrase allowed = value_describe(param);
    phrase_add(&allowed, ", or an object with \"keys\", \"per_second\" or \"audio\"");
    node_reject(loader, node, allowed.text, NULL);
    return false;
}

static bool read_track(Loader *loader, const Node *node, const Param *param, Builder field) {
    static const char *const owners[] = {"an animation by \"per_second\"",
                                         "an animation by \"keys\"", "an animation by \"audio\""};
    if (param->flags & PARAM_FIXED)
        return node_fail(loader, node, "cannot be animated; expected %s",
                         param_describe(param).text);
    TrackKind kind;
    Builder builder;
    if (!choose_form(loader, node, param, &kind) ||
        !builder_allocate(loader, &track_keys[kind], &builder) ||
        !table_reset(loader, &track_keys[kind], read_plain, builder) ||
        !table_read(loader, node, &track_keys[kind], owners[kind], NULL, read_plain, builder))
        return false;
    const TrackKeys *keys = (const TrackKeys *)builder.fields;
    Animated *animated = loader_scratch(loader, 1, sizeof *animated);
    const char *place = node_keep_place(loader, node);
    if (!animated || !place)
        return false;
    *animated = (Animated){
        {kind, .ease = keys->ease, .repeat = keys->repeat, .band = int_max(keys->audio - 1, 0)},
        param,
        node->json,
        node_origin(loader, node),
        place,
        param->flags & PARAM_ANGLE ? 360 : 0};
    if (kind == TRACK_KEYS ? !read_keyframes(loader, node, animated)
        : kind == TRACK_AUDIO
            ? !read_level(loader, node, animated)
            : !read_linear(loader, node, components_of_field(param, field.fields), animated))
        return false;
    Track *track = &animated->track;
    track_prepare(track);
    components_to_field(track->keys ? track->keys->value : track->base, param, field.fields);
    field.info->animated = animated;
    return true;
}

static bool patch_components(Loader *loader, const Node *patch, const Param *param, Builder field) {
    Components components = components_of_field(param, field.fields);
    NODE_FOR_EACH (change, patch) {
        if (change.json == patch_base(loader, patch->json))
            continue;
        const int component = component_named(change.json->string);
        if (component < 0 || component >= param_components(param) || param_components(param) == 1)
            return node_fail(loader, &change, "there is no such component in %s",
                             param_describe(param).text);
        if (!cJSON_IsNumber(change.json))
            return node_reject(loader, &change, "a number", NULL);
        components.at[component] = change.json->valuedouble;
    }
    if (!components_are_allowed(components, param))
        return node_fail(loader, patch, "expected %s, found %s", value_describe(param).text,
                         components_describe(components, param).text);
    components_to_field(components, param, field.fields);
    return true;
}

static bool read_patch(Loader *loader, const Node *patch, const Param *param, Builder field) {
    const Node base = {patch_base(loader, patch->json), patch, 0};
    if (param->form && names_object(base.json))
        return node_fail(loader, patch, "this names an object, and has no components to change");
    if (base.json && !read_numbers(loader, &base, param, field))
        return false;
    if (field.info->animated) {
        Node merged = *patch;
        merged.json =
            patch_apply(loader, patch, field.info->animated->json, field.info->animated->origin);
        return merged.json && read_track(loader, &merged, param, field);
    }
    NODE_FOR_EACH (change, patch)
        if (component_named(change.json->string) >= 0)
            return patch_components(loader, patch, param, field);
    return read_track(loader, patch, param, field);
}

bool names_object(const cJSON *json) {
    return cJSON_IsString(json) || cJSON_GetObjectItemCaseSensitive(json, "object") ||
           cJSON_GetObjectItemCaseSensitive(json, "node");
}

bool read_numbers(Loader *loader, const Node *node, const Param *param, Builder field) {
    if (param->form && names_object(node->json))
        return true;
    field.info->given = true;
    if (is_patch(loader, node->json))
        return read_patch(loader, node, param, field);
    if (cJSON_IsObject(node->json))
        return read_track(loader, node, param, field);
    const bool is_off =
        json_is_none(node->json) && !param->default_json && !(param->flags & PARAM_REQUIRED);
    Components components = {0};
    if (!is_off && !read_components(loader, node, param, &components))
        return false;
    components_to_field(components, param, field.fields);
    field.info->animated = NULL;
    return true;
}
