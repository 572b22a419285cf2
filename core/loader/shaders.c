#include "core/loader/shaders.h"

#include <stdlib.h>

#include "core/base/limits.h"
#include "core/loader/read.h"
#include "core/loader/unity_effects.h"
#include "core/os/file.h"
#include "core/shader/shader_file.h"
#include "core/unity/unity_file.h"

// A shader's errors name their own file and line.
static Effect *compile(Loader *loader, const Node *named_at, const ShaderRequest *request) {
    Sources sources = {0};
    const Shader *shader =
        shader_set_add(&loader->store->shaders, request, &sources, &loader->error);
    bool ok = shader || loader_raise(loader, NULL);
    ok &= loader_add_sources(loader, &sources);
    sources_free(&sources);
    Effect *effect = ok ? effect_create(loader, named_at, &shader->type, NULL) : NULL;
    if (effect && !request->common.text)
        effect->common = request->common.path;
    return effect;
}

// ---- Shadertoy's JSON

static Effect *read_pass(Loader *loader, const Node *named_at, const Shadertoy *toy,
                         const ShadertoyPass *pass) {
    const ShaderRequest request = {pass->code, toy->common, toy->title, pass->cube_channels};
    Effect *effect = compile(loader, named_at, &request);
    Origin *origin = effect ? loader_scratch(loader, 1, sizeof *origin) : NULL;
    if (!origin)
        return NULL;
    *origin = (Origin){ORIGIN_EFFECT_FILE, pass->code.path};
    const Node channels = {
        .json = document_adopt(loader, cJSON_Duplicate(pass->channels, true), origin)};
    memcpy(effect->missing, pass->missing, sizeof effect->missing);
    return channels.json && read_members(loader, &channels, &effect->type->params,
                                         effect->type->name, NULL, effect->builder)
               ? effect
               : NULL;
}

static const Effect *read_passes(Loader *loader, const Node *named_at, const Shadertoy *toy) {
    Effect *image = read_pass(loader, named_at, toy, &toy->image);
    for (int i = 0; image && i < MAX_BUFFERS; i++)
        if (toy->buffers[i].code.text &&
            !(image->buffers[i] = read_pass(loader, named_at, toy, &toy->buffers[i])))
            return NULL;
    return image;
}

// The site's own numbers, such as dates, may be larger than a scene's.
static const Effect *read_shadertoy(Loader *loader, const Node *named_at, const char *path) {
    if (!loader_add_input(loader, path))
        return NULL;
    cJSON *json = json_parse_file(path, &(JsonRules){.max_depth = LIMIT_NESTING}, &loader->error);
    if (!json) {
        loader_raise(loader, NULL);
        return NULL;
    }
    if (!document_adopt(loader, json, NULL))
        return NULL;
    Shadertoy toy = {0};
    const Effect *effect = NULL;
    if (shadertoy_read(&toy, shadertoy_find(json), path, &loader->scratch, &loader->error))
        effect = read_passes(loader, named_at, &toy);
    else
        loader_raise(loader, NULL);
    shadertoy_free(&toy);
    return effect;
}

// ---- Any shader's file

static bool check_readable(Loader *loader, const Node *named_at, const char *path) {
    FILE *file = file_open_stream(path, LIMIT_SHADER_BYTES, &loader->error);
    if (file)
        fclose(file);
    return file || loader_raise(loader, node_place(loader, named_at).text);
}

static const Effect *read_file(Loader *loader, const Node *named_at, const char *path,
                               const char *common) {
    if (unity_file_is_effect(path))
        return check_readable(loader, named_at, path) ? unity_effect(loader, named_at, path) : NULL;
    if (!shader_file_is_glsl(path) && common) {
        node_fail(loader, named_at, "Shadertoy's JSON has its own Common, and takes no \"common\"");
        return NULL;
    }
    if (!shader_file_is_glsl(path))
        return read_shadertoy(loader, named_at, path);
    if (!check_readable(loader, named_at, path) ||
        (common && !check_readable(loader, named_at, common)))
        return NULL;
    return compile(loader, named_at,
                   &(ShaderRequest){.code = {.name = path, .path = path},
                                    .common = {.name = common, .path = common}});
}

const Effect *shader_effect(Loader *loader, const Node *named_at, const char *path,
                            const char *common) {
    const Digest files[] = {cache_file_key("shader", path),
                            common ? cache_file_key("common", common) : (Digest){0}};
    bool is_new;
    const Effect **effect = loader_cached(loader, cache_key("shader", files, sizeof files),
                                          sizeof(const Effect *), &is_new);
    if (effect && is_new)
        *effect = read_file(loader, named_at, path, common);
    return effect ? *effect : NULL;
}

bool shaders_load_audio(Loader *loader) {
    const Scene *scene = loader->scene;
    ShaderAudio *audio = &loader->store->shaders.audio;
    audio->offset = scene->audio_offset;
    return !loader->reads_waveform ||
           waveform_load(&audio->waveform, scene->audio_path, scene->audio_digest,
                         &loader->error) ||
           loader_raise(loader, NULL);
}
