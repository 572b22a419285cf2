// The peer's PNG writer: the Up filter and ISA-L's level 1, which is the fastest that an OpenGL
// program gets from libraries. It shares no code with sonarfx's, which it is measured against.
#pragma once

#include "core/base/memory.h"

typedef struct {
    int width, height;
    uint8_t *rows, *filtered, *packed, *scratch;
} PngWriter;

bool png_writer_create(PngWriter *writer, int width, int height, Arena *arena, Error *error);

// Writes 8-bit RGBA, bottom row first, as an RGB file.
bool png_writer_write(PngWriter *writer, const uint8_t *pixels, const char *path, Error *error);
