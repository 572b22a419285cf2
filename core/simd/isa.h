// The instruction set that the vector code runs on. All give the same pixels.
//
// A file that includes lanes.h is compiled once for each, and names what it exports with
// LANES_NAME(name). Plain code declares those versions with ISA_DECLARE and calls ISA_SELECT(name).
#pragma once

#include "core/base/error.h"

typedef enum { ISA_BASELINE, ISA_AVX2, ISA_AVX512, ISA_COUNT } Isa;

// The widest one that this CPU has, unless another was forced.
Isa isa_current(void);
bool isa_available(Isa isa);
const char *isa_name(Isa isa);

// Forces one by name, before any scene is loaded. Fails if it is unknown or the CPU lacks it.
bool isa_force(const char *name, Error *error);

// `Type` is a function type or an object type. ISA_SELECT gives a pointer to the version in use.
// NOLINTBEGIN(bugprone-macro-parentheses)
#ifdef __x86_64__
#define ISA_DECLARE(Type, name) extern Type name##_baseline, name##_avx2, name##_avx512
#define ISA_SELECT(name)                                                                           \
    (isa_current() == ISA_AVX512 ? &name##_avx512                                                  \
     : isa_current() == ISA_AVX2 ? &name##_avx2                                                    \
                                 : &name##_baseline)
#else
#define ISA_DECLARE(Type, name) extern Type name##_baseline
#define ISA_SELECT(name) (&name##_baseline)
#endif
// NOLINTEND(bugprone-macro-parentheses)
