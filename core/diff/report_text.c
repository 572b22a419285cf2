// The summary for a terminal or a log.
#include "core/diff/escape.h"
#include "core/diff/report.h"

enum { LISTED_PER_VERDICT = 20 };

static void write_name(FILE *out, const char *label, const Pair *pair) {
    fputs(label, out);
    escape_write(out, pair->golden.name, ESCAPE_LINE);
}

static void list_failures(FILE *out, const Diff *diff) {
    size_t seen[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < diff->pairs.count; i++) {
        const Pair *pair = &diff->pairs.items[i];
        if (pair->verdict == VERDICT_PASSED || ++seen[pair->verdict] > LISTED_PER_VERDICT)
            continue;
        write_name(out, "", pair);
        fputs(": ", out);
        const Sentence sentence = pair_sentence(pair, &diff->rule);
        escape_write(out, sentence.text, ESCAPE_LINE);
        fputc('\n', out);
    }
    for (Verdict verdict = VERDICT_DIFFERENT; verdict < VERDICT_COUNT; verdict++)
        if (seen[verdict] > LISTED_PER_VERDICT)
            fprintf(out, "... and %zu more %s; --json lists them all\n",
                    seen[verdict] - LISTED_PER_VERDICT, verdict_name(verdict));
}

static void write_counts(FILE *out, const Diff *diff) {
    const char *noun = diff->pairs.count == 1 ? "frame" : "frames";
    if (diff_failures(diff) == 0) {
        fprintf(out, "%zu %s passed\n", diff->pairs.count, noun);
        return;
    }
    fprintf(out, "\n%zu of %zu %s failed", diff_failures(diff), diff->pairs.count, noun);
    const char *separator = ": ";
    for (Verdict verdict = VERDICT_DIFFERENT; verdict < VERDICT_COUNT; verdict++) {
        if (diff->summary.counts[verdict] > 0) {
            fprintf(out, "%s%zu %s", separator, diff->summary.counts[verdict],
                    verdict_name(verdict));
            separator = ", ";
        }
    }
    write_name(out, "\nfirst frame:  ", diff->summary.first);
    fputc('\n', out);
}

static void write_worst(FILE *out, const Summary *summary) {
    write_name(out, "worst frame:  ", summary->worst);
    fprintf(out, ", PSNR %.2f dB\n", stats_psnr(&summary->worst->difference.stats));
    const Difference *worst = &summary->worst_pixel->difference;
    write_name(out, "worst pixel:  ", summary->worst_pixel);
    fprintf(out, " at %d,%d: %s is %.6g, expected %.6g\n", worst->x, worst->y,
            channel_name(worst->channel), in_levels(worst->actual.rgba[worst->channel]),
            in_levels(worst->expected.rgba[worst->channel]));
    fprintf(out, "overall PSNR: %.2f dB\n", summary->psnr);
}

void report_text(FILE *out, const Diff *diff) {
    const Summary *summary = &diff->summary;
    list_failures(out, diff);
    write_counts(out, diff);
    if (summary->worst)
        write_worst(out, summary);
    if (summary->only_alpha)
        fputs("only alpha differs\n", out);
    if (summary->shift) {
        write_name(out, "shifted by one frame: from ", summary->shifted);
        fprintf(out, " on, ACTUAL is a frame %s\n", summary->shift > 0 ? "late" : "early");
    }
}
