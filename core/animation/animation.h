// Tracks, bound to the fields of a struct.
#pragma once

#include "core/animation/track.h"
#include "core/params/param.h"

typedef struct {
    const Param *param;
    size_t offset; // of the field
    bool decodes;  // a colour whose track is in sRGB, in a linear scene
    Track track;
} Binding;

// The animated fields of a struct. Where a pointer to one is NULL, the struct never changes.
typedef struct Animation {
    int count;
    Binding bindings[]; // by rising offset
} Animation;

// Overwrites those fields of `values`, a copy of the struct, with what they hold at `time`.
void animation_apply(const Animation *animation, double time, void *values);

// What the PARAM_RATE number at `offset` holds at `time`.
double animation_travel(const Animation *animation, size_t offset, double time);

Components components_of_field(const Param *param, const void *field);
void components_to_field(Components components, const Param *param, void *field);

// Whether the value keeps to its row's range and flags.
bool components_are_allowed(Components components, const Param *param);

// Whether linear interpolation between two values of a PARAM_NONZERO row passes through zero.
bool components_pass_zero(Components from, Components to, const Param *param);

// As JSON.
Phrase components_describe(Components components, const Param *param);

// From sRGB to linear light; alpha stays.
Color color_decoded(Color color);

// Whether any field from `offset` on, for `size` bytes, is animated.
bool animation_touches(const Animation *animation, size_t offset, size_t size);
