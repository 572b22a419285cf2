// A video's stamp lies in a part of its container that players skip. Unlike metadata, it is not
// copied into a file that someone makes from ours.
#pragma once

#include "core/os/output_file.h"
#include "core/output/stamp.h"

// The container reserves VIDEO_STAMP_BYTES that start with the mark, within VIDEO_STAMP_REACH bytes
// of either end of the file.
#define VIDEO_MARK "sonarfx v2 video"
enum { VIDEO_STAMP_BYTES = 176, VIDEO_STAMP_REACH = 4096 };

// Fills them in, with a checksum of all the other bytes. Nothing may be written afterwards.
bool video_stamp_write(const OutputFile *file, const Scene *scene, const Contents *contents,
                       Error *error);
