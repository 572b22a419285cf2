// What is changed in a video file after ffmpeg has written it.
#pragma once

#include "core/os/output_file.h"

typedef enum { CONTAINER_QUICKTIME, CONTAINER_WEBM, CONTAINER_GIF } VideoContainer;

// Reserves room for the stamp. In a GIF that `has_alpha`, it also has every frame cleared before
// the next.
bool video_container_finish(VideoContainer container, bool has_alpha, const OutputFile *file,
                            Error *error);
