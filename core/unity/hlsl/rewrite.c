#include "core/unity/hlsl/rewrite.h"

#include <stdlib.h>

#include "core/shader/glsl/glslang.h"
#include "core/unity/hlsl/includes.h"
#include "core/unity/hlsl/traps.h"

// ---- What is refused

static const struct {
    const char *names, *reason;
} refused[] = {
    {"Buffer RWBuffer StructuredBuffer RWStructuredBuffer AppendStructuredBuffer "
     "ConsumeStructuredBuffer ByteAddressBuffer RWByteAddressBuffer RWTexture1D RWTexture2D "
     "RWTexture3D",
     "compute buffers are not supported"},
    {"ShadeVertexLights ShadeVertexLightsFull unity_LightPosition unity_LightColor "
     "unity_LightAtten",
     "legacy vertex lighting is not supported"},
    {"LightingStandard LightingStandard_GI LightingStandardSpecular LightingStandardSpecular_GI "
     "UNITY_BRDF_PBS BRDF1_Unity_PBS BRDF2_Unity_PBS BRDF3_Unity_PBS",
     "calling Unity's standard lighting is not supported, but #pragma surface may name it"},
    {"_CameraGBufferTexture0 _CameraGBufferTexture1 _CameraGBufferTexture2 _CameraGBufferTexture3 "
     "_CameraReflectionsTexture",
     "deferred shading is not supported"},
    {"_CameraMotionVectorsTexture", "reading motion vectors is not supported"},
    {"_ShadowMapTexture", "reading the shadow map is not supported, but SHADOW_ATTENUATION is"},
    {"unity_Lightmap unity_LightmapInd unity_DynamicLightmap", "lightmaps are not supported"},
};

// Such a name sets the filter and the wrap, which here belong to the texture.
static bool is_inline_sampler(TokenSpan tokens, int at) {
    const char *name = span_text(tokens, at);
    return span_is(tokens, at - 1, "SamplerState") &&
           (strcasestr(name, "point") || strcasestr(name, "linear")) &&
           (strcasestr(name, "clamp") || strcasestr(name, "repeat") || strcasestr(name, "mirror"));
}

static bool check_item(const Outline *outline, const Item *item) {
    const TokenSpan tokens = item->tokens;
    for (int at = 0; at < tokens.count; at++) {
        const Token *token = &tokens.items[at];
        const char *reason =
            is_inline_sampler(tokens, at) ? "inline sampler states are not supported" : NULL;
        for (size_t i = 0; token->kind == LEXEME_NAME && i < COUNT_OF(refused); i++)
            if (span_is_any(tokens, at, refused[i].names) &&
                !outline_find(outline, token->text, ITEM_FUNCTION))
                reason = refused[i].reason;
        if (reason)
            return token_fail(outline->error, token, "%s: %s", token->text, reason);
    }
    return true;
}

// ---- Items

typedef struct {
    Outline *outline;
    const Item *entry;
    ShaderStage stage;
    Names assigned;
    Tokens corrected, out;
    bool follows_function; // some function has been written
} Rewriter;

static bool copy(Rewriter *r, TokenSpan tokens, int start, int end) {
    return tokens_add(&r->out, tokens.items + start, end - start, r->outline->error);
}

#define write_format(r, origin, ...)                                                               \
    write_text(r, origin, arena_format((r)->outline->arena, (r)->outline->error, __VA_ARGS__))

static bool write_text(Rewriter *r, const SourceLine *origin, const char *text) {
    return text && tokens_add_text(&r->out, text, origin, r->outline->arena, r->outline->error);
}

