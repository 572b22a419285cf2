// The state of a sequence on disk.
#pragma once

#include "core/sequence/frame_loop.h"
#include "core/sequence/name_pattern.h"

typedef enum {
    FRAME_DONE, // made from the same inputs
    FRAME_MISSING,
    FRAME_CORRUPT, // empty or broken
    FRAME_FOREIGN, // an image that sonarfx did not write
    FRAME_STALE,   // sonarfx's own, from other inputs or for another frame
    FRAME_LARGER,  // stale and whole, with more pixels than the scene has
    FRAME_STILL,   // stale, and no part of a sequence: a sheet or a lone picture
} FrameStatus;

// Gives a FrameStatus for each selected frame, to be released with free(). Unless `thorough`, only
// the headers of sonarfx's own files are read, so some corrupt ones pass for done or stale. Fails
// if a file is one of the scene's inputs.
uint8_t *survey_frames(const Selection *selection, const NamePattern *pattern, bool thorough,
                       Ticker ticker, Error *error);

// "shot2####.png" has names that "shot####.png" matches too, since padding is a minimum. Their
// stamps tell: shot20007.png is frame 7, not 20007.
bool survey_is_of_another_sequence(const NamePattern *pattern, int frame);

// Replaces `frames` with the numbers of the files that match but lie outside the scene's range,
// leaving out the frames of another sequence whose name ends in a digit.
bool survey_extras(const Scene *scene, const NamePattern *pattern, FrameList *frames, Error *error);
