// Where a Unity pass's wires lie in Vertices and Fragments, and the inputs that it works out
// itself.
#pragma once

#include "core/lighting/incident.h"
#include "core/unity/draw/binding.h"

// Places among Fragments.varyings, above those that come from the vertices.
enum {
    AT_SHADING_NORMAL = MAX_SURFACE_VARYINGS,
    AT_EMISSION = AT_SHADING_NORMAL + 3,
    AT_SPECULAR = AT_EMISSION + 3,
    AT_MICROSURFACE = AT_SPECULAR + 3,
    AT_PIXEL = MAX_PROGRAM_VARYINGS,
    AT_IS_FRONT = AT_PIXEL + 4,
    AT_ARRIVAL = AT_IS_FRONT + 1,
};

_Static_assert(AT_MICROSURFACE + 3 <= AT_PIXEL && AT_ARRIVAL + 3 <= MAX_VARYINGS, "they fit");

static const WirePlaces vertex_places = {{[WIRE_ONE] = PLACE(Vertices, clip[3]),
                                          [WIRE_VARYING] = PLACE(Vertices, varyings),
                                          [WIRE_POSITION] = PLACE(Vertices, position),
                                          [WIRE_NORMAL] = PLACE(Vertices, normal),
                                          [WIRE_TANGENT] = PLACE(Vertices, tangent),
                                          [WIRE_UV] = PLACE(Vertices, uv),
                                          [WIRE_SECOND_UV] = PLACE(Vertices, uv2),
                                          [WIRE_VERTEX_COLOR] = PLACE(Vertices, color),
                                          [WIRE_CLIP] = PLACE(Vertices, clip)},
                                         sizeof(Vertices),
                                         sizeof(Floats),
                                         PROGRAM_ABSENT,
                                         PROGRAM_ABSENT};

static const WirePlaces fragment_places = {
    {[WIRE_VARYING] = PLACE(Fragments, varyings),
     [WIRE_POSITION] = PLACE(Fragments, position),
     [WIRE_NORMAL] = PLACE(Fragments, normal),
     [WIRE_TANGENT] = PLACE(Fragments, tangent),
     [WIRE_UV] = PLACE(Fragments, uv),
     [WIRE_SECOND_UV] = PLACE(Fragments, uv2),
     [WIRE_VERTEX_COLOR] = PLACE(Fragments, vertex_color),
     [WIRE_PIXEL] = PLACE(Fragments, varyings[AT_PIXEL]),
     [WIRE_FACING] = PLACE(Fragments, facing),
     [WIRE_IS_FRONT] = PLACE(Fragments, varyings[AT_IS_FRONT]),
     [WIRE_ARRIVAL] = PLACE(Fragments, varyings[AT_ARRIVAL]),
     [WIRE_COLOR] = PLACE(Fragments, color),
     [WIRE_SHADING_NORMAL] = PLACE(Fragments, varyings[AT_SHADING_NORMAL]),
     [WIRE_EMISSION] = PLACE(Fragments, varyings[AT_EMISSION]),
     [WIRE_SPECULAR] = PLACE(Fragments, varyings[AT_SPECULAR]),
     [WIRE_MICROSURFACE] = PLACE(Fragments, varyings[AT_MICROSURFACE])},
    sizeof(Fragments),
    sizeof(Floats),
    offsetof(Fragments, covered),
    offsetof(Fragments, kept)};

// The FragmentInputs that these kinds of wire need.
static inline unsigned inputs_for(unsigned reads) {
    static const unsigned needed[WIRE_KINDS] = {[WIRE_POSITION] = INPUT_POSITION,
                                                [WIRE_NORMAL] = INPUT_NORMAL,
                                                [WIRE_TANGENT] = INPUT_TANGENT,
                                                [WIRE_UV] = INPUT_UV,
                                                [WIRE_SECOND_UV] = INPUT_UV2,
                                                [WIRE_VERTEX_COLOR] = INPUT_VERTEX_COLOR,
                                                [WIRE_PIXEL] = INPUT_SCREEN | INPUT_EYE_DEPTH,
                                                [WIRE_FACING] = INPUT_FACING,
                                                [WIRE_IS_FRONT] = INPUT_FACING,
                                                [WIRE_ARRIVAL] = INPUT_LIGHTING | INPUT_NORMAL};
    unsigned inputs = INPUT_COVERED;
    for (int kind = 0; kind < WIRE_KINDS; kind++)
        inputs |= reads >> kind & 1 ? needed[kind] : 0;
    return inputs;
}

// One run of a fragment stage, with one light.
typedef struct {
    PreparedStage stage;
    const Wiring *wiring;
    const Lighting *lighting; // NULL in a picture
    int lamp;
    bool ignores_shadows, orthographic;
    float height, near, far;
} FragmentRun;

static inline bool fragment_run_bind(FragmentRun *run, const Supply *supply) {
    const PipelineContext *context = supply->context;
    const Variant *variant = supplied_variant(supply);
    *run =
        (FragmentRun){.wiring = &variant->wiring,
                      .lighting = context->target.role == ROLE_SURFACE ? context->lighting : NULL,
                      .lamp = supply->lamp,
                      .ignores_shadows = supply->pass->surface.no_shadow,
                      .orthographic = context->view->orthographic,
                      .height = context->view->height,
                      .near = context->view->near,
                      .far = context->view->far};
    return stage_bind(&variant->stages.fragment, &variant->wiring.fragment, &fragment_places,
                      supply, &run->stage);
}

LANES_INLINE void find_pixel(const FragmentRun *run, Fragments *f) {
    const Floats depth = (f->eye_depth - run->near) / (run->far - run->near);
    Floats *pixel = &f->varyings[AT_PIXEL];
    pixel[0] = f->screen.x;
    pixel[1] = run->height - f->screen.y;
    pixel[2] = run->orthographic ? depth : depth * run->far / f->eye_depth;
    pixel[3] = run->orthographic ? splat(1) : f->eye_depth;
}

LANES_INLINE void find_arrival(const FragmentRun *run, Fragments *f) {
    Floats *arrival = &f->varyings[AT_ARRIVAL];
    arrival[0] = arrival[1] = splat(1);
    arrival[2] = run->lighting ? ambient_visibility(run->lighting, f) : splat(1);
    if (!run->lighting || run->lamp < 0)
        return;
    if (run->lighting->lamps[run->lamp].shadow && run->ignores_shadows)
        f->shadows[run->lamp] = splat(1);
    if (run->lighting->lamps[run->lamp].shadow)
        arrival[1] = f->shadows[run->lamp];
    arrival[0] = incident_light(run->lighting, run->lamp, f).strength;
}

static inline void fragment_run(const FragmentRun *run, Fragments *fragments, int count) {
    const unsigned reads = run->wiring->fragment.reads;
    for (Fragments *f = fragments; f < fragments + count; f++) {
        if (reads >> WIRE_PIXEL & 1)
            find_pixel(run, f);
        if (reads >> WIRE_IS_FRONT & 1)
            f->varyings[AT_IS_FRONT] =
                lanes_select(less(splat(0), f->facing), (Floats)((Ints){0} + 1), splat(0));
        if (reads >> WIRE_ARRIVAL & 1)
            find_arrival(run, f);
        for (int c = 0; !run->wiring->writes_rgba && c < 4; c++)
            f->color[c] = splat(c == 3);
    }
    stage_run(&run->stage, fragments, count);
}

static inline void vertex_run(const PreparedStage *stage, Vertices *vertices, int count) {
    for (int i = 0; i < count; i++)
        vertices[i].clip[3] = splat(1);
    stage_run(stage, vertices, count);
}
