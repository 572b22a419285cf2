#include "core/loader/read_texture.h"

#include <string.h>

#include "core/loader/read_numbers.h"
#include "core/loader/read_plain.h"
#include "core/loader/table.h"
#include "core/texture/patterns.h"

static bool reject_texture(Loader *loader, const Node *node, const Param *param) {
    Phrase allowed = {"a picture file, a colour, an object with \"file\" or \"pattern\""};
    const char *const *lists[] = {param->choices, plain_texture_names};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const char *const *word = lists[i]; word && *word; word++)
            phrase_add(&allowed, ", \"%s\"", *word);
    phrase_add(&allowed, " or a pattern's name");
    return node_reject(loader, node, allowed.text, pattern_names);
}

static bool is_animation(const Node *node) {
    for (int kind = 0; kind < TRACK_FORMS; kind++)
        if (node_member(node, track_keys[kind].rows->name).json)
            return true;
    return false;
}

static bool read_color(Loader *loader, const Node *node, TextureChoice *choice) {
    const Builder field = builder_at(choice->builder, texture_color.offset);
    Color *color = (Color *)field.fields;
    *color = (Color){1, 1, 1, 1}; // where per_second starts
    if (!read_numbers(loader, node, &texture_color, field))
        return false;
    choice->kind = TEXTURE_PLAIN;
    choice->plain = field.info->animated ? (Color){1, 1, 1, 1} : *color;
    return true;
}

static bool read_shorthand(Loader *loader, const Node *node, const Param *param,
                           TextureChoice *choice, TextureKeys *keys) {
    if (param->flags & PARAM_CUBE && is_animation(node))
        return node_fail(loader, node, "a cube map cannot be animated");
    if (cJSON_IsArray(node->json) || is_animation(node))
        return read_color(loader, node, choice);
    const char *name = cJSON_IsNull(node->json) ? "none" : cJSON_GetStringValue(node->json);
    if (!name)
        return reject_texture(loader, node, param);
    if (strpbrk(name, "./")) {
        choice->kind = TEXTURE_FILE;
        keys->file = node_path(loader, node);
        return keys->file != NULL;
    }
    if (name[0] == '#')
        return read_color(loader, node, choice);
    const int word = param_find_word(param->choices, name);
    const int shade = param_find_word(plain_texture_names, name);
    choice->plain = (Color){shade / 2.0, shade / 2.0, shade / 2.0, 1};
    keys->pattern = param_find_word(pattern_names, name);
    keys->use.word = int_max(word, 0);
    choice->kind = word >= 0            ? TEXTURE_WORD
                   : shade >= 0         ? TEXTURE_PLAIN
                   : keys->pattern >= 0 ? TEXTURE_PATTERN
                                        : TEXTURE_NONE;
    return choice->kind != TEXTURE_NONE || (json_is_none(node->json) && !param->default_json) ||
           reject_texture(loader, node, param);
}

static bool read_key(Loader *loader, const Node *node, const Param *param, Builder field) {
    return (param_components(param) > 0 ? read_numbers : read_plain)(loader, node, param, field);
}

// The keys that say what a texture shows.
static const struct {
    const char *key;
    int kind;
    unsigned needed_flag;
    const char *user; // what has that flag
} picture_keys[] = {{"file", .kind = TEXTURE_FILE},
                    {"pattern", .kind = TEXTURE_PATTERN},
                    {"faces", TEXTURE_FACES, PARAM_CUBE, "a shader's cube map"},
                    {"buffer", TEXTURE_BUFFER, PARAM_CHANNEL, "a shader's sampler2D"}};

static bool names_picture(const Node *node) {
    for (size_t i = 0; i < COUNT_OF(picture_keys); i++)
        if (node_has(node, picture_keys[i].key))
            return true;
    return false;
}

