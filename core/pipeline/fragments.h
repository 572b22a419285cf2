// What vertex and fragment functions work on: one vertex or one sample to a lane.
#pragma once

#include "core/pipeline/fields.h"
#include "core/simd/batch.h"
#include "core/simd/lanes_math.h"

// All but the last two arrive as the mesh has them, in its own space, and may be changed.
struct Vertices {
    Floats3 position, normal;
    Floats tangent[4]; // the bitangent is cross(normal, xyz) * w; (1, 0, 0, 1) if the mesh has none
    Floats2 uv, uv2;   // a mesh with one set has it in both
    Floats color[4];   // in the scene's colour space; white if the mesh has none

    Floats clip[4]; // OpenGL's clip space: see view_to_clip
    Floats varyings[MAX_VARYINGS];
};

#define ENDLESS_GAP 1e30f

// Pixels' widths in depth, from one pixel to the next. On a triangle that is less steep, half a
// pixel leads no farther than a shadow's edge is wide.
#define EDGE_ON_SLOPE 16.0f

// The lanes are a block of pixels (simd/block.h). Directions and positions are in the world.
struct Fragments {
    Floats3 position;    // less View.origin
    Floats2 screen;      // pixels from the top left of the pass's picture
    Floats eye_depth;    // the distance before the camera
    Floats3 view;        // toward the camera, of length 1
    Floats3 face_normal; // the triangle's own, of any length and to either side
    Floats facing;       // 1 on a front face, -1 on a back one
    Floats data_alpha;   // a result, in a pass whose fourth channel is ALPHA_IS_DATA

    // What can be interpolated from the vertices, or shared by a pixel's samples.
    union {
        Floats fields[FIELD_COUNT];
        struct {
            Floats color[4];   // the result: RGBA, straight, in any range
            Floats diffuse[3]; // all the light, less PipelineContext.ambient
            Floats2 uv;
            Floats3 normal; // of length 1 at the vertices; left as shaded, for the normal pass
            Floats vertex_color[4];
            Floats2 uv2;
            Floats tangent[4];
            Floats3 local;       // the position in the mesh's own space
            Floats draw_data[4]; // a pass's own: see DrawStage
            Floats varyings[MAX_VARYINGS];

            Floats plane_offset;        // position times normal, at the vertices
            Floats occlusion;           // the part of the ambient light that is lost
            Floats shadows[MAX_LIGHTS]; // the part of each lamp's light that arrives
        };
    };

    // For each of the pixel's samples, or four times for the one that is shaded: how much farther
    // before the camera the opaque scene is. It is ENDLESS_GAP where there is none, or the pipeline
    // does not blend. The opacities are a result, which multiplies alpha at that sample.
    Floats gaps[ROUND_SAMPLES], opacities[ROUND_SAMPLES];

    Mask covered; // the lanes whose result is wanted; the others at most help with derivatives
    Mask needed;  // those, and the others that do help
    Mask edge_on; // the lanes whose triangle is steeper than EDGE_ON_SLOPE
    Mask kept;    // a result, of a pipeline that discards
};

_Static_assert(offsetof(Fragments, shadows) == offsetof(Fragments, fields[FIELD_SHADOWS]),
               "fields.h follows the struct");
