// The video formats, and the ffmpeg command for each.
#pragma once

#include "core/sequence/frame_loop.h"
#include "core/sequence/video_container.h"

typedef struct {
    const char *extension;
    const char *output_arguments, *audio_arguments; // words parted by blanks; NULL for no sound
    const char *opaque_pixels, *alpha_pixels;       // ffmpeg's names; NULL for a palette
    VideoContainer container;
    bool keeps_alpha;
    bool keeps_depth; // it stores more than 8 bits a sample
} VideoFormat;

// By the extension, in any letter case; NULL if that is not a video's.
const VideoFormat *video_format_of(const char *path);

// The frames that are sent to ffmpeg: RGBA, or else NV12 (image/nv12.h).
typedef struct {
    ImageFormat format;
    bool is_nv12;
} VideoFrames;

VideoFrames video_format_frames(const VideoFormat *format, const Scene *scene);

// The arguments that make ffmpeg encode the selection, from those frames on its standard input to
// LENT_FILE_0, with the sound of the WAV file LENT_FILE_1 if `has_sound`. They end with NULL.
const char *const *video_format_command(const VideoFormat *format, const Selection *selection,
                                        bool has_sound, Arena *arena, Error *error);
