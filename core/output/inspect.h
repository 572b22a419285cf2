// Finding out what a file is before it is replaced. Each file format has one Inspector; a new
// format adds one, and a line to inspect_file().
#pragma once

#include "core/image/png_decoder.h"
#include "core/output/stamp.h"

typedef enum {
    FILE_ABSENT,
    FILE_BROKEN,  // empty or unreadable, so of no value
    FILE_FOREIGN, // another program's
    FILE_ALTERED, // it has our stamp, but no longer our pixels
    FILE_INTACT,  // ours, with the pixels that were written
} FileState;

typedef struct {
    FileState state;
    Contents contents; // of our own files; for a foreign PNG, only its size and depth
    Stamp stamp;       // of a picture; else empty
} ExistingFile;

// Reused from file to file; all zeros is new. A result's frames are valid until the next use.
typedef struct {
    Bytes bytes, text;
    PngDecoder decoder;
    FrameList frames;
} InspectMemory;

void inspect_memory_free(InspectMemory *memory);

// `path` is an ordinary file or none, and `kind` is what is about to be written there.
bool inspect_file(const char *path, OutputKind kind, InspectMemory *memory, ExistingFile *found,
                  Error *error);

// The frame number in a picture's stamp, from its header alone; else FRAME_AT_TIME.
int inspect_frame_number(const char *path);

// ---- For the inspectors

// A file that is open and not empty.
typedef struct {
    const char *path;
    int descriptor;
    OutputKind kind;
    InspectMemory *memory;
} Inspection;

// `found` starts as FILE_BROKEN, with nothing else known.
typedef bool Inspector(const Inspection *file, ExistingFile *found, Error *error);
Inspector inspect_png, inspect_exr, inspect_video;
