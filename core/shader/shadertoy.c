#include "core/shader/shadertoy.h"

#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "core/os/file.h"
#include "core/os/resolve_path.h"
#include "core/params/param.h"
#include "core/texture/cube_map.h"

typedef struct {
    Shadertoy *toy;
    const char *path;
    const cJSON *buffer_passes[MAX_BUFFERS];
    Arena *arena;
    Error *error;
} Reader;

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

static const char *text_of(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(member(object, key));
    return text ? text : "";
}

// The API and the export name some keys differently.
static const char *either_text(const cJSON *object, const char *key, const char *other_key) {
    return text_of(object, member(object, key) ? key : other_key);
}

static bool is_on(const cJSON *sampler, const char *key) {
    return cJSON_IsTrue(member(sampler, key)) || strcmp(text_of(sampler, key), "true") == 0;
}

const cJSON *shadertoy_find(const cJSON *json) {
    if (cJSON_IsArray(json) && cJSON_GetArraySize(json) == 1)
        json = json->child;
    if (member(json, "Shader"))
        json = member(json, "Shader");
    return member(json, "renderpass") ? json : NULL;
}

// ---- Inputs

static bool add_sampling(cJSON *channel, const cJSON *sampler) {
    const char *filter = text_of(sampler, "filter");
    return cJSON_AddStringToObject(channel, "filter",
                                   strcmp(filter, "mipmap") == 0    ? "trilinear"
                                   : strcmp(filter, "nearest") == 0 ? "nearest"
                                                                    : "bilinear") &&
           cJSON_AddStringToObject(channel, "wrap",
                                   strcmp(text_of(sampler, "wrap"), "repeat") == 0 ? "repeat"
                                                                                   : "clamp");
}

static bool add_zeros(cJSON *channels, const char *name) {
    return cJSON_AddStringToObject(channels, name, "#00000000") != NULL;
}

// A buffer that has no pass holds zeros.
static bool add_buffer(const Reader *reader, const cJSON *input, cJSON *channels,
                       const char *name) {
    for (int i = 0; i < MAX_BUFFERS; i++) {
        const cJSON *output = cJSON_GetArrayItem(member(reader->buffer_passes[i], "outputs"), 0);
        if (cJSON_Compare(member(input, "id"), member(output, "id"), true)) {
            cJSON *channel = cJSON_AddObjectToObject(channels, name);
            return cJSON_AddStringToObject(channel, "buffer", (char[]){(char)('A' + i), 0}) &&
                   add_sampling(channel, member(input, "sampler"));
        }
    }
    return add_zeros(channels, name);
}

// Gives the path from the JSON's folder, which it cannot leave, or NULL.
static bool find_file(const Reader *reader, const char *written, const char **found) {
    const char *name = strstr(written, "..") ? path_file_name(written) : written;
    name += strspn(name, "/\\");
    if (!resolve_path(reader->arena, reader->path, name, found, reader->error))
        return false;
    if (*found)
        *found += path_file_name(reader->path) - reader->path;
    return true;
}

// The site calls the faces NAME.jpg, then NAME_1.jpg to NAME_5.jpg. One file alone is a panorama.
static bool add_faces(const Reader *reader, const char *first, cJSON *channel, bool *has_faces) {
    const char *dot = strrchr(path_file_name(first), '.'), *files[CUBE_FACES] = {first};
    *has_faces = dot != NULL;
    for (int i = 1; i < CUBE_FACES && *has_faces; i++) {
        const char *name = arena_format(reader->arena, reader->error, "%.*s_%d%s",
                                        (int)(dot - first), first, i, dot);
        if (!name || !find_file(reader, name, &files[i]))
            return false;
        *has_faces = files[i] != NULL;
    }
    return !*has_faces ||
           cJSON_AddItemToObjectCS(channel, "faces", cJSON_CreateStringArray(files, CUBE_FACES));
}

// With vflip, which is the site's default but for cube maps, a picture stands as in any texture.
static bool add_picture(const Reader *reader, const cJSON *input, int index, const char *name,
                        ShadertoyPass *pass) {
    const char *written = either_text(input, "src", "filepath"), *file;
    const cJSON *sampler = member(input, "sampler");
    const bool is_cube = pass->cube_channels >> index & 1;
    if (!find_file(reader, written, &file))
        return false;
    if (!file) {
        pass->missing[index] = written;
        return true;
    }
    cJSON *channel = cJSON_AddObjectToObject(pass->channels, name);
    bool has_faces = false;
    return channel && (!is_cube || add_faces(reader, file, channel, &has_faces)) &&
           (has_faces || cJSON_AddStringToObject(channel, "file", file)) &&
           add_sampling(channel, sampler) &&
           cJSON_AddBoolToObject(channel, "flip", is_on(sampler, "vflip") == is_cube) &&
           cJSON_AddBoolToObject(channel, "srgb", is_on(sampler, "srgb"));
}

