// Parsing a stretch of an OBJ file without knowing what came before, so that threads can share a
// file. Whatever depends on earlier lines is left for obj_geometry.c, which joins the chunks in
// order.
#pragma once

#include "core/obj/obj_text.h"
#include "core/obj/soup.h"

// A corner's index that counts back from its line is stored as the place among the chunk's own
// items, which is negative for an earlier chunk's, less this. No file has half as many items.
enum { OBJ_RELATIVE = 1 << 30 };

typedef enum { OBJ_MATERIAL, OBJ_LIBRARY, OBJ_SMOOTHING, OBJ_OBJECT, OBJ_GROUP } ObjDirectiveKind;

typedef struct {
    ObjDirectiveKind kind;
    int first_triangle;
    Word name; // of a material, libraries, an object or a group
    int group; // for smoothing
} ObjDirective;

// The index that asks for the most items, and so is out of range if any is.
typedef struct {
    int needs; // that many items
    int written, line;
} ObjReach;

typedef struct {
    Cursor cursor; // on failure, at the faulty line

    Soup soup; // without runs; colours are as written
    LIST(ObjDirective) directives;
    ObjReach forward[ATTRIBUTE_COUNT];  // in the whole file
    ObjReach backward[ATTRIBUTE_COUNT]; // before the chunk
    bool has_relative;

    LIST(Corner) face;
} ObjChunk;

// `end` is at a line end that is not continued. `chunk` is all zeros or an earlier chunk, whose
// memory is reused.
bool obj_chunk_parse(ObjChunk *chunk, const char *start, const char *end, Error *error);
void obj_chunk_free(ObjChunk *chunk);
