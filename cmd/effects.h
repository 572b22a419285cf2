// An effect's name as a command's operand.
#pragma once

#include "core/effects/effect.h"

const EffectType *effect_operand(const char *name, Error *error);
