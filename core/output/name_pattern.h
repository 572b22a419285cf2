// The names of a numbered sequence: "out/shot_####.png" or "out/shot_%04d.png".
#pragma once

#include <linux/limits.h>

#include "core/output/frame_list.h"

typedef struct {
    char text[PATH_MAX];
    int token_start, token_end; // the part of `text` that the number replaces
    int digits;                 // the least that a number has; 0 if `text` names a single file
} NamePattern;

// Only the file name is searched for a token. Of several, the widest is the number and the others
// are plain text, as in "take#2_####.png"; a tie is an error.
bool name_pattern_parse(NamePattern *pattern, const char *text, Error *error);

// FOLDER/STEM_####.png, or FOLDER/STEM.png if not `numbered`, with both parts as plain text. An
// empty folder is the working one.
bool name_pattern_in_folder(NamePattern *pattern, const char *folder, const char *stem,
                            bool numbered, Error *error);

// Returns `path`. A frame is 0 or more, unless the pattern names a single file.
char *name_pattern_path(const NamePattern *pattern, int frame, char path[PATH_MAX]);

// Whether `file_name`, which has no folder, is exactly what some frame is called.
bool name_pattern_match(const NamePattern *pattern, const char *file_name, int *frame);

// Whether a lone path names `frame` of some sequence, as when a script gives "-o shot_0007.png".
// Its file name must have the number: in four digits or more, or with a neighbouring number's file
// beside it.
bool name_is_of_frame(const char *path, int frame);

// Replaces `frames` with those that a numbered pattern finds on disk. A missing folder has none.
bool name_pattern_find(const NamePattern *pattern, FrameList *frames, Error *error);
