// Effects that exist only to exercise pipelines. Each is one file, and one line in scene_text.c.
#pragma once

#include "core/effects/effect.h"
#include "core/simd/isa.h"

ISA_DECLARE(const EffectType, shear_effect);
ISA_DECLARE(const EffectType, lens_effect);
ISA_DECLARE(const EffectType, paint_effect);

// paint draws with paint_states[its `state`].
extern RenderState paint_states[4];
