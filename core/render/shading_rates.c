#include "core/render/shading_rates.h"

#include "core/render/stages.h"

// The inputs that travel from the vertices as varyings.
static const struct {
    FragmentInput input;
    int field, count;
} attributes[] = {
    {INPUT_DIFFUSE, FIELD_DIFFUSE, 3},
    {INPUT_NORMAL, FIELD_NORMAL, 3},
    {INPUT_UV, FIELD_UV, 2},
    {INPUT_UV2, FIELD_UV2, 2},
    {INPUT_VERTEX_COLOR, FIELD_VERTEX_COLOR, 4},
    {INPUT_TANGENT, FIELD_TANGENT, 4},
    {INPUT_LOCAL, FIELD_LOCAL, 3},
    {INPUT_DRAW_DATA, FIELD_DRAW_DATA, 4},
    {INPUT_PLANE_OFFSET, FIELD_PLANE_OFFSET, 1},
};

enum {
    ATTRIBUTE_INPUTS = INPUT_DIFFUSE | INPUT_NORMAL | INPUT_UV | INPUT_UV2 | INPUT_VERTEX_COLOR |
                       INPUT_TANGENT | INPUT_LOCAL | INPUT_DRAW_DATA | INPUT_PLANE_OFFSET,
    FACE_INPUTS = INPUT_DIFFUSE | INPUT_NORMAL, // the same all over a face of a faceted mesh
    LIGHT_INPUTS = INPUT_DIFFUSE | INPUT_LIGHTING,
};

static void add_fields(uint8_t *fields, int *count, int first, int more) {
    for (int i = 0; i < more; i++)
        fields[(*count)++] = first + i;
}

static void add_attributes(LinkedPipeline *linked, Varyings *varyings, unsigned inputs) {
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        if (inputs & attributes[i].input)
            add_fields(linked->varying_fields, &varyings->count, attributes[i].field,
                       attributes[i].count);
}

// ---- On the vertices

// The whole effect runs there, and its colour is what is interpolated.
static Varyings shade_per_vertex(const Shading *shading, LinkedPipeline *linked) {
    const Pipeline *pipeline = &shading->instance->pipeline;
    linked->vertex_inputs = pipeline->inputs & ~INPUT_DIFFUSE;
    linked->fragment_inputs = shading->later_inputs;
    if (pipeline->inputs & INPUT_DIFFUSE) {
        linked->vertex_inputs |= INPUT_NORMAL;
        stage_list_add(&linked->per_vertex, ISA_SELECT(light_diffusely),
                       pipeline->shades_vertices ? shading->lamps_only : shading->lighting);
    }
    if (pipeline->inputs & INPUT_DIFFUSE && shading->lighting->has_positions) {
        linked->vertex_inputs |= INPUT_POSITION;
        linked->vertices_in_world = true;
        stage_list_add(&linked->per_vertex, ISA_SELECT(transform_positions),
                       shading->world_to_clip);
    }
    stage_list_add(&linked->per_vertex, pipeline->fragment, shading->uniforms);
    Varyings varyings = {.flat = !pipeline->shades_vertices};
    add_fields(linked->varying_fields, &varyings.count, FIELD_COLOR,
               pipeline->state.blend == BLEND_OPAQUE ? 3 : 4);
    linked->sample_varyings = varyings.count;
    return varyings;
}

// ---- Once a pixel

static unsigned add_shadows(const Lighting *lighting, bool flat_faces, LinkedPipeline *linked) {
    if (flat_faces) {
        stage_list_add(&linked->per_pixel, ISA_SELECT(find_shadows_on_flat_faces), lighting);
    } else {
        linked->vertex_inputs |= INPUT_POSITION;
        linked->vertices_in_world = true;
        stage_list_add(&linked->per_vertex, ISA_SELECT(find_plane_offsets), NULL);
        stage_list_add(&linked->per_pixel, ISA_SELECT(find_shadows), lighting);
    }
    return INPUT_NORMAL | INPUT_POSITION | INPUT_EYE_DEPTH | INPUT_COVERED |
           (flat_faces ? 0 : INPUT_FACE_NORMAL | INPUT_PLANE_OFFSET);
}

