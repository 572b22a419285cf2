#include "core/simd/isa.h"

#include <strings.h>

static const char *const names[ISA_COUNT] = {"baseline", "avx2", "avx512"};
static Isa forced = ISA_COUNT;

bool isa_available(Isa isa) {
#ifdef __x86_64__
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                      __builtin_cpu_supports("popcnt");
    if (isa == ISA_AVX2)
        return avx2;
    if (isa == ISA_AVX512)
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#endif
    return isa == ISA_BASELINE;
}

Isa isa_current(void) {
    if (forced != ISA_COUNT)
        return forced;
    Isa widest = ISA_COUNT - 1;
    while (widest > ISA_BASELINE && !isa_available(widest))
        widest--;
    return widest;
}

const char *isa_name(Isa isa) {
    return names[isa];
}

bool isa_force(const char *name, Error *error) {
    for (Isa isa = 0; isa < ISA_COUNT; isa++) {
        if (strcasecmp(name, names[isa]) != 0)
            continue;
        if (!isa_available(isa))
            return fail_input(error, "this CPU does not have %s", names[isa]);
        forced = isa;
        return true;
    }
    return fail_input(error, "\"%s\" is not baseline, avx2 or avx512", name);
}
