// The state of a sequence on disk.
#pragma once

#include "core/output/name_pattern.h"
#include "core/output/overwrite.h"
#include "core/sequence/frame_loop.h"

typedef enum {
    FRAME_DONE, // made from the same inputs, and unaltered
    FRAME_MISSING,
    FRAME_CORRUPT, // empty or broken
    FRAME_STALE,   // from other inputs, for another frame, or another program's
    FRAME_ALTERED, // it has our stamp, but no longer our pixels
    FRAME_STATUS_COUNT,
} FrameStatus;

// The file of selection->frames.items[index].
typedef struct {
    int index, frame;
    const char *path;
    ExistingFile found;
    FileVersion version;
} ScannedFrame;

FrameStatus frame_status(const Selection *selection, const ScannedFrame *file);

typedef bool FrameVisitor(void *context, const ScannedFrame *frame, Error *error);

// Inspects each selected frame's file, on all threads. Fails if one is an input of the scene.
bool sequence_scan(const Selection *selection, const NamePattern *pattern, FrameVisitor *visit,
                   void *context, Ticker ticker, Error *error);

// "shot2####.png" has names that "shot####.png" matches too, since padding is a minimum. Their
// stamps tell them apart: shot20007.png is frame 7, not 20007.
bool sequence_scan_is_of_another(const NamePattern *pattern, int frame);

// Replaces `frames` with the numbers of the files that match but lie outside the scene's range,
// leaving out those of another sequence.
bool sequence_scan_extras(const Scene *scene, const NamePattern *pattern, FrameList *frames,
                          Error *error);
