// Wider groups run faster, and take longer to compile. The figures are gcc's
// on a recent x86 core.
#include "core/compiler/tuning.h"

#include <math.h>
#include <stdlib.h>

#include "core/compiler/runtime/lookup_kind.h"
#include "core/simd/isa.h"

enum {
    WIDEST_CHOSEN = 4,
    MAX_STATEMENTS = 40000,       // beyond them, compiling takes more than in proportion
    MAX_INTERLEAVED_WORDS = 4096, // of arrays, so that they stay in the second-level cache
};

static const double seconds_a_statement = 100e-6;
static const double seconds_an_instruction = 0.5e-9; // with no interleaving
static const double gain_of_doubling = 0.3;          // of that time

static int worthwhile_interleave(const Shader *shader, double invocations) {
    const int lanes = 4 << isa_current();
    double saved = invocations / lanes * shader->work * seconds_an_instruction * gain_of_doubling;
    int interleave = 1;
    for (; interleave < WIDEST_CHOSEN; interleave *= 2, saved /= 2) {
        const int more_statements = shader->operation_count * interleave;
        if (saved < more_statements * seconds_a_statement || 2 * more_statements > MAX_STATEMENTS ||
            2 * interleave * shader->array_words > MAX_INTERLEAVED_WORDS)
            break;
    }
    return interleave;
}

bool choose_interleave(const Shader *shader, double invocations, int *interleave, Error *error) {
    const char *forced = getenv("SONARFX_INTERLEAVE");
    if (forced && (forced[0] < '1' || forced[0] > '0' + MAX_INTERLEAVE || forced[1]))
        return fail_input(error, "SONARFX_INTERLEAVE must be from 1 to %d", MAX_INTERLEAVE);
    *interleave = forced ? forced[0] - '0' : worthwhile_interleave(shader, invocations);
    while (*interleave * shader->array_words > SHADER_MAX_ARRAY_WORDS)
        --*interleave; // bounds the stack
    return true;
}
