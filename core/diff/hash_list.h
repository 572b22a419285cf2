// Lists of pixel hashes, a line a picture: "xxh128:DIGITS  LABEL". The label is the frame's number,
// or in a folder that is not one sequence the picture's escaped path.
#pragma once

#include <stdio.h>

#include "core/diff/picture_set.h"
#include "core/diff/pixel_hash.h"

typedef struct {
    PixelHash hash;
    const char *label;
} HashEntry;

// All zeros is an empty one. Release it after a failure too.
typedef struct {
    LIST(HashEntry) entries;
    Arena arena;
} HashList;

// Hashes every picture. `numbered` labels them by frame; a lone picture without a number is 0.
bool hash_list_make(HashList *list, const PictureSet *set, bool numbered, Ticker ticker,
                    Error *error);

// `text` has a NUL after its `size` bytes. Messages give the line. A list without hashes fails.
bool hash_list_parse(HashList *list, const char *text, size_t size, Error *error);

void hash_list_write(FILE *out, const HashList *list);
void hash_list_free(HashList *list);

typedef enum {
    MISMATCH_DIFFERENT,
    MISMATCH_MISSING, // listed, but there is no such picture
    MISMATCH_EXTRA,   // a picture that is not listed
    MISMATCH_COUNT,
} MismatchKind;

typedef struct {
    MismatchKind kind;
    const char *label;
} Mismatch;

typedef LIST(Mismatch) Mismatches;

// Appends to `mismatches`, by rising label. It sorts both lists.
bool hash_list_check(HashList *stored, HashList *found, Mismatches *mismatches, Error *error);
