// Judges every pair, and summarises the verdicts.
#include "core/diff/diff.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/diff/views.h"
#include "core/image/png_encoder.h"
#include "core/os/file.h"
#include "core/os/output_file.h"

typedef struct {
    Diff *diff;
    const char *heat_folder;
} Judging;

bool pair_load(const Pair *pair, PictureWorker *worker, Loaded *expected, Loaded *actual,
               Error *error) {
    expected->picture = pair->has_golden ? &pair->golden : NULL;
    actual->picture = pair->actual;
    return picture_load_both(worker, expected, actual, error);
}

bool pair_heat_path(const Pair *pair, const char *folder, char path[PATH_MAX], Error *error) {
    const char *name = pair->golden.name;
    const size_t stem = strlen(name) - (path_has_extension(name, ".png") ? strlen(".png") : 0);
    return snprintf(path, PATH_MAX, "%s/%.*s.diff.png", folder, (int)stem, name) < PATH_MAX ||
           fail_input(error, "the path of the heat map for %s is too long", name);
}

static bool mark_unreadable(Pair *pair, const Loaded *side, Error *error) {
    pair->verdict = VERDICT_UNREADABLE;
    pair->problem = strdup(side->problem.message);
    return pair->problem || fail_memory(error);
}

static bool judge_pixels(Pair *pair, const Rule *rule, const Image *expected, const Image *actual,
                         Error *error) {
    if (!compare_images(expected, actual, rule, &pair->difference, error))
        return fail_within(error, "%s", pair->golden.path);
    pair->verdict =
        rule_accepts(rule, &pair->difference.stats) ? VERDICT_PASSED : VERDICT_DIFFERENT;
    Difference whole = pair->difference;
    if (rule->ignored.count > 0 && stats_max(&whole.stats) == 0 &&
        !compare_images(expected, actual, &(Rule){0}, &whole, error))
        return false;
    pair->identical = stats_max(&whole.stats) == 0;
    return true;
}

static bool give_verdict(Pair *pair, const Rule *rule, const Loaded *expected, const Loaded *actual,
                         Error *error) {
    if (expected->image)
        pair->expected_format = expected->image->format;
    if (actual->image)
        pair->actual_format = actual->image->format;
    pair->actual_unreadable = actual->picture && !actual->image;
    if (pair->actual_unreadable)
        return mark_unreadable(pair, actual, error);
    if (expected->picture && !expected->image)
        return mark_unreadable(pair, expected, error);

    if (!expected->image || !actual->image)
        pair->verdict = expected->image ? VERDICT_MISSING : VERDICT_EXTRA;
    else if (!same_size(pair->expected_format, pair->actual_format))
        pair->verdict = VERDICT_RESIZED;
    else
        return judge_pixels(pair, rule, expected->image, actual->image, error);
    return true;
}

static bool save_png(const Image *image, const char *path, Error *error) {
    OutputFile file;
    return output_file_open(&file, path, error) &&
           output_file_close(
               &file, png_encode_fast(image, (PngText){0}, output_file_write, &file, error), error);
}

static bool judge_pair(void *context, int index, PictureWorker *worker, Error *error) {
    const Judging *judging = context;
    const Rule *rule = &judging->diff->rule;
    Pair *pair = &judging->diff->pairs.items[index];
    if (!pair->has_golden && !pair->actual->path) {
        pair->verdict = VERDICT_EXTRA; // drawing it would tell no more
        pair->actual_format = worker->selection->scene->format;
        return true;
    }
    Loaded expected, actual;
    if (!pair_load(pair, worker, &expected, &actual, error) ||
        !give_verdict(pair, rule, &expected, &actual, error))
        return false;
    if (!judging->heat_folder || pair->verdict != VERDICT_DIFFERENT)
        return true;
    char path[PATH_MAX];
    Image heat;
    return pair_heat_path(pair, judging->heat_folder, path, error) &&
           view_heat(expected.image, actual.image, rule, view_whole(expected.image, 1),
                     &worker->view_pixels, &heat, error) &&
           save_png(&heat, path, error);
}

// Among the pairs of one verdict.
static void find_worst(const Diff *diff, Verdict verdict, Summary *summary) {
    for (size_t i = 0; i < diff->pairs.count; i++) {
        const Pair *pair = &diff->pairs.items[i];
        const DiffStats *stats = &pair->difference.stats;
        if (pair->verdict != verdict || stats_max(stats) == 0)
            continue;
        if (!summary->worst || stats_psnr(stats) < stats_psnr(&summary->worst->difference.stats))
            summary->worst = pair;
        if (!summary->worst_pixel ||
            stats_max(stats) > stats_max(&summary->worst_pixel->difference.stats))
            summary->worst_pixel = pair;
    }
}

static Summary summarize(const Diff *diff) {
    Summary summary = {0};
    double squared_error = 0, samples = 0;
    bool only_alpha = true;
    for (size_t i = 0; i < diff->pairs.count; i++) {
        const Pair *pair = &diff->pairs.items[i];
        const DiffStats *stats = &pair->difference.stats;
        summary.counts[pair->verdict]++;
        if (!summary.first && pair->verdict != VERDICT_PASSED)
            summary.first = pair;
        squared_error += (double)stats->squared_error;
        samples += stats_samples(stats);
        only_alpha &= pair->verdict == VERDICT_PASSED ? stats->color_max <= diff->rule.tolerance
                                                      : rule_sees_only_alpha(&diff->rule, stats);
    }
    summary.psnr = samples > 0 ? psnr_of(squared_error, samples) : NAN;
    summary.only_alpha = summary.first && only_alpha;
    find_worst(diff, summary.first ? VERDICT_DIFFERENT : VERDICT_PASSED, &summary);
    return summary;
}

bool diff_judge(Diff *diff, const char *heat_folder, Ticker ticker, Error *error) {
    Judging judging = {diff, heat_folder};
    if (!picture_loop(&diff->actual, diff->pairs.count, judge_pair, &judging, ticker, error))
        return false;
    diff->summary = summarize(diff);
    return true;
}

bool diff_remove_old_heat_maps(const Diff *diff, const char *heat_folder, Error *error) {
    char path[PATH_MAX];
    for (size_t i = 0; i < diff->pairs.count; i++)
        if (diff->pairs.items[i].verdict != VERDICT_DIFFERENT &&
            !(pair_heat_path(&diff->pairs.items[i], heat_folder, path, error) &&
              output_file_remove(path, error)))
            return false;
    return true;
}

void diff_free(Diff *diff) {
    for (size_t i = 0; i < diff->pairs.count; i++)
        free(diff->pairs.items[i].problem);
    free(diff->pairs.items);
    free(diff->rule.ignored.items);
    picture_set_free(&diff->expected);
    picture_set_free(&diff->actual);
}
