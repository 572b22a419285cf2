// The pictures that an operand of `diff` or `hash` stands for.
#pragma once

#include "core/output/name_pattern.h"
#include "core/sequence/frame_loop.h"

enum { NO_FRAME = FRAME_AT_TIME };

typedef struct {
    const char *path;             // NULL for a scene's frame
    const char *name;             // the end of `path`: from the operand's folder, or the file name
    int frame;                    // the last number in the file name, or NO_FRAME
    int number_start, number_end; // where that is in `name`
} Picture;

typedef enum { SET_FILE, SET_FOLDER, SET_PATTERN, SET_SCENE } SetKind;

typedef struct {
    SetKind kind;
    const char *operand;
    LIST(Picture) pictures;     // in picture_order
    NamePattern pattern;        // of SET_PATTERN
    bool has_exr_files;         // of SET_FOLDER; they are not among the pictures
    const Selection *selection; // of SET_SCENE
    Arena arena;
} PictureSet;

// What is on disk decides; else the text does.
SetKind picture_set_kind(const char *operand);

// Lists a file, the PNGs in a folder and its subfolders, or those that fit a pattern. Links are
// followed. What does not exist is an error, or empty if `may_be_new`; what cannot be listed is
// always an error. Release the set after a failure too.
bool picture_set_list(PictureSet *set, const char *operand, bool may_be_new, Error *error);
bool picture_set_of_scene(PictureSet *set, const char *operand, const Selection *selection,
                          Error *error);
void picture_set_free(PictureSet *set);

// Drops the pictures whose numbers are not among `frames`.
void picture_set_keep(PictureSet *set, const FrameList *frames);

// Whether a folder holds one numbered sequence and nothing else.
bool picture_set_is_sequence(const PictureSet *set);

// Both make a folder into a pattern. The first needs a folder that is a sequence.
bool picture_set_adopt_own_pattern(PictureSet *set, Error *error);
bool picture_set_adopt_pattern(PictureSet *set, const NamePattern *pattern, Error *error);

// The picture that would stand for `other` in this set of files.
bool picture_set_counterpart(PictureSet *set, const Picture *other, Picture *picture, Error *error);

// Keeps each sequence together, by rising number. The extension's letter case does not count.
int picture_order(const Picture *a, const Picture *b);

// Whether the names differ only in their numbers.
bool picture_same_sequence(const Picture *a, const Picture *b);
