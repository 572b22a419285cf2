// Parameter tables. A table describes a plain struct, one row a field, and drives parsing,
// validation, --set, animation, `sonarfx effects`, the JSON Schema and the manual.
#pragma once

#include <stddef.h>

#include "core/base/digest.h"
#include "core/base/limits.h"
#include "core/math/vector.h"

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
    PARAM_TEXT,    // const char *
    PARAM_PATH,    // const char *: an input file, as seen from the working folder
    PARAM_SECTION, // the struct that `section` describes
    PARAM_OBJECTS, // ItemList, of at most `max` such structs; `form` names one of them
    PARAM_JSON,    // const cJSON *, for the table's owner to read; `form` says what it may be
} ParamKind;

typedef enum {
    PARAM_RATE = 1 << 0,     // multiplies time: at time t the field holds its integral from 0 to t
    PARAM_FIXED = 1 << 1,    // cannot be animated
    PARAM_DATA = 1 << 2,     // a colour or texture that is never decoded from sRGB
    PARAM_POSITIVE = 1 << 3, // must be above 0
    PARAM_NONZERO = 1 << 4,  // a direction: its components must not all be 0
    PARAM_RISING = 1 << 5,   // a pair whose first component is below its second
    PARAM_BANDS = 1 << 6,    // left out in a scene with audio: the bands, scaled to a length <= 1
    PARAM_MODEL = 1 << 7,    // left out: the value of a model's material that `from_model` names
    PARAM_UNIFORM = 1 << 8,  // a vector for which one number stands for all components
    PARAM_WHOLE = 1 << 9,    // a vector of whole numbers
    PARAM_ANGLE = 1 << 10,   // degrees: 360 more is the same
    PARAM_REQUIRED = 1 << 11,
    PARAM_UNWRAPPED = 1 << 12, // a texture whose coordinates also enter the formula as they are
    PARAM_ADDED = 1 << 13,     // newer than its table: at its default it changes no fingerprint
    PARAM_MERGED = 1 << 14,    // a section whose members are read over its value so far
    PARAM_LIST = 1 << 15,      // a merged section that is written as a list; rows are "0", "1"...
    PARAM_CHANNEL = 1 << 16,   // a texture that may also be a buffer
    PARAM_CUBE = 1 << 17,      // a texture that is a cube map
    PARAM_OR_EFFECT = 1 << 18, // an effect may stand in its place, for the table's owner to read
    PARAM_SWITCH = 1 << 24,    // a section that may be written true, for its defaults, or false
} ParamFlag;

// A PARAM_MODEL row takes the factor or, if it is a texture, the map.
typedef enum {
    FROM_BASE_COLOR,
    FROM_EMISSION,
    FROM_METALLIC, // as a texture, both this and the next are glTF's metallic-roughness map
    FROM_ROUGHNESS,
    FROM_NORMAL,       // as a number, the map's scale
    FROM_OCCLUSION,    // as a number, the map's strength
    FROM_ALPHA_CUTOFF, // 0 unless the material is a cut-out
    FROM_DOUBLE_SIDED,
    FROM_LIT,
} ModelValue;

// The least value of a PARAM_POSITIVE row: its reciprocal is still within LIMIT_NUMBER.
#define PARAM_LEAST_POSITIVE 1e-9

typedef struct {
    const char *name;
    size_t offset;
    ParamKind kind;
    unsigned flags;
    const char *default_json;   // the default, as JSON; NULL leaves the field all zeros
    double min, max;            // of each component, inclusive; both 0 for no range
    const char *const *choices; // ends with NULL
    const char *help;
    const char *unity; // the Unity property that the value would be copied from, or NULL
    const struct ParamTable *section;
    const char *form; // of a PARAM_JSON row; on another, a further form that its owner reads
    double period;    // of a rate, if its row knows it: the travel after which the picture repeats
    ModelValue from_model;
} Param;

typedef struct ParamTable {
    const Param *rows;
    size_t count;
    size_t struct_size;
} ParamTable;

// A table without rows may have NULL for them.
#define PARAM_FOR_EACH(row, table)                                                                 \
    for (const Param *row = (table)->rows; /* NOLINT(bugprone-macro-parentheses) */                \
         (row) && (row) < (table)->rows + (table)->count; (row)++)

// Visits every row that is no section, within sections too:
// for (ParamWalk walk = param_walk(table); param_next_leaf(&walk);)
typedef struct {
    const Param *row;
    size_t offset; // of its field in the outermost struct

    int depth;
    struct ParamLevel {
        const ParamTable *table;
        size_t next, offset;
    } levels[LIMIT_NESTING];
} ParamWalk;

ParamWalk param_walk(const ParamTable *table);
bool param_next_leaf(ParamWalk *walk);

// Opens a row: {PARAM(Settings, speed, PARAM_NUMBER, "10"), .help = "..."}.
#define PARAM(Struct, field, param_kind, json)                                                     \
    .name = #field, .offset = offsetof(Struct, field), .kind = (param_kind), .default_json = (json)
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

// The row with this name, or NULL.
const Param *param_find(const ParamTable *table, const char *name);

// A list of objects whose members are numbers, vectors and colours.
typedef struct {
    size_t count;
    const void *items;                 // at the scene's start; NULL if the list was left out
    const unsigned *given;             // for each item, bit i: the scene gave its row i
    const struct Animation *animation; // of all the items, as one array
    Digest digest;
} ItemList;

// How many doubles the row's field is made of: 0 unless it is a number, a vector or a colour.
int param_components(const Param *param);

bool param_can_animate(const Param *param);

// The inclusive bounds of each component, with all that the row's kind and flags imply.
double param_lowest(const Param *param);
double param_highest(const Param *param);

// The index of a word in a list that ends with NULL, in any letter case; -1 if it is not there.
int param_find_word(const char *const *words, const char *word);

typedef struct {
    char text[512];
} Phrase;

// Adds to a phrase; what does not fit is dropped.
void phrase_add(Phrase *phrase, const char *format, ...) __attribute__((format(printf, 2, 3)));

// What the row allows, for messages and the manual: "a number from 0 to 1".
Phrase param_describe(const Param *param);
