// The text that goes to the compiler, and for each of its lines the user's line that it came from.
#pragma once

#include "core/shader/text/source.h"

// Names that begin with this are ours. Messages show them without it.
#define RESERVED_PREFIX "sfx_"

// What a shader's own declaration of a name that we offer is renamed to begin with.
#define REDECLARED_PREFIX RESERVED_PREFIX "own_"

// All zeros is an empty listing.
typedef struct {
    Bytes text;                       // without a NUL
    LIST(const SourceLine *) origins; // NULL for a line of ours
} Listing;

// A line is written piece by piece, and then ended.
bool listing_add(Listing *listing, Error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool listing_end_line(Listing *listing, const SourceLine *origin, Error *error);

#define listing_add_line(listing, origin, error, ...)                                              \
    (listing_add(listing, error, __VA_ARGS__) && listing_end_line(listing, origin, error))

void listing_free(Listing *listing);

// A name from the compiled shader, as the user wrote it.
const char *name_as_written(const char *name);

bool name_is_reserved(const char *name);
