// The text chunk that marks a PNG as sonarfx's own. Users store these files, so the form is fixed
// for each version and the manual gives it. Under the key "sonarfx" it is one of
//     v1 frame=12 inputs=FINGERPRINT
//     v1 time=1.5 inputs=FINGERPRINT
//     v1 sheet inputs=FINGERPRINT
#pragma once

#include "core/sequence/frame_loop.h"

typedef struct {
    char text[128]; // empty in a file that is not sonarfx's
} Stamp;

Stamp stamp_for_frame(const Selection *selection, int frame);
Stamp stamp_for_sheet(const Scene *scene);
PngText stamp_chunk(const Stamp *stamp);

// The number in a frame's stamp, of any scene. Negative for any other stamp, or none.
long stamp_frame(const Stamp *stamp);

// What a file's bytes, or its first bytes, say of it.
typedef struct {
    bool is_image; // a PNG whose chunks are all there and sound, or another format's signature
    bool is_png;   // if only in its signature
    uint32_t width, height;
    Stamp stamp;
} StampScan;

// It checks CRCs and inflates nothing.
StampScan stamp_scan(const uint8_t *bytes, size_t size);
