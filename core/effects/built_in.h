// What a built-in effect's file is written with.
#pragma once

#include "core/effects/effect.h"
#include "core/pipeline/fragments.h"
#include "core/pipeline/uniforms.h"

#define EFFECT(name) const EffectType LANES_NAME(name##_effect)
