// Ties each word of a pair of stages' inputs and outputs to its place, by semantic. glslang numbers
// varyings in their order, which need not be the same in both stages.
#pragma once

#include "core/compiler/program.h"

// A pipeline says where each of these lies in its Vertices or Fragments.
typedef enum {
    WIRE_NOTHING, // reads as 0
    WIRE_ONE,
    WIRE_VARYING,

    WIRE_POSITION,
    WIRE_NORMAL,
    WIRE_TANGENT,
    WIRE_UV,
    WIRE_UV_Z, // only a skybox's mesh has a third coordinate
    WIRE_SECOND_UV,
    WIRE_VERTEX_COLOR,
    WIRE_CLIP,

    WIRE_PIXEL,    // from the lower left, the window's depth, and the clip space's w
    WIRE_FACING,   // 1 or -1
    WIRE_IS_FRONT, // a truth value
    WIRE_ARRIVAL,  // see sfx_arrival in HLSLSupport.cginc
    WIRE_COLOR,

    // What a surface shader leaves for the renderer: see Surface.cginc.
    WIRE_SHADING_NORMAL,
    WIRE_EMISSION,
    WIRE_SPECULAR,
    WIRE_MICROSURFACE,
    WIRE_KINDS,
} WireKind;

// The renderer's varyings above these hold what it has no other field for.
enum { MAX_PROGRAM_VARYINGS = 56, MAX_SURFACE_VARYINGS = 44 };

typedef struct {
    uint8_t kind, component;
} Wire;

typedef struct {
    Wire inputs[SHADER_MAX_COMPONENTS], outputs[SHADER_MAX_COMPONENTS];
    unsigned reads, writes; // bit k: WireKind k
} StageWires;

typedef struct {
    StageWires vertex, fragment;
    int varying_count;   // only those that the fragment stage reads
    bool moves_vertices; // a surface shader's vertex stage changes their position
    bool writes_rgba;    // the fragment stage has all four channels of a colour
} Wiring;

// `vertex` is NULL for a surface shader without that stage. A failure names no file.
bool wiring_make(Wiring *wiring, const Program *vertex, const Program *fragment, bool is_surface,
                 Error *error);

// `places` gives each kind's first byte, or is 0 for a kind that the struct lacks and else 1 more.
void wires_lay_out(const StageWires *wires, const int places[WIRE_KINDS], size_t vector_size,
                   ProgramLayout *layout);

#define PLACE(Struct, field) ((int)offsetof(Struct, field) + 1)
