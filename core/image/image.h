// Pictures in memory.
#pragma once

#include <stdint.h>

#include "core/base/memory.h"

// What a file says of its samples.
typedef enum {
    IMAGE_COLOR,     // sRGB
    IMAGE_DATA,      // numbers, in no colour space
    IMAGE_GREY_DATA, // the same, where red, green and blue are equal and only one is stored
} ImageContent;

// Always four channels, RGBA, top row first, with no gaps. 16-bit samples are in the CPU's order.
typedef struct {
    int width, height;
    int depth;      // bits a sample: 8 or 16
    bool has_alpha; // false: every alpha is full, and a file is written as RGB
    ImageContent content;
} ImageFormat;

typedef struct {
    ImageFormat format;
    uint8_t *pixels;
} Image;

// Pictures are drawn and compressed in bands of this many rows; the last may have fewer.
enum { BAND_ROWS = 32 };

// Rows of a picture, lent for the length of a call. A whole cache line may be read past a row.
typedef struct {
    int top, rows; // `top` is a multiple of BAND_ROWS
    const uint8_t *pixels;
    size_t stride; // bytes from one row to the next
} Band;

// The same for any number of channels of floats, each in rows of its own.
enum { MAX_FLOAT_CHANNELS = 16 };

typedef struct {
    const float *first; // or NULL, if all are 1
    size_t stride;      // floats
} FloatRows;

typedef struct {
    int top, rows;
    FloatRows channels[MAX_FLOAT_CHANNELS];
} FloatBand;

static inline size_t image_pixel_bytes(ImageFormat format) {
    return (size_t)format.depth / 2;
}

static inline size_t image_row_bytes(ImageFormat format) {
    return format.width * image_pixel_bytes(format);
}

static inline size_t image_bytes(ImageFormat format) {
    return format.height * image_row_bytes(format);
}

static inline uint8_t *image_pixel(const Image *image, int x, int y) {
    return image->pixels + y * image_row_bytes(image->format) +
           x * image_pixel_bytes(image->format);
}

static inline int image_band_count(ImageFormat format) {
    return (format.height + BAND_ROWS - 1) / BAND_ROWS;
}

// The pixels are uninitialised, with a spare cache line after them.
bool image_create(Image *image, ImageFormat format, Error *error);
void image_free(Image *image);

Band image_band(const Image *image, int index);

// Whether every sample is an 8-bit value, which at 16 bits is a multiple of 257.
bool image_fits_8_bits(const Image *image);
