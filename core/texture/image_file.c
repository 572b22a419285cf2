#include "core/texture/image_file.h"

#include <stdlib.h>

#include "core/base/limits.h"
#include "core/image/decode.h"
#include "core/image/orientation.h"

bool image_file_load(Image *image, const char *path, bool upright, Sources *sources, Error *error) {
    // The largest picture at 16 bits without compression, and half as much again.
    const size_t limit = (size_t)LIMIT_SIDE * LIMIT_SIDE * 12;
    Bytes bytes = {0};
    const bool ok = sources_read(sources, path, limit, &bytes, error) &&
                    (image_decode(bytes.items, bytes.count, path, image, error) ||
                     fail_within(error, "%s", path)) &&
                    (!upright || image_turn_upright(image, bytes.items, bytes.count, error));
    free(bytes.items);
    return ok;
}
