// The stages that find how far each point of the picture moves by the next frame.
//
// They work in homogeneous pixels: (x w, y w, w), with x right and y up from the picture's centre,
// and w as in clip space. A point's draw data is the change of those three, and then its w.
// Interpolating the change, and not the later place, gives exactly 0 for what stands still.
#pragma once

#include "core/pass/linked_pipeline.h"
#include "core/render/snapshot.h"

typedef struct {
    const Snapshot *now, *next;
    const VertexProgram *next_programs; // for each of next's instances
    int index;                          // the pipeline's, among those of its effect
    VertexPlacement placement;          // the pipeline's, now
} MotionUniforms;

ISA_DECLARE(DrawFunction, give_surface_motion);

// For what is infinitely far, seen in perspective. Only `now` and `next` of its uniforms are read.
ISA_DECLARE(FragmentFunction, give_background_motion);

// From the draw data to pixels, in the colour. Its uniforms are the View.
ISA_DECLARE(FragmentFunction, write_motion);
