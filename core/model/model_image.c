// Decoding a model's images.
#include <assert.h>

#include "core/image/decode.h"
#include "core/model/model.h"
#include "core/texture/image_file.h"

static bool decode_file(const Model *model, const ModelImage *source, Image *image,
                        Sources *sources, Error *error) {
    *image = (Image){0};
    if (source->trouble)
        return fail_input(error, "%s: its texture \"%s\" %s", model->path, source->name,
                          source->trouble);
    if (source->path)
        return image_file_load(image, source->path, false, sources, error) ||
               fail_within(error, "%s", model->path);
    return image_decode(source->bytes, source->size, source->name, image, error) ||
           fail_within(error, "%s: %s", model->path, source->name);
}

static int brightest(const uint8_t *texel) {
    return int_max(texel[0], int_max(texel[1], texel[2]));
}

// A texel is metal as far as its specular colour outshines both its diffuse colour and the 4% that
// any surface reflects. The images may differ in size; those of 16 bits are rare, and left alone.
static void add_metal(Image *diffuse, const Image *specular) {
    enum { DIELECTRIC = 64, FADE = 64 }; // of 255, in sRGB
    const ImageFormat format = diffuse->format, other = specular->format;
    for (int y = 0; format.depth == 8 && other.depth == 8 && y < format.height; y++)
        for (int x = 0; x < format.width; x++) {
            uint8_t *texel = image_pixel(diffuse, x, y);
            const uint8_t *shine = image_pixel(specular, x * other.width / format.width,
                                               y * other.height / format.height);
            const int metal =
                int_min(int_max(brightest(shine) - DIELECTRIC - brightest(texel), 0), FADE);
            for (int c = 0; c < 3; c++)
                texel[c] = (uint8_t)int_max(texel[c], shine[c] * metal / FADE);
        }
}

bool model_image_decode(const Model *model, int index, Image *image, Sources *sources,
                        Error *error) {
    assert((size_t)index < model->images.count);
    const ModelImage *source = &model->images.items[index];
    if (!decode_file(model, source, image, sources, error))
        return false;
    Image specular = {0};
    const bool ok =
        !source->adds_metal ||
        decode_file(model, &model->images.items[source->specular], &specular, sources, error);
    if (!ok)
        image_free(image);
    else if (source->adds_metal)
        add_metal(image, &specular);
    image_free(&specular);
    return ok;
}
