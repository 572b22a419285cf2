// A struct while it is being read: its fields as written, and what plain fields cannot hold.
#pragma once

#include "core/loader/document.h"

// The animation of one field.
typedef struct {
    Track track;
    const Param *param;
    const cJSON *json; // what it was read from
    const Origin *origin;
    const char *place;
    double period; // adding this gives the same value, as 360 does to an angle; else 0
} Animated;

// There is one for every 8 bytes of the struct, so a field's offset leads to its own. Only the
// fields that are made of doubles use theirs.
typedef struct {
    const Animated *animated;
    const struct TextureChoice *texture;
    bool given; // the scene chose this number, colour or picture; it is not the default
} FieldInfo;

typedef struct {
    char *fields;
    FieldInfo *info;
} Builder;

static inline size_t field_info_count(size_t struct_size) {
    return (struct_size + sizeof(double) - 1) / sizeof(double);
}

// The part of the struct that begins at `offset`.
static inline Builder builder_at(Builder builder, size_t offset) {
    return (Builder){builder.fields + offset, builder.info + offset / sizeof(double)};
}

// A builder of the table's struct in scratch memory: all zeros, or a copy of `original`.
bool builder_allocate(Loader *loader, const ParamTable *table, Builder *builder);
bool builder_clone(Loader *loader, const ParamTable *table, Builder original, Builder *builder);

void builder_copy(Builder to, Builder from, size_t size);
void builder_clear(Builder builder, size_t size);
