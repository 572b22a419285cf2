// A pass draws triangles through one view, with their pipelines, into attachments:
//
//     cull, vertex stage, clip, bin; then for each band of tiles: visibility, shade, blend,
//     resolve, store
//
// It knows nothing of scenes, nor of what the result is for.
#pragma once

#include "core/base/failure.h"
#include "core/os/parallel.h"
#include "core/pass/linked_pipeline.h"
#include "core/post/framebuffer.h"
#include "core/post/picture_output.h"
#include "core/raster/geometry_build.h"
#include "core/simd/isa.h"

// What the colour's fourth channel holds.
typedef enum {
    ALPHA_IS_ABSENT,
    ALPHA_IS_COVERAGE,
    ALPHA_IS_DATA, // Fragments.data_alpha, which blends as the other channels do
} AlphaChannel;

// Each has the view's size, and any may be NULL. A pass with only `depth` shades nothing but what
// discards.
typedef struct {
    const PictureOutput *picture; // the colour, tone-mapped and delivered band by band

    const Framebuffer *framebuffer; // the colour times `weight`
    float weight;
    bool accumulates; // onto what the framebuffer holds

    Texture *color;
    Texture *depth; // TEXTURE_R_FLOAT: the distance before the camera, or else `far`
    bool top_down;  // the textures get the top row first
} Attachments;

static inline bool attachments_have_color(const Attachments *attachments) {
    return attachments->picture || attachments->framebuffer || attachments->color;
}

// Told, on the thread that drew them, of rows that have reached the attachments.
typedef void RowsDone(void *context, int top, int rows);

typedef struct {
    Attachments attachments;
    AlphaChannel alpha;
    float clear_color[4];       // premultiplied
    float min_color, max_color; // fragments and blending are clamped to these
    float max_alpha;
    bool shades_each_sample; // and not each pixel once for each triangle in it

    // In place of the clear colour where no opaque triangle is seen, or NULL. It has no varyings.
    const LinkedPipeline *background;
    const LinkedPipeline *pipelines; // as the draws' keys index them
    Failure *failure;                // that the pipelines may raise

    RowsDone *rows_done; // or NULL
    void *rows_done_context;
} Pass;

// The first half: runs the vertex stage and bins the triangles, for geometry->view. The result
// serves again for as long as the draws, and what their pipelines do to vertices, stay the same.
bool pass_bin(const Pass *pass, Draw *draws, int count, BinnedGeometry *geometry, Error *error);

// The second half.
bool pass_draw(const Pass *pass, const BinnedGeometry *geometry, Error *error);

// Runs a vertex program that moves vertices, for other uses than drawing. `positions` are like the
// mesh's own, padding included.
void pass_move_vertices(const VertexProgram *program, const Mesh *mesh, float *const positions[3]);

// ---- The vector code behind these

// Its context is the Pass.
ISA_DECLARE(VertexStage, run_vertex_stage);

typedef void MoveVertices(const VertexProgram *program, const Mesh *mesh,
                          float *const positions[3]);
ISA_DECLARE(MoveVertices, move_vertices);

// The context of draw_band.
typedef struct {
    const Pass *pass;
    const BinnedGeometry *geometry;
} BinnedPass;

ISA_DECLARE(ParallelStep, draw_band);
