// Drawing a video's frames, and writing them in order to an encoder or a pipe.
#pragma once

#include "core/sequence/video_format.h"

typedef struct {
    int descriptor;
    const char *name;
    bool broken; // a write has failed
} FrameStream;

// As they are drawn: RGBA, top row first, with 16-bit samples little-endian.
bool video_frames_write_raw(const Selection *selection, FrameStream *stream, Ticker ticker,
                            Error *error);

// As video_format_frames says.
bool video_frames_write(const Selection *selection, const VideoFormat *format, FrameStream *stream,
                        Ticker ticker, Error *error);
