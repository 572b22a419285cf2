// The chunks of a PNG file around its image data, written with libpng.
#pragma once

#include "core/image/png_encoder.h"

// Makes a whole IDAT chunk of the `size` bytes at chunk + PNG_CHUNK_HEAD, by filling in the head
// and the tail around them. libpng would do this as the file is written, on one thread.
enum { PNG_CHUNK_HEAD = 8, PNG_CHUNK_TAIL = 4 };
void png_frame_idat(uint8_t *chunk, size_t size);

// Gives `sink` the header, the text, the `count` ready-made IDAT chunks and the end.
bool png_container_write(ImageFormat format, PngText text, const Bytes *chunks, int count,
                         ByteSink *sink, void *context, Error *error);
