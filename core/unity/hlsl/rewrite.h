// Writes out one stage of a program for the compiler: only what its entry point needs, with the
// front end's traps corrected.
#pragma once

#include "core/compiler/spirv/interface.h"
#include "core/unity/hlsl/outline.h"

// The entry point is renamed to HLSL_ENTRY_POINT, and a fragment's gains the input SFX_ARRIVAL.
// `named_at` is the line that chose it. The outline is left saying which items were needed.
bool rewrite_stage(Outline *outline, const char *entry, ShaderStage stage,
                   const SourceLine *named_at, Listing *listing);
