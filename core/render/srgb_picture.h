// For post effects that work in sRGB in a linear scene.
#pragma once

#include "core/os/parallel.h"
#include "core/simd/isa.h"

// Encodes the colours of one row of a Texture of RGBA floats, which is its context, in place.
ISA_DECLARE(ParallelStep, encode_picture_row);
