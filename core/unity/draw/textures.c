#include "core/unity/draw/textures.h"

#include "core/shader/stage/channels.h"

// ---- Textures that are made from the renderer's

// A float texture that lasts as long as the pass. `*is_new` says that it has yet to be filled in,
// since the pipelines of one view share those with the same `source` and `kind`.
static Texture *derived(const PipelineContext *context, const char *kind, const void *source,
                        Texture form, bool *is_new) {
    Digest key = {0};
    digest_add_text(&key, kind);
    digest_add(&key, &source, sizeof source);
    digest_add(&key, &context->view->to_world, sizeof(Affine));
    DIGEST_ADD_NUMBERS(&key, form.levels->width, form.levels->height);
    Texture *texture = digest_map_get(context->shared, key);
    if (!(*is_new = !texture))
        return texture;
    TextureLevel *level = form.levels;
    form.wrap = WRAP_CLAMP;
    form.level_count = 1;
    level->stride = level->width;
    level->floats = arena_new(context->arena, (size_t)level->width * level->height + 4,
                              texture_channels(&form) * sizeof(float), context->error);
    texture = level->floats ? arena_new(context->arena, 1, sizeof form, context->error) : NULL;
    if (texture)
        *texture = form;
    return texture && digest_map_put(context->shared, key, texture, context->error) ? texture
                                                                                    : NULL;
}

static Texture form_of(TextureFormat format, TextureFilter filter, int width, int height) {
    return (Texture){
        .format = format, .filter = filter, .levels = {{.width = width, .height = height}}};
}

static Texture screen_form(const PipelineContext *context, TextureFormat format) {
    return form_of(format, FILTER_NEAREST, context->view->width, context->view->height);
}

// What OpenGL's depth buffer would hold.
static const Texture *window_depth(const Supply *supply) {
    const PipelineContext *context = supply->context;
    const Texture *distances = context->inputs.scene_depth;
    const View *view = context->view;
    bool is_new;
    Texture *texture =
        derived(context, "depth", distances, screen_form(context, TEXTURE_R_FLOAT), &is_new);
    for (int y = 0; texture && distances && is_new && y < view->height; y++) {
        const float *from = texture_float_row(distances, 0, y);
        float *to = texture_float_row(texture, 0, y);
        for (int x = 0; x < view->width; x++)
            to[x] = (float)((from[x] - view->near) / (view->far - view->near) *
                            (view->orthographic ? 1 : view->far / from[x]));
    }
    return texture;
}

// As EncodeDepthNormal in UnityCG.cginc. The background faces the camera, at the greatest depth.
static void encode_depth_normal(double depth, const float *normal, float *texel) {
    const double scale = 1 / (2 * 1.7777 * fmax(1 + normal[2], 1e-6)),
                 low = scalar_fract(depth * 255);
    texel[0] = (float)(0.5 + normal[0] * scale);
    texel[1] = (float)(0.5 + normal[1] * scale);
    texel[2] = depth < 1 ? (float)(depth - low / 255) : 1;
    texel[3] = depth < 1 ? (float)low : 1;
}

static const Texture *depth_normals(const Supply *supply) {
    const PipelineContext *context = supply->context;
    const Texture *distances = context->inputs.scene_depth,
                  *normals = context->inputs.scene_normals;
    const View *view = context->view;
    bool is_new;
    Texture *texture = derived(context, "depth and normals", normals,
                               screen_form(context, TEXTURE_RGBA_FLOAT), &is_new);
    for (int y = 0; texture && distances && normals && is_new && y < view->height; y++)
        for (size_t x = 0; x < (size_t)view->width; x++)
            encode_depth_normal(texture_float_row(distances, 0, y)[x] / (double)(float)view->far,
                                texture_float_row(normals, 0, y) + 4 * x,
                                texture_float_row(texture, 0, y) + 4 * x);
    return texture;
}

// By the square of the distance, in reaches.
static const Texture *fall_off(const Supply *supply) {
    enum { WIDTH = 8192 };
    const Lamp *lamp = &supply->context->lighting->lamps[int_max(supply->lamp, 0)];
    bool is_new;
    Texture *texture = derived(supply->context, "fall-off", lamp,
                               form_of(TEXTURE_RGBA_FLOAT, FILTER_BILINEAR, WIDTH, 1), &is_new);
    const double reach = lamp_reach(lamp);
    for (int i = 0; texture && is_new && i < 4 * WIDTH; i++) {
        const double squared = ((i >> 2) + 0.5) / WIDTH * reach * reach;
        const double part = squared * lamp->inverse_range_squared;
        texture->levels->floats[i] = (float)((1 - part * part) / squared);
    }
    return texture;
}

// A spot's is its cone, and a point light's its fall-off.
static const Texture *light_texture(const Supply *supply) {
    enum { SIDE = 256 };
    const Lamp *lamp = &supply->context->lighting->lamps[int_max(supply->lamp, 0)];
    if (lamp->type != LIGHT_SPOT)
        return fall_off(supply);
    bool is_new;
    Texture *texture = derived(supply->context, "cone", lamp,
                               form_of(TEXTURE_RGBA_FLOAT, FILTER_BILINEAR, SIDE, SIDE), &is_new);
    const double step = 2 * spot_tangent(lamp) / (SIDE - 1);
    for (int i = 0; texture && is_new && i < 4 * SIDE * SIDE; i++) {
        const int column = i / 4 % SIDE, row = i / 4 / SIDE;
        const double x = (column - (SIDE - 1) / 2.0) * step, y = (row - (SIDE - 1) / 2.0) * step;
        const double cone =
            scalar_clamp(lamp->cone_scale / sqrt(1 + x * x + y * y) + lamp->cone_offset, 0, 1);
        texture->levels->floats[i] = (float)(cone * cone);
    }
    return texture;
}

