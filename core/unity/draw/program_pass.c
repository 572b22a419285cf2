// A pass with a vertex and a fragment function: on an object, on the quad of an image effect, or as
// a skybox.
#include "core/pipeline/uniforms.h"
#include "core/simd/lanes.h"
#include "core/simd/matrix.h"
#include "core/unity/draw/inputs.h"
#include "core/unity/draw/pipelines.h"
#include "core/unity/draw/variables.h"

typedef struct {
    PreparedStage vertex;
    FragmentRun fragment;
    Affine sky_to_mesh;
} ProgramPass;

static Supply supply_for(const void *settings, const PipelineContext *context) {
    const UnityPass *pass = pass_of(&context->target, settings);
    const bool is_added = pass->added_light >= 0;
    return (Supply){context,
                    context->target.effect_data,
                    settings,
                    pass,
                    is_added ? added_lamp(context->lighting, pass->added_light)
                             : main_lamp(context->lighting),
                    .is_added = is_added};
}

static bool bind_vertex(const Supply *supply, const WirePlaces *places, PreparedStage *stage) {
    const Variant *variant = supplied_variant(supply);
    return stage_bind(&variant->stages.vertex, &variant->wiring.vertex, places, supply, stage);
}

// ---- On a mesh

static const void *prepare(const void *settings, const PipelineContext *context) {
    const Supply supply = supply_for(settings, context);
    ProgramPass *pass = NEW_UNIFORMS(ProgramPass, context);
    return pass && bind_vertex(&supply, &vertex_places, &pass->vertex) &&
                   fragment_run_bind(&pass->fragment, &supply)
               ? pass
               : NULL;
}

static void place_vertices(const void *uniforms, Vertices *vertices, int count) {
    vertex_run(&((const ProgramPass *)uniforms)->vertex, vertices, count);
}

static void shade(const void *uniforms, Fragments *fragments, int count) {
    fragment_run(&((const ProgramPass *)uniforms)->fragment, fragments, count);
}

void LANES_NAME(describe_program_pass)(const UnityPass *pass, const void *settings,
                                       Pipeline *pipeline) {
    pipeline->prepare = prepare;
    pipeline->vertex = place_vertices;
    pipeline->placement = VERTICES_IN_CLIP;
    pipeline->fragment = shade;
    pipeline->inputs = inputs_for(pass_describe_uses(pass, settings, pipeline));
    pipeline->ignores_fog = !pass->variants[0] || !pass->variants[0]->stages.asks_for_fog;
}

// ---- As a skybox
//
// Unity draws one on a fine sphere round the camera, whose texture coordinates are its directions.
// Here each fragment is a vertex of that sphere, and runs both stages.

static const WirePlaces sky_places = {{[WIRE_ONE] = PLACE(Fragments, facing),
                                       [WIRE_VARYING] = PLACE(Fragments, varyings),
                                       [WIRE_POSITION] = PLACE(Fragments, local),
                                       [WIRE_NORMAL] = PLACE(Fragments, local),
                                       [WIRE_UV] = PLACE(Fragments, local),
                                       [WIRE_UV_Z] = PLACE(Fragments, local.z),
                                       [WIRE_VERTEX_COLOR] = PLACE(Fragments, vertex_color)},
                                      sizeof(Fragments),
                                      sizeof(Floats),
                                      offsetof(Fragments, covered),
                                      PROGRAM_ABSENT};

// The vertex function may turn the sphere, which shows in where it puts the three axes.
static bool find_sky_rotation(const Supply *supply, Affine *to_mesh) {
    PreparedStage stage;
    if (!bind_vertex(supply, &vertex_places, &stage))
        return false;
    Vertices axes = {0};
    axes.position.x[0] = axes.position.y[1] = axes.position.z[2] = 1;
    vertex_run(&stage, &axes, 1);
    const View *view = supply->context->view;
    const Affine clip = view_to_clip(view);
    Vec3 turned[3];
    for (int i = 0; i < 3; i++) {
        const double z =
            view->orthographic ? (axes.clip[2][i] - clip.origin.z) / clip.z.z : axes.clip[3][i];
        turned[i] = affine_direction(
            &view->to_world, (Vec3){axes.clip[0][i] / clip.x.x, axes.clip[1][i] / clip.y.y, z});
    }
    const bool is_flat = !(fabs(vec3_dot(turned[0], vec3_cross(turned[1], turned[2]))) > 1e-6);
    *to_mesh = affine_inverse(&(Affine){.x = turned[0], .y = turned[1], .z = turned[2]});
    return !is_flat ||
           fail_input(supply->context->error,
                      "%s:%d: as a background it is a skybox, but its vertex function does "
                      "not place a sphere round the camera",
                      supply->pass->file, supply->pass->line);
}

static const void *prepare_sky(const void *settings, const PipelineContext *context) {
    const Supply supply = supply_for(settings, context);
    ProgramPass *pass = NEW_UNIFORMS(ProgramPass, context);
    return pass && find_sky_rotation(&supply, &pass->sky_to_mesh) &&
                   bind_vertex(&supply, &sky_places, &pass->vertex) &&
                   fragment_run_bind(&pass->fragment, &supply)
               ? pass
               : NULL;
}

static void shade_sky(const void *uniforms, Fragments *fragments, int count) {
    const ProgramPass *pass = uniforms;
    const Matrix to_mesh = matrix_from(&pass->sky_to_mesh);
    for (Fragments *f = fragments; f < fragments + count; f++) {
        f->local = normalize3(matrix_apply_to_direction(&to_mesh, scale3(f->view, splat(-1))));
        f->eye_depth = splat(pass->fragment.far);
        f->facing = splat(1);
        for (int c = 0; c < 4; c++)
            f->vertex_color[c] = splat(1);
    }
    stage_run(&pass->vertex, fragments, count);
    fragment_run(&pass->fragment, fragments, count);
}

void LANES_NAME(describe_skybox_pass)(const UnityPass *pass, const void *settings,
                                      Pipeline *pipeline) {
    pass_describe_uses(pass, settings, pipeline);
    pipeline->prepare = prepare_sky;
    pipeline->fragment = shade_sky;
    pipeline->inputs = PICTURE_INPUTS;
    pipeline->varying_count = 0;
}

// ---- With no program

static void shade_white(const void *uniforms, Fragments *fragments, int count) {
    (void)uniforms;
    for (Fragments *f = fragments; f < fragments + count; f++)
        for (int c = 0; c < 4; c++)
            f->color[c] = splat(1);
}

void LANES_NAME(describe_bare_pass)(const UnityPass *pass, const void *settings,
                                    Pipeline *pipeline) {
    (void)pass, (void)settings;
    pipeline->prepare = NULL;
    pipeline->fragment = shade_white;
    pipeline->ignores_fog = true;
}
