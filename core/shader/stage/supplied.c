#include "core/shader/stage/supplied.h"

#include "core/shader/glsl/glsl.h"
#include "core/shader/stage/channels.h"
#include "core/shader/text/listing.h"

typedef enum {
    // These change with time.
    SUPPLIED_TIME,
    SUPPLIED_FRAME,
    SUPPLIED_DATE,
    SUPPLIED_CHANNEL_TIMES,

    SUPPLIED_RESOLUTION,
    SUPPLIED_FRAME_DURATION,
    SUPPLIED_FRAME_RATE,
    SUPPLIED_SAMPLE_RATE,
    SUPPLIED_CHANNEL_SIZES,
    SUPPLIED_PLACE_TO_PIXELS,
    SUPPLIED_ENCODES_SCENE,
    SUPPLIED_ORIGIN,
    SUPPLIED_NOTHING,
} Supplied;

static const struct {
    const char *name;
    Supplied value;
} names[] = {
    {"iTime", SUPPLIED_TIME},
    {"iGlobalTime", SUPPLIED_TIME},
    {"u_time", SUPPLIED_TIME},
    {"iFrame", SUPPLIED_FRAME},
    {"u_frame", SUPPLIED_FRAME},
    {"u_date", SUPPLIED_DATE},
    {"iChannelTime", SUPPLIED_CHANNEL_TIMES},
    {"iResolution", SUPPLIED_RESOLUTION},
    {"u_resolution", SUPPLIED_RESOLUTION},
    {"iTimeDelta", SUPPLIED_FRAME_DURATION},
    {"u_delta", SUPPLIED_FRAME_DURATION},
    {"iFrameRate", SUPPLIED_FRAME_RATE},
    {"iSampleRate", SUPPLIED_SAMPLE_RATE},
    {"iChannelResolution", SUPPLIED_CHANNEL_SIZES},
    {"sfx_place_to_pixels", SUPPLIED_PLACE_TO_PIXELS},
    {"sfx_encodes_scene", SUPPLIED_ENCODES_SCENE},
    {"sfx_origin", SUPPLIED_ORIGIN},
};

typedef struct {
    double at[3 * SHADERTOY_CHANNELS];
} Numbers;

static Supplied find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(names[i].name, name) == 0)
            return names[i].value;
    return SUPPLIED_NOTHING;
}

bool supplied_has(const char *name) {
    return find(name) != SUPPLIED_NOTHING;
}

bool supplied_changes_with_time(const char *name) {
    return find(name) <= SUPPLIED_CHANNEL_TIMES;
}

size_t supplied_texture_name_length(const char *name) {
    static const char suffix[] = "Resolution";
    const size_t length = strlen(name), tail = strlen(suffix);
    return length > tail && strcmp(name + length - tail, suffix) == 0 ? length - tail : 0;
}

// NULL unless the shader has a texture of this name.
static const TextureUse *find_texture(const StageInputs *inputs, const void *settings,
                                      const char *name) {
    const Uniform *uniform = stage_inputs_find(inputs, name);
    return uniform && !uniform->variable ? uniform_texture(uniform, settings) : NULL;
}

static Numbers size_of_texture(const char *name, const StageInputs *inputs, const void *settings,
                               const PipelineContext *context) {
    const TextureUse *use = find_texture(inputs, settings, name);
    const Vec2 size = use ? channel_size(name, use, context) : (Vec2){0, 0};
    return (Numbers){{size.x, size.y, 1}};
}

static Numbers of_channels(Supplied value, const StageInputs *inputs, const void *settings,
                           const PipelineContext *context) {
    Numbers numbers = {0};
    for (size_t i = 0; i < SHADERTOY_CHANNELS; i++) {
        const char *name = shadertoy_channel_names[i];
        const TextureUse *use = find_texture(inputs, settings, name);
        if (value == SUPPLIED_CHANNEL_SIZES)
            memcpy(&numbers.at[3 * i], size_of_texture(name, inputs, settings, context).at,
                   sizeof(double[3]));
        else if (use && use->word == CHANNEL_AUDIO)
            numbers.at[i] = context->time + inputs->audio->offset;
    }
    return numbers;
}

// A mirror may be drawn at another size, and its shaders still see the main picture's pixels.
static Numbers place_to_pixels(const StageInputs *inputs, const PipelineContext *context) {
    const double width = context->camera->width, height = context->camera->height;
    if (inputs->is_picture && context->target.role == ROLE_SURFACE)
        return (Numbers){{width, height, 0, 0}};
    return (Numbers){{width / context->view->width, -height / context->view->height, 0, height}};
}

static Numbers evaluate(const char *name, const StageInputs *inputs, const void *settings,
                        const PipelineContext *context) {
    const Supplied value = find(name);
    Phrase texture = {""};
    switch (value) {
    case SUPPLIED_TIME:
        return (Numbers){{context->time}};
    case SUPPLIED_FRAME:
        return (Numbers){{(double)context->frame}};
    case SUPPLIED_DATE:
        return (Numbers){{2000, 0, 1, context->time}};
    case SUPPLIED_RESOLUTION:
        return (Numbers){{context->camera->width, context->camera->height, 1}};
    case SUPPLIED_FRAME_DURATION:
        return (Numbers){{context->frame_duration}};
    case SUPPLIED_FRAME_RATE:
        return (Numbers){{1 / context->frame_duration}};
    case SUPPLIED_SAMPLE_RATE:
        return (Numbers){{ANALYSER_RATE}};
    case SUPPLIED_CHANNEL_TIMES:
    case SUPPLIED_CHANNEL_SIZES:
        return of_channels(value, inputs, settings, context);
    case SUPPLIED_PLACE_TO_PIXELS:
        return place_to_pixels(inputs, context);
    case SUPPLIED_ENCODES_SCENE:
        return (Numbers){{inputs->is_picture && context->linear}};
    case SUPPLIED_ORIGIN:
        return (Numbers){
            {context->view->origin.x, context->view->origin.y, context->view->origin.z}};
    default:
        phrase_add(&texture, "%.*s", (int)supplied_texture_name_length(name), name);
        return size_of_texture(texture.text, inputs, settings, context);
    }
}

void supplied_load(const ShaderVariable *variable, const StageInputs *inputs, const void *settings,
                   const PipelineContext *context, Word *words) {
    const Numbers numbers = evaluate(name_as_written(variable->name), inputs, settings, context);
    for (int i = 0; i < int_min(variable->size, COUNT_OF(numbers.at)); i++)
        words[i] = word_from_number(numbers.at[i], variable->type);
}