static bool read_input(const Reader *reader, const cJSON *input, ShadertoyPass *pass) {
    enum { TEXTURE, CUBEMAP, BUFFER, KEYBOARD, MUSIC, MUSIC_STREAM, MICROPHONE };
    static const char *const types[] = {"texture", "cubemap",     "buffer", "keyboard",
                                        "music",   "musicstream", "mic",    NULL};
    const double number = cJSON_GetNumberValue(member(input, "channel"));
    if (!(number >= 0 && number < SHADERTOY_CHANNELS))
        return fail_input(reader->error,
                          "%s: an input's \"channel\" must be the number 0, 1, 2 or 3",
                          pass->code.name);
    const int index = (int)number;
    const char *name = shadertoy_channel_names[index];
    const char *written_type = either_text(input, "ctype", "type");
    const int type = param_find_word(types, written_type);
    if (type < 0)
        return fail_input(reader->error, "%s: %s is a %.40s input, which sonarfx does not support",
                          pass->code.name, name, *written_type ? written_type : "nameless");
    cJSON_DeleteItemFromObjectCaseSensitive(pass->channels, name);
    pass->cube_channels |= (unsigned)(type == CUBEMAP) << index;
    const bool ok = type <= CUBEMAP  ? add_picture(reader, input, index, name, pass)
                    : type == BUFFER ? add_buffer(reader, input, pass->channels, name)
                    : type == KEYBOARD
                        ? add_zeros(pass->channels, name)
                        : cJSON_AddStringToObject(pass->channels, name, "audio") != NULL;
    return ok || fail_memory(reader->error);
}

static bool read_inputs(const Reader *reader, const cJSON *json, ShadertoyPass *pass) {
    if (!json)
        return true;
    if (!(pass->channels = cJSON_CreateObject()))
        return fail_memory(reader->error);
    const cJSON *input;
    cJSON_ArrayForEach (input, member(json, "inputs"))
        if (!read_input(reader, input, pass))
            return false;
    return true;
}

// ---- Passes

static bool take_code(const Reader *reader, const cJSON *json, const char *title,
                      SourceText *code) {
    const char *text = cJSON_GetStringValue(member(json, "code"));
    if (code->text)
        return fail_input(reader->error, "%s: has two %s passes", reader->path, title);
    if (!text)
        return fail_input(reader->error, "%s: its %s pass has no \"code\"", reader->path, title);
    *code = (SourceText){arena_format(reader->arena, reader->error, "%s (%s)", reader->path, title),
                         reader->path, text, 1};
    return code->name != NULL;
}

// Its name is "Buffer A" or "Buf A". One without such a name takes the first free letter.
static bool read_buffer(Reader *reader, const cJSON *json) {
    const char *space = strrchr(text_of(json, "name"), ' ');
    int index = 0;
    if (space && space[1] >= 'A' && space[1] < 'A' + MAX_BUFFERS && !space[2])
        index = space[1] - 'A';
    else
        while (index + 1 < MAX_BUFFERS && reader->buffer_passes[index])
            index++;
    char title[sizeof "Buffer A"] = "Buffer A";
    title[strlen(title) - 1] = (char)('A' + index);
    reader->buffer_passes[index] = json;
    return take_code(reader, json, title, &reader->toy->buffers[index].code);
}

static bool read_pass(Reader *reader, const cJSON *json, const cJSON **image) {
    const char *type = text_of(json, "type");
    if (strcasecmp(type, "image") == 0) {
        *image = json;
        return take_code(reader, json, "Image", &reader->toy->image.code);
    }
    if (strcasecmp(type, "common") == 0)
        return take_code(reader, json, "Common", &reader->toy->common);
    if (strcasecmp(type, "buffer") == 0)
        return read_buffer(reader, json);
    if (strcasecmp(type, "cubemap") == 0)
        return fail_input(reader->error, "%s: has a Cubemap pass, which sonarfx does not support",
                          reader->path);
    return strcasecmp(type, "sound") == 0 ||
           fail_input(reader->error, "%s: has a pass of the unknown type \"%.40s\"", reader->path,
                      type);
}

bool shadertoy_read(Shadertoy *toy, const cJSON *shader, const char *path, Arena *arena,
                    Error *error) {
    Reader reader = {.toy = toy, .path = path, .arena = arena, .error = error};
    const cJSON *pass, *image = NULL;
    toy->title = cJSON_GetStringValue(member(member(shader, "info"), "name"));
    cJSON_ArrayForEach (pass, member(shader, "renderpass"))
        if (!read_pass(&reader, pass, &image))
            return false;
    if (!image)
        return fail_input(error, "%s: has no Image pass in its \"renderpass\"", path);
    for (int i = 0; i < MAX_BUFFERS; i++)
        if (!read_inputs(&reader, reader.buffer_passes[i], &toy->buffers[i]))
            return false;
    return read_inputs(&reader, image, &toy->image);
}

void shadertoy_free(Shadertoy *toy) {
    cJSON_Delete(toy->image.channels);
    for (int i = 0; i < MAX_BUFFERS; i++)
        cJSON_Delete(toy->buffers[i].channels);
}
