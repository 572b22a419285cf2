// Parameter tables. A table describes a plain struct, one row a field, and drives parsing,
// validation, --set, animation, `sonarfx effects`, the JSON Schema and the manual.
#pragma once

#include <stddef.h>

#include "core/base/vector.h"

typedef enum {
    // kind          the field's type
    PARAM_NUMBER,  // double
    PARAM_VEC2,    // Vec2
    PARAM_VEC3,    // Vec3
    PARAM_VEC4,    // Vec4
    PARAM_COLOR,   // Color, decoded to the scene's colour space
    PARAM_INTEGER, // int
    PARAM_BOOL,    // bool
    PARAM_CHOICE,  // int or an enum: an index into `choices`
    PARAM_TEXTURE, // TextureUse; `choices` lists words that may stand in place of a texture
    PARAM_CELLS,   // CellList
} ParamKind;

typedef enum {
    PARAM_RATE = 1 << 0,     // multiplies time: at time t the field holds its integral from 0 to t
    PARAM_FIXED = 1 << 1,    // cannot be animated
    PARAM_DATA = 1 << 2,     // a colour or texture that is never decoded from sRGB
    PARAM_POSITIVE = 1 << 3, // must be above 0
    PARAM_NONZERO = 1 << 4,  // a direction: its parts must not all be 0
    PARAM_RISING = 1 << 5,   // a pair whose first part is below its second
    PARAM_BANDS = 1 << 6,    // left out in a scene with audio: the bands, scaled to a length <= 1
    PARAM_MODEL = 1 << 7,    // left out: the model's own colour or texture, if it has one
} ParamFlag;

typedef struct {
    const char *name;
    size_t offset;
    ParamKind kind;
    const char *fallback; // the default, as JSON; NULL leaves the field all zeros
    unsigned flags;
    double min, max;            // of each part, inclusive; both 0 for no range
    const char *const *choices; // ends with NULL
    const char *help;
    const char *unity; // the Unity property that the value would be copied from, or NULL
} Param;

typedef struct {
    const Param *rows;
    size_t count;
    size_t struct_size;
} ParamTable;

// Opens a row: {PARAM(Settings, speed, PARAM_NUMBER, "10"), .help = "..."}.
#define PARAM(Struct, field, param_kind, json)                                                     \
    .name = #field, .offset = offsetof(Struct, field), .kind = (param_kind), .fallback = (json)
#define PARAM_TABLE(Struct, array)                                                                 \
    { (array), sizeof(array) / sizeof((array)[0]), sizeof(Struct) }
#define PARAM_CHOICES(...)                                                                         \
    .choices = (const char *const[]) {                                                             \
        __VA_ARGS__, NULL                                                                          \
    }

typedef struct {
    int i, j;
} Cell;

// "all", or a list of [i, j].
typedef struct {
    bool all;
    size_t count;
    const Cell *cells;
} CellList;
