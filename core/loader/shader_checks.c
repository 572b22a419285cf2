#include "core/loader/shader_checks.h"

#include "core/loader/read_texture.h"
#include "core/loader/unity_effects.h"
#include "core/shader/stage/channels.h"

typedef struct {
    Loader *loader;
    const Node *node;
    const Effect *owner; // whose buffers these are
    const Effect *effect;
    PipelineRole role;
    Phrase path; // of the effect, for --set
} Use;

#define use_fail(use, ...) node_fail((use)->loader, (use)->node, __VA_ARGS__)

static const char *missing_file(const Effect *effect, const char *name) {
    for (int i = 0; i < SHADERTOY_CHANNELS; i++)
        if (strcmp(name, shadertoy_channel_names[i]) == 0)
            return effect->missing[i];
    return NULL;
}

// The textures that a shader reads and that have nothing, for one message about them all.
typedef struct {
    Phrase names, files, noise;
} EmptyChannels;

static void add_empty(EmptyChannels *empty, const Use *use, const Uniform *uniform) {
    const char *name = uniform->name, *missing = missing_file(use->effect, name);
    const bool is_key = shader_table_is_key(&shader_of(use->effect->type)->table, name);
    const char *scope = is_key ? "uniforms." : "";
    phrase_add(&empty->names, "%s%s", empty->names.text[0] ? " and " : "", name);
    if (missing)
        phrase_add(&empty->names, " (%.100s is not under its folder)", missing);
    phrase_add(&empty->files, " --set '%s.%s%s=%s'", use->path.text, scope, name,
               uniform->shape == TEXTURE_CUBE ? "PANORAMA" : "FILE");
    phrase_add(&empty->noise, " --set '%s.%s%s=random'", use->path.text, scope, name);
}

static bool check_channel(const Use *use, const Uniform *uniform, EmptyChannels *empty) {
    const Builder field = builder_at(use->effect->builder, uniform->offset);
    const TextureChoice *choice = field.info->texture;
    const int source = ((const TextureUse *)field.fields)->word;
    const char *shader = use->effect->type->name, *name = uniform->name;
    if (source == CHANNEL_AUDIO)
        return use->loader->has_audio ||
               use_fail(use,
                        "%s reads the audio as %s, but the scene has none; give it a track "
                        "with --set audio.file=FILE",
                        shader, name);
    if (source == CHANNEL_PICTURE)
        return use->role == ROLE_POST_EFFECT ||
               use_fail(use, "%s reads the picture as %s, which only an effect in post.effects can",
                        shader, name);
    if (source >= CHANNEL_BUFFER_A)
        return use->owner->buffers[source - CHANNEL_BUFFER_A] ||
               use_fail(use, "%s reads buffer %c as %s, but \"buffers\" has no \"%c\"", shader,
                        'A' + source - CHANNEL_BUFFER_A, name, 'A' + source - CHANNEL_BUFFER_A);
    const bool has_image = choice && choice->kind != TEXTURE_NONE && choice->kind != TEXTURE_WORD;
    if (!has_image && !(use->role == ROLE_POST_EFFECT && channel_defaults_to_picture(name)))
        add_empty(empty, use, uniform);
    return true;
}

static bool fail_loop(const Use *use, const char *cause, const char *name) {
    return use_fail(use,
                    "an exact loop cannot close, as %s %s%s; a uniform with [rate, period N] "
                    "can take the place of time, and \"loop\": \"crossfade\" loops anything",
                    use->effect->type->name, cause, name);
}

// `first_stale` is the first buffer that has not yet been drawn in this frame.
static bool check_shader(const Use *use, int first_stale) {
    const Shader *shader = shader_of(use->effect->type);
    const bool loops = use->loader->scene->loop == LOOP_EXACT;
    const char *clock = shader->clock ? shader->clock : stage_clock(&shader->fragment);
    clock = clock ? clock : stage_clock(&shader->vertex);
    bool ok = !loops || !clock || fail_loop(use, "reads ", clock);
    EmptyChannels empty = {0};
    for (size_t i = 0; i < shader->inputs.uniform_names.list.count && !use->loader->stopped; i++) {
        const Uniform *uniform = &shader->inputs.uniforms[i];
        if (uniform->variable || !shader_uses(shader, uniform->name))
            continue;
        const int source = uniform_texture(uniform, use->effect->builder.fields)->word;
        ok &= check_channel(use, uniform, &empty) &&
              (!loops || source != CHANNEL_AUDIO || fail_loop(use, "reads the audio", "")) &&
              (!loops || source < CHANNEL_BUFFER_A + first_stale ||
               fail_loop(use, "remembers earlier frames", ""));
    }
    if (!empty.names.text[0])
        return ok;
    return use_fail(use, "%s reads %s, but there is nothing to read; add%s, or for noise%s",
                    use->effect->type->name, empty.names.text, empty.files.text, empty.noise.text);
}

bool shader_check_use(Loader *loader, const Node *node, const Effect *effect, PipelineRole role) {
    if (!shader_of(effect->type))
        return true;
    const Use use = {loader, node, effect, effect, role, node_steps(loader, node)};
    bool ok = check_shader(&use, MAX_BUFFERS) &&
              (!shader_of(effect->type)->unity || unity_check_use(loader, node, effect, role));
    for (int i = 0; i < MAX_BUFFERS && !loader->stopped; i++) {
        Use buffer = {loader, node, effect, effect->buffers[i], ROLE_BUFFER, use.path};
        phrase_add(&buffer.path, ".buffers.%c", 'A' + i);
        ok &= !buffer.effect || check_shader(&buffer, i);
    }
    return ok;
}
