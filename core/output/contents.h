// What an output file holds, as far as replacing it could lose anything.
#pragma once

#include "core/image/image.h"
#include "core/output/frame_list.h"
#include "core/post/aov.h"

typedef enum {
    OUTPUT_STILL,
    OUTPUT_FRAME, // of a sequence
    OUTPUT_SHEET,
    OUTPUT_HEAT_MAP,
    OUTPUT_VIDEO,
    OUTPUT_SHEET_DESCRIPTION,
    OUTPUT_HTML_REPORT,
    OUTPUT_JUNIT_REPORT,
    OUTPUT_KIND_COUNT,
} OutputKind;

// Sizes and counts are 0 where they do not apply or are not known.
typedef struct {
    OutputKind kind;
    int width, height, depth; // pixels, and bits a sample
    bool is_exr;              // then it has no depth, as each AOV has its own
    AovSet aovs;              // 0 counts as the colour alone
    int frame;                // of a still or a frame; FRAME_AT_TIME if it has no number

    // Of a sheet or a video.
    int cell_width, cell_height;
    int pictures;
    FrameList frames; // the scene's frames that it covers; borrowed
} Contents;

// Such as "a still".
const char *output_kind_name(OutputKind kind);

static inline Contents contents_of_image(OutputKind kind, ImageFormat format, int frame) {
    return (Contents){.kind = kind,
                      .width = format.width,
                      .height = format.height,
                      .depth = format.depth,
                      .frame = frame};
}

// A picture's name chooses its format.
bool path_is_exr(const char *path);

// Whether a picture of `frame` at `path` is a still or a frame. A link counts as its target.
OutputKind picture_kind_by_name(const char *path, int frame);

// Fails if `next` holds less than `old`. The message continues a sentence about the old file: "is
// larger than 64x36".
bool contents_check_no_loss(const Contents *old, const Contents *next, Error *error);
