// Recognises a sequence that fails only because it is a frame early or late.
#include <stdatomic.h>

#include "core/diff/diff.h"

// Tries EXPECTED's frame n against ACTUAL's frame n + shift, wherever either of those failed.
typedef struct {
    const Rule *rule;
    const Pair *pairs; // of one sequence, from its first failure on
    int shift;
    atomic_bool matched, refuted;
} ShiftTest;

static bool compare_shifted(void *context, int index, PictureWorker *worker, Error *error) {
    ShiftTest *test = context;
    const Pair *earlier = &test->pairs[index], *later = earlier + 1;
    if (later->golden.frame - 1 != earlier->golden.frame ||
        (earlier->verdict == VERDICT_PASSED && later->verdict == VERDICT_PASSED))
        return true;
    Pair crossed = test->shift > 0 ? *earlier : *later;
    crossed.actual = test->shift > 0 ? later->actual : earlier->actual;
    if (!crossed.has_golden || !crossed.actual)
        return true;

    Loaded expected, actual;
    if (!pair_load(&crossed, worker, &expected, &actual, error))
        return false;
    Difference difference;
    if (expected.image && actual.image && same_size(expected.image->format, actual.image->format) &&
        compare_images(expected.image, actual.image, test->rule, &difference, error) &&
        rule_accepts(test->rule, &difference.stats)) {
        test->matched = true;
        return true;
    }
    test->refuted = true;
    return picture_loop_stop(error);
}

// A shift fails at least two frames, and leaves pictures without a match on both sides. Returns the
// first failure if that is so.
static const Pair *first_failure_if_shiftable(const Pair *pairs, size_t count) {
    const Pair *first = NULL;
    size_t counts[VERDICT_COUNT] = {0};
    for (size_t i = count; i-- > 0;) {
        counts[pairs[i].verdict]++;
        first = pairs[i].verdict != VERDICT_PASSED ? &pairs[i] : first;
    }
    const bool both_sides =
        counts[VERDICT_DIFFERENT] > 0 || (counts[VERDICT_MISSING] > 0 && counts[VERDICT_EXTRA] > 0);
    return both_sides && count - counts[VERDICT_PASSED] >= 2 ? first : NULL;
}

static bool find_shift_in_sequence(Diff *diff, const Pair *pairs, size_t count, Error *error) {
    const Pair *first = first_failure_if_shiftable(pairs, count);
    for (int shift = 1; first && shift >= -1; shift -= 2) {
        ShiftTest test = {&diff->rule, first, shift, false, false};
        if (!picture_loop(&diff->actual, pairs + count - 1 - first, compare_shifted, &test,
                          (Ticker){0}, error))
            return false;
        if (test.matched && !test.refuted) {
            diff->summary.shift = shift;
            diff->summary.shifted = first;
            break;
        }
    }
    return true;
}

bool diff_find_shift(Diff *diff, Error *error) {
    const Pair *pairs = diff->pairs.items;
    for (size_t start = 0, end = 1; start < diff->pairs.count && !diff->summary.shift;
         start = end++) {
        while (end < diff->pairs.count &&
               picture_same_sequence(&pairs[start].golden, &pairs[end].golden))
            end++;
        if (!find_shift_in_sequence(diff, pairs + start, end - start, error))
            return false;
    }
    return true;
}
