// The compiler's intrinsics for the instruction set that is being compiled for.
#pragma once

// Reading all of immintrin.h takes longer than compiling most files, or most shaders. With its
// guard defined, its parts may be included alone.
#if defined LANES_AVX2 || defined LANES_AVX512
#define _IMMINTRIN_H_INCLUDED // gcc's
#define __IMMINTRIN_H         // clang's
// clang-format off
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <fmaintrin.h>
#ifdef LANES_AVX512
#include <avx512fintrin.h>
typedef unsigned int __mmask32; // gcc has this in a part that we do not need
#include <avx512bwintrin.h>
#endif
// clang-format on
#elif defined __x86_64__
#include <emmintrin.h>
#else
#include <arm_neon.h>
#endif
