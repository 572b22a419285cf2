// The fixed-function state of a pipeline: culling, the depth and stencil tests, and blending.
// All zeros is the usual opaque surface.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    CULL_BACK,
    CULL_NONE,
    CULL_FRONT,
} Cull;

// The target holds premultiplied colour. The source's is straight, unless it says otherwise here.
typedef enum {
    BLEND_OPAQUE,   // the colour, with an alpha of 1
    BLEND_ALPHA,    // over what is there
    BLEND_ADDITIVE, // adds colour times alpha, and covers nothing
    BLEND_REPLACE,  // all four channels as they are
    BLEND_EQUATION, // by RenderState.color_blend and alpha_blend
} Blend;

typedef enum {
    FACTOR_ZERO,
    FACTOR_ONE,
    FACTOR_SOURCE_COLOR,
    FACTOR_ONE_MINUS_SOURCE_COLOR,
    FACTOR_SOURCE_ALPHA,
    FACTOR_ONE_MINUS_SOURCE_ALPHA,
    FACTOR_TARGET_COLOR,
    FACTOR_ONE_MINUS_TARGET_COLOR,
    FACTOR_TARGET_ALPHA,
    FACTOR_ONE_MINUS_TARGET_ALPHA,
    FACTOR_SOURCE_ALPHA_SATURATE,
} BlendFactor;

// The last two ignore the factors.
typedef enum { BLEND_ADD, BLEND_SUBTRACT, BLEND_REVERSE_SUBTRACT, BLEND_MIN, BLEND_MAX } BlendOp;

typedef struct {
    BlendFactor source, target;
    BlendOp op;
} BlendEquation;

// Passes if the fragment's distance, or the stencil reference, compares so with what is stored.
typedef enum {
    COMPARE_LESS_EQUAL,
    COMPARE_LESS,
    COMPARE_EQUAL,
    COMPARE_NOT_EQUAL,
    COMPARE_GREATER,
    COMPARE_GREATER_EQUAL,
    COMPARE_ALWAYS,
    COMPARE_NEVER,
} Compare;

typedef enum {
    STENCIL_KEEP,
    STENCIL_ZERO,
    STENCIL_REPLACE,
    STENCIL_INCREMENT,
    STENCIL_DECREMENT,
    STENCIL_INVERT,
    STENCIL_INCREMENT_WRAP,
    STENCIL_DECREMENT_WRAP,
} StencilOp;

// Each sample has 8 bits of stencil, which are 0 when a pass begins.
typedef struct {
    bool enabled;
    uint8_t reference, read_mask, write_mask;
    Compare compare;
    StencilOp on_fail, on_depth_fail, on_pass;
} StencilState;

// Draws are made by rising queue: up to QUEUE_LAST_OPAQUE in the scene's order, and after it by
// their objects' `order` and from far to near. The numbers are Unity's, less 2000.
enum { QUEUE_OPAQUE = 0, QUEUE_LAST_OPAQUE = 500, QUEUE_TRANSPARENT = 1000 };

typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): grouped by meaning
    int queue;
    bool overrides_cull; // with `cull`; otherwise each object's own holds
    Cull cull;

    Compare depth_compare;
    bool keeps_depth;                   // it does not write depth
    float depth_bias_slope, depth_bias; // as glPolygonOffset's factor and units
    StencilState stencil;

    Blend blend;
    BlendEquation color_blend, alpha_blend;
    uint8_t kept_channels; // bit c: channel c is not written
} RenderState;

// The state that an object's `blend` stands for.
static inline RenderState render_state_for(Blend blend) {
    const bool blends = blend != BLEND_OPAQUE && blend != BLEND_REPLACE;
    return (RenderState){
        .queue = blends ? QUEUE_TRANSPARENT : QUEUE_OPAQUE, .keeps_depth = blends, .blend = blend};
}
