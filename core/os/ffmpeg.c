#include "core/os/ffmpeg.h"

#include <stdio.h>

enum { MAX_SUMMARY_LINES = 3 };

const char ffmpeg_media_formats[] =
    "aac,ac3,aiff,amr,ape,asf,au,avi,avr,caf,dsf,dts,dtshd,dv,eac3,flac,flv,gif,iff,ircam,loas,"
    "matroska,mlp,mov,mp3,mpc,mpc8,mpeg,mpegts,mxf,nistsphere,nut,ogg,oma,rm,shn,sox,tak,truehd,"
    "tta,voc,w64,wav,wtv,wv,xwma";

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

static bool only_repeats(const char *line) {
    return strstr(line, "Last message repeated") || strstr(line, "Error opening input file");
}

FfmpegSummary ffmpeg_summarize_log(const char *log) {
    FfmpegSummary summary = {""};
    for (int kept = 0; *log && kept < MAX_SUMMARY_LINES; log += strspn(log, "\r\n")) {
        char whole[sizeof summary.text / MAX_SUMMARY_LINES - 2];
        const size_t size = strcspn(log, "\r\n"), length = strlen(summary.text);
        snprintf(whole, sizeof whole, "%.*s", (int)size, log);
        log += size;
        const char *line = trim_line(whole);
        if (!strstr(summary.text, line) && !only_repeats(line))
            snprintf(summary.text + length, sizeof summary.text - length, "%s%s",
                     kept++ ? "; " : "", line);
    }
    return summary;
}
