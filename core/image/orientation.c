#include "core/image/orientation.h"

#include <string.h>

// Exif's orientations are 1 to 8.
enum { UPRIGHT = 1, FIRST_SIDEWAYS = 5, LAST_ORIENTATION = 8 };

typedef struct {
    const uint8_t *bytes;
    size_t size;
    bool little_endian;
} Data;

// 0 if it lies beyond the end.
static size_t number_at(Data data, size_t at, size_t length) {
    size_t number = 0;
    for (size_t i = 0; i < length && at + length <= data.size; i++)
        number = number << 8 | data.bytes[at + (data.little_endian ? length - 1 - i : i)];
    return number;
}

// Exif data is a TIFF file, whose header points to a count and that many entries.
static int exif_orientation(Data tiff) {
    enum { ORIENTATION_TAG = 0x112, ENTRY_BYTES = 12, VALUE_OFFSET = 8 };
    tiff.little_endian = number_at(tiff, 0, 1) == 'I';
    const size_t directory = number_at(tiff, 4, 4);
    for (size_t i = 0; i < number_at(tiff, directory, 2); i++) {
        const size_t entry = directory + 2 + i * ENTRY_BYTES;
        if (number_at(tiff, entry, 2) == ORIENTATION_TAG)
            return (int)number_at(tiff, entry + VALUE_OFFSET, 2);
    }
    return UPRIGHT;
}

// Each segment before the pixels is a marker, and then a length that counts itself.
static int jpeg_orientation(Data file) {
    enum { START_OF_IMAGE = 0xffd8, START_OF_SCAN = 0xffda, APP1 = 0xffe1, HEADER_BYTES = 10 };
    if (number_at(file, 0, 2) != START_OF_IMAGE)
        return UPRIGHT;
    for (size_t at = 2, length; number_at(file, at, 2) != START_OF_SCAN; at += length) {
        length = 2 + number_at(file, at + 2, 2);
        if (at + length > file.size)
            break;
        if (number_at(file, at, 2) == APP1 && length >= HEADER_BYTES &&
            memcmp(file.bytes + at + 4, "Exif", 5) == 0)
            return exif_orientation(
                (Data){file.bytes + at + HEADER_BYTES, length - HEADER_BYTES, false});
    }
    return UPRIGHT;
}

bool image_turn_upright(Image *image, const uint8_t *bytes, size_t size, Error *error) {
    const int orientation = jpeg_orientation((Data){bytes, size, false});
    if (orientation <= UPRIGHT || orientation > LAST_ORIENTATION)
        return true;
    // Each four orientations flip nothing, x, both and y, after any exchange of the axes.
    const int flips = (orientation - 1) % 4;
    const bool sideways = orientation >= FIRST_SIDEWAYS;
    const bool flip_x = flips == 1 || flips == 2, flip_y = flips >= 2;
    const ImageFormat stored = image->format;
    const int width = sideways ? stored.height : stored.width,
              height = sideways ? stored.width : stored.height;
    Image upright;
    if (!image_create(&upright,
                      (ImageFormat){width, height, stored.depth, stored.has_alpha, stored.content},
                      error))
        return false;
    const uint32_t *from = (const uint32_t *)image->pixels; // a JPEG's pixels have four bytes
    uint32_t *to = (uint32_t *)upright.pixels;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const int across = flip_x ? width - 1 - x : x, down = flip_y ? height - 1 - y : y;
            *to++ = from[sideways ? across * stored.width + down : down * stored.width + across];
        }
    image_free(image);
    *image = upright;
    return true;
}
