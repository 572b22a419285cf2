// One comparison of two sets of pictures: their pairs, a verdict on each, and the summary.
#pragma once

#include "core/diff/compare.h"
#include "core/diff/picture_loop.h"

typedef enum {
    VERDICT_PASSED,
    VERDICT_DIFFERENT,
    VERDICT_RESIZED,
    VERDICT_MISSING, // from ACTUAL
    VERDICT_EXTRA,   // in ACTUAL
    VERDICT_UNREADABLE,
    VERDICT_COUNT,
} Verdict;

typedef struct {
    Picture golden; // where EXPECTED has the picture, or would have it
    bool has_golden;
    const Picture *actual; // or NULL

    Verdict verdict;
    ImageFormat expected_format, actual_format; // all zeros for a picture that was not loaded
    Difference difference;                      // all zeros unless the pixels were compared
    bool identical;                             // in the ignored regions too
    char *problem;                              // why a file is unreadable
    bool actual_unreadable;
} Pair;

// Its pairs are NULL where there is none. If any pair failed, the worst are among the failed.
typedef struct {
    size_t counts[VERDICT_COUNT];
    const Pair *first;       // that failed
    const Pair *worst;       // the lowest PSNR
    const Pair *worst_pixel; // the largest difference in one channel
    double psnr;             // over all compared pixels; NaN if there are none
    bool only_alpha;     // every failure is in alpha, and no colour differs beyond the tolerance
    int shift;           // 1 if ACTUAL shows each picture a frame later, -1 if earlier, or 0
    const Pair *shifted; // the first failure in that sequence
} Summary;

typedef struct {
    PictureSet expected, actual;
    Rule rule;
    LIST(Pair) pairs;
    size_t left_out; // EXPECTED's images that are not named after the scene
    Summary summary;
} Diff;

// Makes a folder into a pattern where the other set goes by numbers, and refuses kinds that do not
// go together. `updating` also refuses a guess about which images are meant.
bool diff_align(Diff *diff, bool updating, Error *error);

// Pairs the aligned sets: folders by relative path, patterns and scenes by number.
bool diff_pair(Diff *diff, Error *error);

// Judges each pair, and fills in the summary. Unless `heat_folder` is NULL, each pair that differs
// leaves a heat map there.
bool diff_judge(Diff *diff, const char *heat_folder, Ticker ticker, Error *error);

// Removes the heat maps of the pairs that no longer differ.
bool diff_remove_old_heat_maps(const Diff *diff, const char *heat_folder, Error *error);

// Sets summary.shift, by comparing the failed frames with their neighbours.
bool diff_find_shift(Diff *diff, Error *error);

// Releases the sets and the rule's regions too.
void diff_free(Diff *diff);

// Loads whichever of its pictures a pair has.
bool pair_load(const Pair *pair, PictureWorker *worker, Loaded *expected, Loaded *actual,
               Error *error);

bool pair_heat_path(const Pair *pair, const char *folder, char path[PATH_MAX], Error *error);

static inline bool pair_was_compared(const Pair *pair) {
    return pair->difference.stats.compared > 0;
}

static inline size_t diff_failures(const Diff *diff) {
    return diff->pairs.count - diff->summary.counts[VERDICT_PASSED];
}

static inline bool same_size(ImageFormat a, ImageFormat b) {
    return a.width == b.width && a.height == b.height;
}
