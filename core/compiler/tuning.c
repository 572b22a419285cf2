// Wider groups and a higher level run faster, and take longer to compile. The figures are means of
// public shaders, with gcc on a recent x86 core.
#include "core/compiler/tuning.h"

#include <stdlib.h>

#include "core/compiler/runtime/lookup_kind.h"
#include "core/simd/isa.h"

enum {
    MAX_STATEMENTS = 40000,       // beyond them, compiling takes more than in proportion
    MAX_INTERLEAVED_WORDS = 4096, // of arrays, so that they stay in the second-level cache
    MAX_SAMPLING_OPERATIONS = 200,
};

static const struct {
    Effort effort;
    double instruction_seconds; // to run one, on one vector
    double operation_seconds;   // to compile one of the IR's
} choices[] = {
    {{1, 1}, 0.60e-9, 100e-6},
    {{2, 2}, 0.42e-9, 330e-6},
    {{4, 2}, 0.33e-9, 700e-6},
    {{8, 2}, 0.29e-9, 1400e-6},
};

// Calls gain from more than four vectors. Other code runs out of registers, and uneven loops wait.
static bool suits_wide_groups(const IrShader *shader) {
    return !shader->has_uneven_loops && 3 * shader->called_work > shader->work;
}

static Effort quickest(const IrShader *shader, double invocations) {
    const double instructions = invocations / (4 << isa_current()) * shader->work;
    Effort best = choices[0].effort;
    double least = 0;
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        const int interleave = choices[i].effort.interleave;
        const double seconds = instructions * choices[i].instruction_seconds +
                               shader->operation_count * choices[i].operation_seconds;
        const bool fits = interleave * shader->operation_count <= MAX_STATEMENTS &&
                          interleave * shader->array_words <= MAX_INTERLEAVED_WORDS &&
                          (interleave <= 4 || suits_wide_groups(shader));
        if (i == 0 || (fits && seconds < least))
            best = choices[i].effort, least = seconds;
    }
    // The sampler is faster on more vectors, and such a shader does little else.
    if (best.interleave == 4 && shader->looks_up && shader->array_words == 0 &&
        shader->operation_count <= MAX_SAMPLING_OPERATIONS)
        best.interleave = MAX_INTERLEAVE;
    return best;
}

bool choose_effort(const IrShader *shader, double invocations, Effort *effort, Error *error) {
    *effort = quickest(shader, invocations);
    const char *forced = getenv("SONARFX_INTERLEAVE");
    if (!forced)
        return true;
    if (forced[0] < '1' || forced[0] > '0' + MAX_INTERLEAVE || forced[1])
        return fail_input(error, "SONARFX_INTERLEAVE must be from 1 to %d", MAX_INTERLEAVE);
    effort->interleave = forced[0] - '0';
    while (effort->interleave * shader->array_words > SHADER_MAX_ARRAY_WORDS)
        effort->interleave--; // bounds the stack
    return true;
}
