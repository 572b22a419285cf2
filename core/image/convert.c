#include "core/image/convert.h"

#include "core/math/vector.h"

// From 0 to 1. The picture repeats beyond its edges.
static double sample_at(const Image *image, int x, int y, int channel) {
    const ImageFormat format = image->format;
    const uint8_t *pixel =
        image_pixel(image, (x + format.width) % format.width, (y + format.height) % format.height);
    return format.depth == 16 ? ((const uint16_t *)pixel)[channel] / 65535.0
                              : pixel[channel] / 255.0;
}

static double grey_at(const Image *image, int x, int y) {
    return (sample_at(image, x, y, 0) + sample_at(image, x, y, 1) + sample_at(image, x, y, 2)) / 3;
}

// Rows run down, and a normal's y up.
static Color normal_at(const Image *image, int x, int y, double bumpiness) {
    const double scale = 16 * bumpiness;
    const Vec3 normal =
        vec3_unit((Vec3){scale * (grey_at(image, x - 1, y) - grey_at(image, x + 1, y)),
                         scale * (grey_at(image, x, y + 1) - grey_at(image, x, y - 1)), 1});
    return (Color){(normal.x + 1) / 2, (normal.y + 1) / 2, (normal.z + 1) / 2, (normal.x + 1) / 2};
}

static Color converted(const Image *image, int x, int y, Conversion conversion, double bumpiness) {
    if (conversion == CONVERT_HEIGHTS_TO_NORMALS)
        return normal_at(image, x, y, bumpiness);
    const double red = sample_at(image, x, y, 0);
    return (Color){red, sample_at(image, x, y, 1), sample_at(image, x, y, 2),
                   conversion == CONVERT_NORMAL_MAP      ? red
                   : conversion == CONVERT_GREY_TO_ALPHA ? grey_at(image, x, y)
                                                         : 1};
}

bool image_convert(Image *image, Conversion conversion, double bumpiness, Error *error) {
    if (conversion == CONVERT_NONE)
        return true;
    Image result;
    const ImageFormat format = {image->format.width, image->format.height, 16,
                                conversion != CONVERT_DROP_ALPHA, IMAGE_COLOR};
    if (!image_create(&result, format, error))
        return false;
    for (int y = 0; y < format.height; y++) {
        for (int x = 0; x < format.width; x++) {
            const Color color = converted(image, x, y, conversion, bumpiness);
            const double parts[] = {color.r, color.g, color.b, color.a};
            for (int c = 0; c < 4; c++)
                ((uint16_t *)image_pixel(&result, x, y))[c] =
                    (uint16_t)(parts[c] * UINT16_MAX + 0.5);
        }
    }
    image_free(image);
    *image = result;
    return true;
}
