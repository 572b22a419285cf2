// What the name of an output means.
#pragma once

#include "core/output/name_pattern.h"
#include "core/sequence/video.h"

typedef enum { DESTINATION_FILES, DESTINATION_VIDEO, DESTINATION_RAW } DestinationKind;

typedef struct {
    DestinationKind kind;
    const char *name; // for the user; it may point into `pattern`
    NamePattern pattern;
    const VideoFormat *video;
} Destination;

// `name` is what -o gave, or NULL for the default. Fails if the selection does not suit it.
bool destination_choose(Destination *destination, const char *name, const Selection *selection,
                        Error *error);
