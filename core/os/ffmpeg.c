#include "core/os/ffmpeg.h"

#include <stdio.h>

enum { MAX_SUMMARY_LINES = 3 };

// "[mp3float @ 0x55d0c8] Header missing" and "/dev/fd/3: Invalid data." become "Header missing" and
// "Invalid data".
static const char *trim_line(char *line) {
    for (size_t size = strlen(line); size > 0 && strchr(". ", line[size - 1]);)
        line[--size] = '\0';
    line += strspn(line, " ");
    for (char *end; *line == '[' && (end = strstr(line, "] "));)
        line = end + 2;
    const char *colon = strstr(line, ": ");
    return colon && strncmp(line, "/dev/", 5) == 0 ? colon + 2 : line;
}

FfmpegSummary ffmpeg_summarize_log(const char *log) {
    FfmpegSummary summary = {""};
    for (int kept = 0; *log && kept < MAX_SUMMARY_LINES; log += strspn(log, "\r\n")) {
        char whole[sizeof summary.text / MAX_SUMMARY_LINES - 2];
        const size_t size = strcspn(log, "\r\n"), length = strlen(summary.text);
        snprintf(whole, sizeof whole, "%.*s", (int)size, log);
        log += size;
        const char *line = trim_line(whole);
        if (!strstr(summary.text, line) && !strstr(line, "Last message repeated"))
            snprintf(summary.text + length, sizeof summary.text - length, "%s%s",
                     kept++ ? "; " : "", line);
    }
    return summary;
}