static bool write_entry(Rewriter *r, TokenSpan tokens, int name) {
    const SourceLine *origin = tokens.items[name].origin;
    const int close = span_find(tokens, name + 2, ")"), body = span_find(tokens, name, "{");
    if (!copy(r, tokens, 0, name) || !write_text(r, origin, HLSL_ENTRY_POINT))
        return false;
    if (r->stage == STAGE_VERTEX || close >= body || body == tokens.count)
        return copy(r, tokens, name + 1, tokens.count);
    const bool has_parameters = close > name + 3;
    return write_format(r, origin, "(float3 sfx_light : SFX_ARRIVAL %s",
                        has_parameters ? "," : "") &&
           copy(r, tokens, has_parameters ? name + 2 : close, body + 1) &&
           write_text(r, origin, "sfx_arrival = sfx_light;") &&
           copy(r, tokens, body + 1, tokens.count);
}

// Unity's compiler lets a function change its own copy of a uniform, and glslang does not.
static bool write_copied_uniform(Rewriter *r, TokenSpan tokens, int name) {
    const Token *token = &tokens.items[name];
    const int end = span_find(tokens, name, ": = ;");
    return copy(r, tokens, 0, name) &&
           write_format(r, token->origin, REDECLARED_PREFIX "%s", token->text) &&
           copy(r, tokens, name + 1, end) && write_text(r, token->origin, "; static") &&
           copy(r, tokens, name - 1, end) &&
           write_format(r, token->origin, "= " REDECLARED_PREFIX "%s;", token->text);
}

static bool write_item(Rewriter *r, const Item *item) {
    r->corrected.count = 0;
    if (!traps_correct(r->outline, item, &r->corrected, &r->assigned))
        return false;
    const TokenSpan tokens = {r->corrected.items, (int)r->corrected.count};
    const bool name_stays = span_is(tokens, item->name_at, item_name(item));
    // The front end takes a call in an initialiser to be made by the function before it.
    if (item->kind == ITEM_VARIABLE && span_find(tokens, 0, "=") < tokens.count &&
        r->follows_function &&
        !write_format(r, tokens.items->origin, "void sfx_before_%td() {}",
                      item - r->outline->items.items))
        return false;
    r->follows_function |= item->kind == ITEM_FUNCTION;
    if (name_stays && item == r->entry)
        return write_entry(r, tokens, item->name_at);
    if (name_stays && item_is_plain_uniform(item) && names_find(&r->assigned, item_name(item)) >= 0)
        return write_copied_uniform(r, tokens, item->name_at);
    return copy(r, tokens, 0, tokens.count);
}

// ---- The stage

// The user's uniforms are parameters, used or not.
static bool mark_needed(Outline *outline, Item *entry) {
    outline_need_nothing(outline);
    bool ok = outline_need(outline, entry);
    for (size_t i = 0; ok && i < outline->items.count; i++) {
        Item *item = &outline->items.items[i];
        if (span_is_any(item->tokens, item->name_at, "sfx_zero sfx_one sfx_arrival") ||
            (item_is_plain_uniform(item) && !file_is_built_in(item->tokens.items->origin->file)))
            ok = outline_need(outline, item);
    }
    return ok;
}

// The first round finds out what is assigned to.
static bool write_needed(Rewriter *r) {
    for (int round = 0; round < 2; round++) {
        r->out.count = 0;
        for (size_t i = 0; i < r->outline->items.count; i++) {
            const Item *item = &r->outline->items.items[i];
            if (item->is_needed &&
                ((round == 0 && !check_item(r->outline, item)) || !write_item(r, item)))
                return false;
        }
    }
    return true;
}

bool rewrite_stage(Outline *outline, const char *entry, ShaderStage stage,
                   const SourceLine *named_at, Listing *listing) {
    Item *function = outline_find(outline, entry, ITEM_FUNCTION);
    if (!function)
        return fail_input(outline->error, "%s:%d: there is no function '%s'", named_at->file,
                          named_at->number, entry);
    Rewriter r = {outline, function, .stage = stage};
    const bool ok = mark_needed(outline, function) && write_needed(&r) &&
                    tokens_list(&r.out, listing, outline->error);
    names_free(&r.assigned);
    free(r.corrected.items);
    free(r.out.items);
    return ok;
}
