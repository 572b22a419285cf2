// What an effect is to the rest of the program, and the list of them.
#pragma once

#include "core/base/error.h"
#include "core/params/param.h"

typedef struct EffectKernel EffectKernel; // the drawing half: core/effects/kernel.h

typedef struct {
    const char *name;
    const char *summary; // one line
    ParamTable params;   // describes the effect's settings
    bool translucent;    // its objects default to "blend": "alpha" and "reflect": false

    // For exact loops: the travel (rate times time) after which one part of a PARAM_RATE row gives
    // the same picture again. It is 0 if there is none, and *why_not then says so in a phrase. NULL
    // means that no rate has one.
    double (*period)(const void *settings, const Param *rate, int part, const char **why_not);

    const EffectKernel *kernel;
} EffectType;

// The effects, compiled for the instruction set in use.
int effect_count(void);
const EffectType *effect_at(int index);

// The effect with this name, in any letter case, or NULL.
const EffectType *effect_named(const char *name);
