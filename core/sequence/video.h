// Rendering a selection in order, to a video file or as raw frames.
#pragma once

#include "core/sequence/video_format.h"

// The selection is one unbroken range. `force` is that of the OverwriteCheck.
bool video_render(const Selection *selection, const VideoFormat *format, const char *path,
                  bool force, Ticker ticker, Error *error);

// RGBA, top row first, with 16-bit samples little-endian.
bool video_render_raw(const Selection *selection, int descriptor, const char *name, Ticker ticker,
                      Error *error);
