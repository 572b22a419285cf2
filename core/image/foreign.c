#include "core/image/foreign.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/limits.h"
#include "core/os/ffmpeg.h"
#include "core/os/file.h"

enum { TIME_LIMIT = 120 }; // seconds

// ffmpeg is told the decoder, so that it guesses nothing and a wrong file costs no process.
static const char *choose_decoder(const uint8_t *bytes, size_t size, const char *name) {
    static const struct {
        size_t offset;
        const char *signature, *decoder;
    } formats[] = {
        {8, "WEBP", "webp"}, {0, "II*", "tiff"}, {0, "MM", "tiff"},  {0, "8BPS", "psd"},
        {0, "BM", "bmp"},    {0, "GIF8", "gif"}, {0, "DDS ", "dds"}, {0, "qoif", "qoi"},
        {0, "P5", "pgm"},    {0, "P6", "ppm"},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const size_t length = strlen(formats[i].signature);
        if (size >= formats[i].offset + length &&
            memcmp(bytes + formats[i].offset, formats[i].signature, length) == 0)
            return formats[i].decoder;
    }
    return path_has_extension(name, ".tga") ? "targa" : NULL;
}

bool foreign_image_to_png(const uint8_t *bytes, size_t size, const char *name, Bytes *png,
                          Error *error) {
    if (size >= 7 && memcmp(bytes + 1, "KTX ", 4) == 0)
        return fail_input(error, "is a KTX2 or KTX texture, which cannot be read; export the model "
                                 "with PNG, JPEG or WebP textures");
    const char *decoder = choose_decoder(bytes, size, name);
    if (!decoder)
        return fail_input(
            error, "is not a PNG, JPEG, WebP, TGA, TIFF, PSD, BMP, GIF, DDS, QOI or PPM file");
    char max_pixels[32];
    // ffmpeg counts its own padding of the rows.
    snprintf(max_pixels, sizeof max_pixels, "%d", (LIMIT_SIDE + 64) * LIMIT_SIDE);
    // clang-format off
    const char *const arguments[] = {
        FFMPEG, "-xerror", "-max_pixels", max_pixels, "-c:v", decoder, "-f", "image2", "-pattern_type", "none",
        FFMPEG_INPUT("image2", "/dev/stdin"), "-frames:v", "1",
        "-sws_flags", "bitexact+accurate_rnd+full_chroma_int",
        "-c:v", "png", "-compression_level", "0", "-f", "image2pipe", "pipe:1", NULL};
    // clang-format on
    ProgramResult result;
    if (!subprocess_run(&(ProgramCall){arguments, FFMPEG_PACKAGE, .input = bytes,
                                       .input_size = size, .output = bytes_append,
                                       .output_context = png, .time_limit = TIME_LIMIT},
                        &result, error))
        return false;
    const bool ok =
        (result.exit_code == 0 && png->count > 0) ||
        fail_input(error, "ffmpeg cannot decode it: %s", ffmpeg_summarize_log(result.log).text);
    free(result.log);
    return ok;
}