static bool choose_kind(Loader *loader, const Node *node, const Param *param,
                        TextureChoice *choice) {
    const char *chosen = NULL;
    for (size_t i = 0; i < COUNT_OF(picture_keys); i++) {
        const char *key = picture_keys[i].key;
        if (!node_has(node, key))
            continue;
        if (chosen)
            return node_fail(loader, node, "give \"%s\" or \"%s\", not both", chosen, key);
        if (picture_keys[i].needed_flag & ~param->flags)
            return node_fail(loader, node, "only %s has \"%s\"", picture_keys[i].user, key);
        chosen = key;
        choice->kind = picture_keys[i].kind;
    }
    return (choice->kind != TEXTURE_NONE && choice->kind != TEXTURE_WORD) ||
           node_fail(loader, node, "a texture needs \"file\" or \"pattern\" here");
}

static bool read_faces(Loader *loader, const Node *faces, TextureChoice *choice) {
    if (!cJSON_IsArray(faces->json) || cJSON_GetArraySize(faces->json) != CUBE_FACES)
        return node_reject(loader, faces, "a list of six files, for +x, -x, +y, -y, +z and -z",
                           NULL);
    NODE_FOR_EACH (face, faces)
        if (!(choice->faces[face.index] = node_path(loader, &face)))
            return false;
    return true;
}

static void settle_buffer(const TextureChoice *choice, TextureKeys *keys) {
    keys->use.word = CHANNEL_BUFFER_A + keys->buffer;
    keys->wrap = choice->sets_wrap ? keys->wrap : WRAP_CLAMP;
    keys->filter = choice->sets_filter ? keys->filter : FILTER_BILINEAR;
}

static bool read_object(Loader *loader, const Node *node, const Param *param, TextureChoice *choice,
                        Builder builder) {
    TextureKeys *keys = (TextureKeys *)builder.fields;
    const Node faces = node_member(node, "faces");
    if (!table_read(loader, node, &texture_keys, "a texture", NULL, read_key, builder) ||
        !choose_kind(loader, node, param, choice) ||
        (node_has(node, "faces") && !read_faces(loader, &faces, choice)))
        return false;
    choice->sets_wrap |= node_has(node, "wrap");
    choice->sets_filter |= node_has(node, "filter");
    choice->sets_srgb |= node_has(node, "srgb");
    keys->use.word = 0;
    if (choice->kind != TEXTURE_PLAIN)
        builder_at(builder, texture_color.offset).info->animated = NULL;
    if (choice->kind == TEXTURE_BUFFER)
        settle_buffer(choice, keys);
    if (choice->kind == TEXTURE_BUFFER && (keys->flip || keys->srgb))
        return node_fail(loader, node, "a buffer has no \"%s\"", keys->flip ? "flip" : "srgb");
    if (node_has(node, "seed") && choice->kind != TEXTURE_PATTERN)
        return node_fail(loader, node, "only a pattern has a \"seed\"");
    return true;
}

// Naming a picture starts afresh. Anything else, and any patch, adjusts the choice so far.
bool read_texture(Loader *loader, const Node *node, const Param *param, Builder field) {
    const Node base = {patch_base(loader, node->json), node, 0};
    if (base.json && !read_texture(loader, &base, param, field))
        return false;
    const bool is_object = cJSON_IsObject(node->json) && !is_animation(node);
    const bool is_new_picture = !is_object || names_picture(node);
    const TextureChoice *before =
        is_new_picture && !is_patch(loader, node->json) ? NULL : field.info->texture;

    TextureChoice *choice = loader_scratch(loader, 1, sizeof *choice);
    Builder builder;
    if (!choice || !builder_allocate(loader, &texture_keys, &builder) ||
        !table_reset(loader, &texture_keys, read_key, builder))
        return false;
    if (before) {
        *choice = *before;
        builder_copy(builder, before->builder, texture_keys.struct_size);
    }
    choice->builder = builder;
    if (is_object ? !read_object(loader, node, param, choice, builder)
                  : !read_shorthand(loader, node, param, choice, (TextureKeys *)builder.fields))
        return false;
    if (is_new_picture && !(choice->place = node_keep_place(loader, node)))
        return false;

    const bool given = is_new_picture || field.info->given;
    builder_copy(field, builder, sizeof(TextureUse));
    *field.info = (FieldInfo){.texture = choice, .given = given};
    return true;
}