static const Texture *surroundings(const Supply *supply) {
    const Lighting *lighting = supply->context->lighting;
    bool is_new;
    Texture *texture = derived(supply->context, "surroundings", lighting,
                               form_of(TEXTURE_RGBA_FLOAT, FILTER_NEAREST, 1, 1), &is_new);
    if (texture)
        memcpy(texture->levels->floats, lighting->surroundings, sizeof lighting->surroundings);
    return texture;
}

// ---- By name

static const char environment[] = "sfx_environment";

typedef struct {
    const char *name;
    unsigned uses;
    const Texture *(*make)(const Supply *supply); // NULL for one that the renderer has as it is
} Supplied;

static const Supplied *find(const char *name) {
    static const Supplied supplied[] = {
        {"_CameraDepthTexture", USES_SCENE_DEPTH, window_depth},
        {"_LastCameraDepthTexture", USES_SCENE_DEPTH, window_depth},
        {"_CameraDepthNormalsTexture", USES_SCENE_DEPTH | USES_SCENE_NORMALS, depth_normals},
        {"_CameraNormalsTexture", USES_SCENE_NORMALS, NULL},
        {"_LightTexture0", 0, light_texture},
        {"_LightTextureB0", 0, fall_off},
        {environment, USES_ENVIRONMENT, surroundings},
    };
    if (strncmp(name, environment, strlen(environment)) == 0)
        name = environment;
    for (size_t i = 0; i < COUNT_OF(supplied); i++)
        if (strcmp(supplied[i].name, name) == 0)
            return &supplied[i];
    return NULL;
}

static bool is_grabbed(const char *name, const UnityPass *pass) {
    return pass->grab_texture && strcmp(name, pass->grab_texture) == 0;
}

static bool is_picture(const char *name, const PipelineContext *context) {
    return context->target.role == ROLE_POST_EFFECT && strcmp(name, "_MainTex") == 0;
}

bool texture_is_supplied(const char *name) {
    return find(name) != NULL;
}

unsigned texture_uses(const char *name, const UnityPass *pass) {
    return find(name) ? find(name)->uses : is_grabbed(name, pass) ? USES_EARLIER_COLOR : 0;
}

static bool bind_supplied(const Supplied *supplied, const char *name, const Supply *supply,
                          const Texture **texture) {
    const Environment *around = supply->context->lighting->environment;
    if (supplied->uses == USES_ENVIRONMENT && around)
        *texture =
            &around->levels[(unsigned)(name[strlen(environment)] - '0') % ENVIRONMENT_LEVELS];
    else if (supplied->make)
        return (*texture = supplied->make(supply)) != NULL;
    else
        *texture = supply->context->inputs.scene_normals;
    return true;
}

// A parameter's tiling and offset reach the shader as NAME_ST, for it to apply.
bool texture_bind(const char *name, const Supply *supply, TextureBinding *binding) {
    const PipelineContext *context = supply->context;
    const StageInputs *inputs = &supply->shader->inputs;
    const Uniform *uniform = stage_inputs_find(inputs, name);
    bool ok = true;
    *binding = (TextureBinding){0};
    if (is_grabbed(name, supply->pass))
        binding->faces[0] =
            context->inputs.picture ? context->inputs.picture : context->inputs.earlier_color;
    else if (is_picture(name, context))
        binding->faces[0] = context->inputs.picture;
    else if (find(name))
        ok = bind_supplied(find(name), name, supply, binding->faces);
    else if (uniform && !uniform->variable)
        ok = channel_bind(name, inputs, supply->settings, context, binding);
    binding->tiling[0] = binding->tiling[1] = 1;
    binding->offset[0] = binding->offset[1] = 0;
    return ok;
}

// ---- The uniforms that describe one

typedef enum { ABOUT_TILING, ABOUT_SIZE, ABOUT_RANGE, ABOUT_NOTHING } About;

static About about(const char *name, Phrase *texture) {
    static const char *const endings[] = {"_ST", "_TexelSize", "_HDR"};
    const char *ending = strrchr(name, '_');
    About kind = 0;
    while (kind < ABOUT_NOTHING &&
           (!ending || ending == name || strcmp(ending, endings[kind]) != 0))
        kind++;
    if (kind < ABOUT_NOTHING)
        phrase_add(texture, "%.*s", (int)(ending - name), name);
    return kind;
}

bool describes_texture(const char *name) {
    return about(name, &(Phrase){""}) != ABOUT_NOTHING;
}

Numbers texture_description(const char *name, const Supply *supply) {
    const PipelineContext *context = supply->context;
    Phrase texture = {""};
    const About kind = about(name, &texture);
    const Uniform *uniform = stage_inputs_find(&supply->shader->inputs, texture.text);
    const TextureUse *use = uniform && !uniform->variable && !is_picture(texture.text, context)
                                ? uniform_texture(uniform, supply->settings)
                                : NULL;
    if (kind == ABOUT_SIZE) {
        const Vec2 size = use ? channel_size(texture.text, use, context)
                              : (Vec2){context->view->width, context->view->height};
        return (Numbers){{1 / fmax(size.x, 1), 1 / fmax(size.y, 1), size.x, size.y}};
    }
    return kind == ABOUT_TILING && use
               ? (Numbers){{use->tiling.x, use->tiling.y, use->offset.x, use->offset.y}}
               : (Numbers){{1, 1, 0, 0}};
}
