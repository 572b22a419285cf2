// What a frame can be written as: its colour, or data about the surfaces that it shows. Users call
// these passes; here they are AOVs (arbitrary output variables), since a pass is a step of drawing.
#pragma once

#include <stdbool.h>

typedef enum { AOV_COLOR, AOV_DEPTH, AOV_NORMAL, AOV_ID, AOV_MOTION, AOV_COUNT } Aov;

// Bit i stands for Aov i.
typedef unsigned AovSet;

enum {
    COLOR_ONLY = 1 << AOV_COLOR,
    // These are taken at one point and one time. A mean of two depths or ids would be of neither.
    UNAVERAGED_AOVS = 1 << AOV_DEPTH | 1 << AOV_ID,
};

#define FOR_EACH_AOV(aov, set)                                                                     \
    for (Aov aov = 0; (aov) < AOV_COUNT; (aov)++) /* NOLINT(bugprone-macro-parentheses) */         \
        if ((set) >> (aov)&1)

static inline bool aov_set_is_single(AovSet set) {
    return __builtin_popcount(set) == 1;
}

static inline Aov aov_set_first(AovSet set) {
    return __builtin_ctz(set);
}

extern const char *const aov_names[]; // indexed by Aov; ends with NULL

// Such as "color,depth".
typedef struct {
    char text[sizeof "color,depth,normal,id,motion"];
} AovNames;

AovNames aov_set_names(AovSet set);

// The inverse. The list ends at a blank or a NUL, and unknown names are left out.
AovSet aov_set_parse(const char *names);

// An AOV as a layer of an EXR file.
typedef struct {
    const char *channels[4];
    int channel_count;
    bool half; // 16-bit floats are precise enough
} AovLayer;

extern const AovLayer aov_layers[AOV_COUNT];

// How many channels of a framebuffer it fills. Only the colour and normals can have an alpha.
static inline int aov_drawn_channels(Aov aov, bool has_alpha) {
    return aov == AOV_COLOR || aov == AOV_NORMAL ? 3 + has_alpha : aov_layers[aov].channel_count;
}
