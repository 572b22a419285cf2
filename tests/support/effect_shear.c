// shear: moves its vertices, passes twenty varyings and takes a derivative.
#include "core/effects/built_in.h"
#include "core/simd/block.h"
#include "core/simd/lanes.h"
#include "core/simd/matrix.h"

enum { VARYINGS = 20 };
enum { IN_MESH, IN_CLIP, AT_FAR_PLANE };

typedef struct {
    double shift;
    int space;
} Settings;

static const Param params[] = {
    {PARAM(Settings, shift, PARAM_NUMBER, "0"), .help = "x grows by this, and by half of y"},
    {PARAM(Settings, space, PARAM_CHOICE, "\"mesh\""), PARAM_CHOICES("mesh", "clip", "far"),
     .help = "in which the vertex function gives positions"},
};

typedef struct {
    float shift;
    int space;
    bool orthographic;
    Matrix to_eye, to_clip;
} Shear;

static const void *prepare(const void *settings, const PipelineContext *context) {
    const Settings *s = settings;
    const Affine to_eye = affine_compose(&context->view->to_eye, context->object);
    const Affine to_clip = view_to_clip(context->view);
    Shear *shear = NEW_UNIFORMS(Shear, context);
    if (shear)
        *shear = (Shear){s->shift, s->space, context->view->orthographic, matrix_from(&to_eye),
                         matrix_from(&to_clip)};
    return shear;
}

// Varying i is (i + 1) x + y, of the mesh as it was.
static void move(const void *uniforms, Vertices *vertices, int count) {
    const Shear *shear = uniforms;
    for (Vertices *v = vertices; v < vertices + count; v++) {
        for (int i = 0; i < VARYINGS; i++)
            v->varyings[i] = (float)(i + 1) * v->position.x + v->position.y;
        v->position.x += shear->shift + 0.5f * v->position.y;
        const Floats3 eye = matrix_apply(&shear->to_eye, v->position);
        const Floats3 clip = matrix_apply(&shear->to_clip, eye);
        v->clip[0] = clip.x;
        v->clip[1] = clip.y;
        v->clip[3] = shear->orthographic ? splat(1) : eye.z;
        v->clip[2] = shear->space == AT_FAR_PLANE ? v->clip[3] : clip.z;
    }
}

// Red weighs each varying differently, green is the last one's change from pixel to pixel, and blue
// tells the sides apart.
static void shade(const void *uniforms, Fragments *fragments, int count) {
    (void)uniforms;
    for (Fragments *f = fragments; f < fragments + count; f++) {
        Floats sum = {0};
        for (int i = 0; i < VARYINGS; i++)
            sum += (float)(i + 1) * f->varyings[i];
        f->color[0] = 0.5f + sum / 4000;
        f->color[1] = (Floats)REORDERED(quad_steps(f->varyings[VARYINGS - 1]), QUAD_RIGHT) / 4;
        f->color[2] = 0.75f + 0.25f * f->facing;
    }
}

static void describe(const void *settings, const PipelineTarget *target, Pipeline *pipeline) {
    (void)target;
    const bool in_mesh = ((const Settings *)settings)->space == IN_MESH;
    pipeline->prepare = prepare;
    pipeline->vertex = move;
    pipeline->placement = in_mesh ? VERTICES_MOVED : VERTICES_IN_CLIP;
    pipeline->varying_count = VARYINGS;
    pipeline->fragment = shade;
    pipeline->inputs = INPUT_FACING;
    pipeline->uses = USES_DERIVATIVES | USES_OBJECT;
}

EFFECT(shear) = {.name = "shear", .params = PARAM_TABLE(Settings, params), .describe = describe};
