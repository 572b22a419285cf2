// The part of a track that lies under a video's frames.
#pragma once

#include "core/base/digest.h"
#include "core/os/output_file.h"

typedef struct {
    const char *path;
    Digest digest;        // of the file when it was analysed
    double start, length; // seconds; what lies before or after the track is silence
} Excerpt;

// Writes it, as WAV, into a newly opened file. These are the very samples that were analysed: it
// fails if the track has changed since.
bool excerpt_write(const Excerpt *excerpt, const OutputFile *file, Error *error);
