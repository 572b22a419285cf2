// What the reports share: their words, and the way to a file.
#include "core/diff/report.h"

#include "core/os/output_file.h"

typedef struct {
    OutputFile file;
    Error error; // the first failure to write
} ReportFile;

const char *verdict_name(Verdict verdict) {
    static const char *const names[VERDICT_COUNT] = {"passed",  "different", "resized",
                                                     "missing", "extra",     "unreadable"};
    return names[verdict];
}

const char *channel_name(int channel) {
    static const char *const names[] = {"red", "green", "blue", "alpha"};
    return names[channel];
}

static void describe_pixels(const DiffStats *stats, const Rule *rule, Sentence *sentence) {
    if (stats_max(stats) == 0) {
        snprintf(sentence->text, sizeof sentence->text, "the same pixels");
        return;
    }
    snprintf(sentence->text, sizeof sentence->text,
             "%zu of %zu pixels differ%s%s, largest difference %.6g, PSNR %.2f dB",
             stats->differing, stats->compared, rule->tolerance > 0 ? " beyond the tolerance" : "",
             rule_sees_only_alpha(rule, stats) ? " (only in alpha)" : "",
             in_levels(stats_max(stats)), stats_psnr(stats));
}

Sentence pair_sentence(const Pair *pair, const Rule *rule) {
    Sentence sentence;
    if (pair_was_compared(pair))
        describe_pixels(&pair->difference.stats, rule, &sentence);
    else if (pair->verdict == VERDICT_RESIZED)
        snprintf(sentence.text, sizeof sentence.text, "sizes differ: expected %dx%d, actual %dx%d",
                 pair->expected_format.width, pair->expected_format.height,
                 pair->actual_format.width, pair->actual_format.height);
    else
        snprintf(sentence.text, sizeof sentence.text, "%s",
                 pair->verdict == VERDICT_MISSING ? "missing from ACTUAL"
                 : pair->verdict == VERDICT_EXTRA ? "extra: not in EXPECTED"
                                                  : pair->problem);
    return sentence;
}

static ssize_t write_to_file(void *context, const char *bytes, size_t size) {
    ReportFile *report = context;
    const bool ok = report->error.kind == ERROR_NONE &&
                    output_file_write(&report->file, bytes, size, &report->error);
    return ok ? (ssize_t)size : 0;
}

static bool write_report(ReportFile *report, ReportWriter *writer, const Diff *diff, Error *error) {
    FILE *out = fopencookie(report, "w", (cookie_io_functions_t){.write = write_to_file});
    if (!out)
        return fail_memory(error);
    const bool ok = writer(out, diff, error);
    fclose(out);
    if (ok && report->error.kind != ERROR_NONE)
        *error = report->error;
    return ok && report->error.kind == ERROR_NONE;
}

bool report_save(const char *path, ReportWriter *writer, const Diff *diff, Error *error) {
    ReportFile report = {.error.kind = ERROR_NONE};
    return output_file_open(&report.file, path, error) &&
           output_file_close(&report.file, write_report(&report, writer, diff, error), error);
}
