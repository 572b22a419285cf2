// The stages of the data passes. Those named write_* leave their result in the colour.
#pragma once

#include "core/pass/linked_pipeline.h"
#include "core/simd/isa.h"

// Discards what has an alpha below a half. Its uniforms are a bool: whether Fragments.kept has
// already been filled in.
ISA_DECLARE(FragmentFunction, cut_at_half_alpha);

ISA_DECLARE(FragmentFunction, write_depth);

// Its uniforms are the View.
ISA_DECLARE(FragmentFunction, write_normal);

// The first has the Scene as its uniforms, and gives the second its draw data.
ISA_DECLARE(DrawFunction, give_id);
ISA_DECLARE(FragmentFunction, write_id);
