// The text that marks a picture or a video as sonarfx's own, and says what it holds. Users store
// these files, so every version stays readable; sonarfx(1) gives the forms.
#pragma once

#include "core/output/contents.h"
#include "core/scene/scene.h"

// The keyword of a PNG's text chunk, and the name of an EXR file's attribute.
#define STAMP_KEY "sonarfx"

// A picture's whole stamp, or the beginning of a longer one.
typedef struct {
    char text[128];
} Stamp;

// These lack the checksums, which the file's writer appends. `time` is that of FRAME_AT_TIME.
Stamp stamp_for_picture(const Scene *scene, int frame, double time, bool is_exr);
char *stamp_for_sheet_or_video(const Scene *scene, const Contents *contents, Arena *arena,
                               Error *error);

// Whether two stamps, of any version, name the same picture of the same inputs.
bool stamp_names_same_picture(const Stamp *a, const Stamp *b);

// Fills in what `text` says, and leaves the rest. A frame counts as a still, since its file's name
// decides. `frames` becomes the memory of contents->frames. It fails only for lack of memory.
bool stamp_read(const char *text, Contents *contents, FrameList *frames, Error *error);
