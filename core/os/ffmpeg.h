// What all calls of ffmpeg share. A user's file reaches it only as a descriptor, never by name.
#pragma once

#include "core/os/subprocess.h"

#define FFMPEG_PACKAGE "ffmpeg"

// The first arguments. The log then holds errors alone.
#define FFMPEG "ffmpeg", "-nostdin", "-v", "error"

// The arguments that open `file`, such as LENT_FILE_0 or "/dev/stdin", and nothing else. `formats`
// names the demuxers that may read it, parted by commas. It must hold none that follows links to
// other files or to the network (concat, dash, hls, imf, sdp and the like).
#define FFMPEG_INPUT(formats, file)                                                                \
    "-protocol_whitelist", "file", "-format_whitelist", formats, "-i", file

// Sound files, and the containers of video.
extern const char ffmpeg_media_formats[];

typedef struct {
    char text[512];
} FfmpegSummary;

// A log as one line for a message: its first few different lines, without the addresses that ffmpeg
// prints. It is empty if the log is.
FfmpegSummary ffmpeg_summarize_log(const char *log);
