#include "core/shader/text/listing.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool listing_add(Listing *listing, Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *piece;
    const int length = vasprintf(&piece, format, arguments);
    va_end(arguments);
    if (length < 0)
        return fail_memory(error);
    const bool ok = bytes_append(&listing->text, piece, length, error);
    free(piece);
    return ok;
}

bool listing_end_line(Listing *listing, const SourceLine *origin, Error *error) {
    return list_append(&listing->text, '\n', error) &&
           list_append(&listing->origins, origin, error);
}

void listing_free(Listing *listing) {
    free(listing->text.items);
    free(listing->origins.items);
    *listing = (Listing){0};
}

const char *name_as_written(const char *name) {
    const size_t length = strlen(REDECLARED_PREFIX);
    return strncmp(name, REDECLARED_PREFIX, length) == 0 ? name + length : name;
}

bool name_is_reserved(const char *name) {
    return strncmp(name, RESERVED_PREFIX, strlen(RESERVED_PREFIX)) == 0;
}