// Light that depends on the place changes little within a pixel, and is dear. Returns the inputs.
static unsigned light_per_pixel(const Lighting *lighting, unsigned wanted, bool flat_faces,
                                LinkedPipeline *linked) {
    unsigned inputs =
        lighting_has_shadows(lighting) ? add_shadows(lighting, flat_faces, linked) : 0;
    if (lighting->occlusion) {
        stage_list_add(&linked->per_pixel, ISA_SELECT(find_occlusion), lighting);
        inputs |= INPUT_SCREEN | INPUT_EYE_DEPTH;
    }
    if (wanted & INPUT_DIFFUSE) {
        stage_list_add(&linked->per_pixel, ISA_SELECT(light_unit_normals), lighting);
        add_fields(linked->pixel_results, &linked->pixel_result_count, FIELD_DIFFUSE, 3);
        inputs |= INPUT_NORMAL | (lighting->has_positions ? INPUT_POSITION : 0);
    }
    for (int i = 0; wanted & INPUT_LIGHTING && i < lighting->count; i++)
        if (lighting->lamps[i].shadow)
            add_fields(linked->pixel_results, &linked->pixel_result_count, FIELD_SHADOWS + i, 1);
    if (wanted & INPUT_LIGHTING && lighting->occlusion)
        add_fields(linked->pixel_results, &linked->pixel_result_count, FIELD_OCCLUSION, 1);
    return inputs;
}

// ---- For each sample

static Varyings shade_per_fragment(const Shading *shading, bool flat_faces,
                                   LinkedPipeline *linked) {
    const Pipeline *pipeline = &shading->instance->pipeline;
    const Lighting *lighting = shading->lighting;
    const bool shadowed = pipeline->takes_shadows && lighting_has_shadows(lighting);
    const unsigned wanted =
        pipeline->inputs | shading->later_inputs | (shadowed ? INPUT_LIGHTING : 0);
    unsigned inputs = wanted & ~INPUT_LIGHTING, pixel_inputs = 0;
    if (wanted & (flat_faces ? INPUT_LIGHTING : LIGHT_INPUTS) && lighting->has_positions)
        inputs |= INPUT_POSITION;
    if (wanted & LIGHT_INPUTS && lighting_is_local(lighting)) {
        // Near a curved outline, the normal at the pixel's centre would be far from the sample's.
        pixel_inputs =
            light_per_pixel(lighting, flat_faces ? wanted : INPUT_LIGHTING, flat_faces, linked);
        inputs |= lighting_has_shadows(lighting) ? INPUT_EDGE_ON : 0;
        linked->shades_per_pixel |= flat_faces && !(pipeline->inputs & ~INPUT_DIFFUSE);
    }
    if (wanted & INPUT_DIFFUSE && flat_faces && lighting_is_local(lighting)) {
        inputs &= ~INPUT_DIFFUSE;
    } else if (wanted & INPUT_DIFFUSE && flat_faces && !pipeline->flips_back_normals) {
        stage_list_add(&linked->per_vertex, ISA_SELECT(light_diffusely), lighting);
        linked->vertex_inputs |= INPUT_NORMAL;
    } else if (wanted & INPUT_DIFFUSE) {
        stage_list_add(&linked->per_fragment, ISA_SELECT(light_diffusely), lighting);
        inputs = (inputs & ~INPUT_DIFFUSE) | INPUT_NORMAL;
    }
    stage_list_add(&linked->per_fragment, pipeline->fragment, shading->uniforms);

    const unsigned carried = (inputs | pixel_inputs) & ATTRIBUTE_INPUTS;
    linked->normalizes = carried & INPUT_NORMAL;
    linked->flips_back_normals = pipeline->flips_back_normals && carried & INPUT_NORMAL;
    linked->vertex_inputs |= carried & ~(INPUT_DIFFUSE | INPUT_PLANE_OFFSET);
    linked->fragment_inputs = inputs | (linked->flips_back_normals ? INPUT_FACING : 0);
    linked->pixel_inputs = pixel_inputs;
    linked->varying_count = pipeline->varying_count;

    Varyings varyings = {0};
    add_attributes(linked, &varyings, inputs);
    add_fields(linked->varying_fields, &varyings.count, FIELD_VARYINGS, pipeline->varying_count);
    linked->sample_varyings = varyings.count;
    add_attributes(linked, &varyings, pixel_inputs & ~inputs);
    varyings.flat = flat_faces && !(carried & ~FACE_INPUTS) && varyings.count <= VARYING_GROUP;
    return varyings;
}

Varyings add_shading(const Shading *shading, LinkedPipeline *linked) {
    const Pipeline *pipeline = &shading->instance->pipeline;
    const bool flat_faces = instance_has_flat_faces(shading->instance);
    const bool lit_by_face =
        flat_faces && !pipeline->flips_back_normals && !lighting_is_local(shading->lighting);
    const bool one_color = !pipeline->vertex && !linked->discards &&
                           !(pipeline->inputs & ~(lit_by_face ? INPUT_DIFFUSE : 0));
    return (pipeline->shades_vertices || one_color) && !(shading->later_inputs & ATTRIBUTE_INPUTS)
               ? shade_per_vertex(shading, linked)
               : shade_per_fragment(shading, flat_faces, linked);
}
