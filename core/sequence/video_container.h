// What is changed in a video file after ffmpeg has written it.
#pragma once

#include "core/os/output_file.h"

// Ends every video that sonarfx writes, padded with blanks to VIDEO_MARK_SIZE bytes, inside a part
// that players skip. Unlike metadata, it is not copied into a file that someone makes from ours.
#define VIDEO_MARK "sonarfx v1 video"
enum { VIDEO_MARK_SIZE = 160 };

typedef enum { CONTAINER_QUICKTIME, CONTAINER_WEBM, CONTAINER_GIF } VideoContainer;

// Adds the mark. In a GIF that `has_alpha`, it also has every frame cleared before the next.
bool video_container_finish(VideoContainer container, bool has_alpha, const OutputFile *file,
                            Error *error);
