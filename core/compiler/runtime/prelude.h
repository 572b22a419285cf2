// Every generated file includes this, once it has defined INTERLEAVE, and EACH_MEMBER(f) as f(0),
// f(1) and so on for each vector of a group.
#pragma once

#include "core/compiler/runtime/abi.h"
#include "core/compiler/runtime/operations.h"
#include "core/simd/gather.h"

LANES_INLINE Uints load_input(const char *vector, int offset) {
    static const Uints absent;
    return (Uints)load_ints(offset < 0 ? (const char *)&absent : vector + offset);
}

LANES_INLINE void store_output(char *vector, int offset, Uints value) {
    if (offset >= 0)
        *(Uints *)(vector + offset) = value;
}

LANES_INLINE bool stays_in_place(const Environment *environment, const Group *group, int input,
                                 int output) {
    const int offset = environment->outputs[output];
    return offset < 0 || (offset == environment->inputs[input] && group->from == group->to);
}

LANES_INLINE Floats without_nan(Floats x) {
    return lanes_select(is_number(x), x, splat(0));
}

// An array's item i is the vector items[i * stride], of which each lane has its own part. Indices
// have been clamped.
LANES_CALLED Uints gather_items(const Uints *items, int stride, Uints index) {
#define OWN_ITEM(lane) items[index[lane] * stride][lane]
    return (Uints){EACH_LANE(OWN_ITEM)};
}

LANES_CALLED void scatter_items(Uints *items, int stride, Uints index, Uints values, Mask mask) {
    for (unsigned left = mask_bits(mask); left; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        OWN_ITEM(lane) = values[lane];
    }
}

// From a table or an array of `count` words that all lanes share. A few vectors of them are quicker
// to choose from than to gather.
LANES_CALLED Uints gather_words(const uint32_t *words, int count, Uints index) {
    if (LANES == 4 || count > LANES * LANES / 2)
        return (Uints)gather_floats((const float *)words, (Ints)index);
    const Ints within = (Ints)index & (LANES - 1);
    Floats found = lanes_choose((Floats)load_ints(words), within);
    for (int first = LANES; first < count; first += LANES)
        found = lanes_select(ints_less((Ints)index, splat_int(first)), found,
                             lanes_choose((Floats)load_ints(words + first), within));
    return (Uints)found;
}

// ---- Functions. The generated file defines State.

#define SHADER_FUNCTION(name)                                                                      \
    static __attribute__((noinline)) bool name(State *restrict s, const Pun *restrict words)

#define SHADER_MAIN                                                                                \
    static bool run_main(State *restrict s, const Pun *restrict words,                             \
                         const Environment *restrict environment, const Group *restrict group)

#define SHADER_EXPORTS(max_steps)                                                                  \
    const size_t state_bytes = sizeof(State);                                                      \
    bool shade(const Environment *environment, const Group *group) {                               \
        State *s = environment->state;                                                             \
        s->environment = environment, s->group = group, s->steps = max_steps;                      \
        return run_main(s, (const Pun *)environment->words, environment, group);                   \
    }

// ---- The LARGE operations as calls

#define CALLED_1(name, Result, Operand)                                                            \
    LANES_CALLED Result called_##name(Operand a) {                                                 \
        return op_##name(a);                                                                       \
    }
#define CALLED_2(name, Type)                                                                       \
    LANES_CALLED Type called_##name(Type a, Type b) {                                              \
        return op_##name(a, b);                                                                    \
    }
CALLED_1(sin, Floats, Floats)
CALLED_1(cos, Floats, Floats)
CALLED_1(exp2, Floats, Floats)
CALLED_1(log2, Floats, Floats)
CALLED_1(log2_of_base, Floats, Floats)
CALLED_2(atan2, Floats)
CALLED_2(int_divide, Uints)
CALLED_2(uint_divide, Uints)
CALLED_2(multiply_high, Uints)
CALLED_1(count_bits, Uints, Uints)
CALLED_1(reverse_bits, Uints, Uints)
CALLED_1(highest_bit, Uints, Uints)
CALLED_1(from_half, Floats, Uints)
CALLED_1(to_half, Uints, Floats)

// Operands come in registers, and the results go to memory.
#define FIRST_PARAMETER(k) Floats a##k
#define SECOND_PARAMETER(k) Floats b##k
#define FIRST_ARGUMENT(k) a##k
#define SECOND_ARGUMENT(k) b##k
#define NEAR_ARGUMENT(k) reduce_far_angle(a##k)
#define GROUPED_BODY(name, result_count, ...)                                                      \
    Floats x[2 * INTERLEAVE] = {__VA_ARGS__};                                                      \
    each_##name(x, INTERLEAVE);                                                                    \
    UNROLLED for (int k = 0; k < (result_count)*INTERLEAVE; k++) {                                 \
        results[k] = x[k];                                                                         \
    }
#define GROUPED_1(name)                                                                            \
    LANES_CALLED void grouped_##name(Floats *results, EACH_MEMBER(FIRST_PARAMETER)) {              \
        GROUPED_BODY(name, 1, EACH_MEMBER(FIRST_ARGUMENT))                                         \
    }

// Far angles have a function of their own, so that the usual one needs no stack frame.
#define GROUPED_ANGLES(name, result_count)                                                         \
    LANES_CALLED void grouped_far_##name(Floats *results, EACH_MEMBER(FIRST_PARAMETER)) {          \
        GROUPED_BODY(name, result_count, EACH_MEMBER(NEAR_ARGUMENT));                              \
    }                                                                                              \
    LANES_CALLED void grouped_##name(Floats *results, EACH_MEMBER(FIRST_PARAMETER)) {              \
        if (has_far_angle((Floats[]){EACH_MEMBER(FIRST_ARGUMENT)}, INTERLEAVE)) {                  \
            grouped_far_##name(results, EACH_MEMBER(FIRST_ARGUMENT));                              \
            return;                                                                                \
        }                                                                                          \
        GROUPED_BODY(name, result_count, EACH_MEMBER(FIRST_ARGUMENT))                              \
    }
GROUPED_ANGLES(sin, 1)
GROUPED_ANGLES(cos, 1)
GROUPED_ANGLES(sin_cos, 2)
GROUPED_1(exp2)
GROUPED_1(log2)
GROUPED_1(log2_of_base)

LANES_CALLED void grouped_atan2(Floats *results, EACH_MEMBER(FIRST_PARAMETER),
                                EACH_MEMBER(SECOND_PARAMETER)) {
    GROUPED_BODY(atan2, 1, EACH_MEMBER(FIRST_ARGUMENT), EACH_MEMBER(SECOND_ARGUMENT))
}
