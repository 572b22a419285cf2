// The fast PNG writer. Each band is filtered and deflated on its own, so bands can be added from
// any thread while they are still in its cache. An encoder's memory is reused for each picture.
#pragma once

#include "core/image/png_container.h"

typedef struct PngEncoder PngEncoder;

PngEncoder *png_encoder_create(ImageFormat format, Error *error);
void png_encoder_free(PngEncoder *encoder);

// Bands may come in any order, and at once from the threads of a parallel_for.
bool png_encoder_add_band(PngEncoder *encoder, const Band *band, Error *error);

// Gives the file to `sink`, once every band has been added.
bool png_encoder_write(PngEncoder *encoder, PngText text, ByteSink *sink, void *context,
                       Error *error);

// Both steps, for a picture that is already whole.
bool png_encode_fast(const Image *image, PngText text, ByteSink *sink, void *context, Error *error);

// The same, spending time on a smaller file.
bool png_encode_small(const Image *image, PngText text, ByteSink *sink, void *context,
                      Error *error);
