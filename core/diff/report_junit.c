// The report for CI servers: a test case for each pair.
#include "core/diff/escape.h"
#include "core/diff/report.h"

static void write_attribute(FILE *out, const char *name, const char *text) {
    fprintf(out, " %s=\"", name);
    escape_write(out, text, ESCAPE_XML);
    fputc('"', out);
}

static void write_case(FILE *out, const Diff *diff, const Pair *pair) {
    fputs("    <testcase", out);
    write_attribute(out, "classname", diff->expected.operand);
    write_attribute(out, "name", pair->golden.name);
    if (pair->verdict == VERDICT_PASSED) {
        fputs("/>\n", out);
        return;
    }
    // Some servers show only the attribute, and some only the content.
    const char *element = pair->verdict == VERDICT_UNREADABLE ? "error" : "failure";
    const Sentence sentence = pair_sentence(pair, &diff->rule);
    fprintf(out, ">\n      <%s type=\"%s\"", element, verdict_name(pair->verdict));
    write_attribute(out, "message", sentence.text);
    fputc('>', out);
    escape_write(out, sentence.text, ESCAPE_XML);
    fprintf(out, "</%s>\n    </testcase>\n", element);
}

bool report_junit(FILE *out, const Diff *diff, Error *error) {
    (void)error;
    const size_t errors = diff->summary.counts[VERDICT_UNREADABLE];
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"sonarfx diff\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n",
            diff->pairs.count, diff_failures(diff) - errors, errors);
    for (size_t i = 0; i < diff->pairs.count; i++)
        write_case(out, diff, &diff->pairs.items[i]);
    fputs("  </testsuite>\n</testsuites>\n", out);
    return true;
}
