// The video formats, and the ffmpeg command for each.
#pragma once

#include "core/sequence/frame_loop.h"

// Closes every video that sonarfx writes, inside a part that players skip. Unlike metadata, it is
// not copied into a file that someone makes from ours.
#define VIDEO_MARK "sonarfx v1 video"

typedef struct {
    const char *extension;
    const char *output_arguments, *audio_arguments; // words parted by blanks; NULL for no sound
    const char *opaque_pixels, *alpha_pixels;       // ffmpeg's names; NULL for a palette
    const char *ending;                             // holds the mark
    size_t ending_size;
    int ending_overlap; // how many of ffmpeg's last bytes it replaces
    bool keeps_alpha;
} VideoFormat;

// By the extension, in any letter case; NULL if that is not a video's.
const VideoFormat *video_format_of(const char *path);

// The arguments that make ffmpeg encode the selection, from raw `frames` on its standard input to
// LENT_FILE_0. They end with NULL.
const char *const *video_format_command(const VideoFormat *format, const Selection *selection,
                                        ImageFormat frames, Arena *arena, Error *error);
