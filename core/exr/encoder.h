// Writes EXR files: one part, in scan lines, with ZIP compression. Each band is compressed on its
// own, so bands can be added from any thread. An encoder's memory is reused for each picture.
#pragma once

#include "core/exr/layout.h"

typedef struct ExrEncoder ExrEncoder;

// The layout's channels are those of the bands, in any order. Their names are borrowed.
ExrEncoder *exr_encoder_create(const ExrLayout *layout, Error *error);
void exr_encoder_free(ExrEncoder *encoder);

// Bands may come in any order, and at once from the threads of a parallel_for. A cache line past
// each row may be read. Only a channel of halves may be NULL.
bool exr_encoder_add_band(ExrEncoder *encoder, const FloatBand *band, Error *error);

typedef struct {
    const char *key, *text; // a string attribute, to which the ExrChecksums are appended
    int fps_numerator, fps_denominator;
} ExrMetadata;

// Gives the file to `sink`, once every band has been added.
bool exr_encoder_write(ExrEncoder *encoder, ExrMetadata metadata, ByteSink *sink, void *context,
                       Error *error);
