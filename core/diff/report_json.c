// The report for programs, and for the web page's script. It is written a pair at a time.
#include "core/diff/escape.h"
#include "core/diff/report.h"

static void write_text(FILE *out, const char *key, const char *text) {
    fprintf(out, text ? "\"%s\": " : "\"%s\": null", key);
    if (text)
        escape_json_string(out, text);
}

// JSON has no infinity, which is the PSNR of equal pictures.
static void write_psnr(FILE *out, double psnr) {
    fprintf(out, isfinite(psnr) ? "\"psnr\": %.6f" : "\"psnr\": null", psnr);
}

static void write_size(FILE *out, const char *key, ImageFormat format) {
    fprintf(out, format.width > 0 ? ", \"%s\": [%d, %d]" : ", \"%s\": null", key, format.width,
            format.height);
}

static void write_pixel(FILE *out, const char *key, Pixel pixel) {
    fprintf(out, ", \"%s\": [%.6g, %.6g, %.6g, %.6g]", key, in_levels(pixel.rgba[0]),
            in_levels(pixel.rgba[1]), in_levels(pixel.rgba[2]), in_levels(pixel.rgba[3]));
}

static void write_worst_pixel(FILE *out, const Pair *pair) {
    if (!pair || stats_max(&pair->difference.stats) == 0) {
        fputs("\"worst_pixel\": null", out);
        return;
    }
    const Difference *worst = &pair->difference;
    fputs("\"worst_pixel\": {", out);
    write_text(out, "name", pair->golden.name);
    fprintf(out, ", \"x\": %d, \"y\": %d, \"channel\": \"%s\", \"difference\": %.6g", worst->x,
            worst->y, channel_name(worst->channel), in_levels(stats_max(&worst->stats)));
    write_pixel(out, "expected", worst->expected);
    write_pixel(out, "actual", worst->actual);
    fputc('}', out);
}

static void write_pair(FILE *out, const Pair *pair, const Rule *rule) {
    const DiffStats *stats = &pair->difference.stats;
    const Sentence sentence = pair_sentence(pair, rule);
    fputs("\n    {", out);
    write_text(out, "name", pair->golden.name);
    fprintf(out, pair->golden.frame != NO_FRAME ? ", \"frame\": %d" : ", \"frame\": null",
            pair->golden.frame);
    fprintf(out, ", \"status\": \"%s\", ", verdict_name(pair->verdict));
    write_text(out, "message", sentence.text);
    write_size(out, "expected_size", pair->expected_format);
    write_size(out, "actual_size", pair->actual_format);
    fprintf(out, ", \"compared_pixels\": %zu, \"differing_pixels\": %zu, \"only_alpha\": %s, ",
            stats->compared, stats->differing,
            rule_sees_only_alpha(rule, stats) ? "true" : "false");
    write_psnr(out, stats_psnr(stats));
    fputs(", ", out);
    write_worst_pixel(out, pair);
    fputc('}', out);
}

static void write_text_line(FILE *out, const char *key, const char *text) {
    fputs(",\n  ", out);
    write_text(out, key, text);
}

void report_json_members(FILE *out, const Diff *diff) {
    const Summary *summary = &diff->summary;
    fprintf(out, "\n  \"passed\": %s", diff_failures(diff) == 0 ? "true" : "false");
    write_text_line(out, "expected", diff->expected.operand);
    write_text_line(out, "actual", diff->actual.operand);
    fprintf(out, ",\n  \"counts\": {\"total\": %zu", diff->pairs.count);
    for (Verdict verdict = VERDICT_PASSED; verdict < VERDICT_COUNT; verdict++)
        fprintf(out, ", \"%s\": %zu", verdict_name(verdict), summary->counts[verdict]);
    fputc('}', out);
    write_text_line(out, "first", summary->first ? summary->first->golden.name : NULL);
    write_text_line(out, "worst", summary->worst ? summary->worst->golden.name : NULL);
    fputs(",\n  ", out);
    write_worst_pixel(out, summary->worst_pixel);
    fputs(",\n  ", out);
    write_psnr(out, summary->psnr);
    fprintf(out, ",\n  \"only_alpha\": %s,\n  \"shift\": %d",
            summary->only_alpha ? "true" : "false", summary->shift);
    write_text_line(out, "shifted_from", summary->shifted ? summary->shifted->golden.name : NULL);
    fputs(",\n  \"frames\": [", out);
    for (size_t i = 0; i < diff->pairs.count; i++) {
        fputs(i > 0 ? "," : "", out);
        write_pair(out, &diff->pairs.items[i], &diff->rule);
    }
    fputs("\n  ]", out);
}
