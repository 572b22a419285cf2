// A judged diff as text, JSON, JUnit XML or a web page. The caller checks the stream for errors.
#pragma once

#include <stdio.h>

#include "core/diff/diff.h"

void report_text(FILE *out, const Diff *diff);

// The members of the JSON object, without its braces, so that a caller can add more.
void report_json_members(FILE *out, const Diff *diff);

typedef bool ReportWriter(FILE *out, const Diff *diff, Error *error);
bool report_junit(FILE *out, const Diff *diff, Error *error);
bool report_html(FILE *out, const Diff *diff, Error *error); // loads failed pairs again

// Writes a file that has its name only when it is whole.
bool report_save(const char *path, ReportWriter *writer, const Diff *diff, Error *error);

// ---- The words that the reports share

typedef struct {
    char text[sizeof((Error){0}).message];
} Sentence;

const char *verdict_name(Verdict verdict);
const char *channel_name(int channel);

// Why the pair has its verdict. It may hold a path, and is not escaped.
Sentence pair_sentence(const Pair *pair, const Rule *rule);

// A sample or a difference in levels of 255, for "%.6g": 16-bit values have fractions.
static inline double in_levels(int sample) {
    return (double)sample / LEVEL;
}
