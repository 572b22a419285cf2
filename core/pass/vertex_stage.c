// From a mesh's vertices to projected ones with varyings: the pipeline's vertex function, the move
// into the world, and the stages that run on vertices.
#include "core/pass/vertex_stage.h"

#include "core/pass/pass.h"
#include "core/simd/lanes.h"

// Where a batch's attributes lie: in the mesh, or in what the vertex function made of it.
typedef struct {
    VertexArray position, normal, tangent, uv, uv2, color, clip;
    const Vertices *computed; // or NULL
    bool decodes_colors;
} Attributes;

// ---- Attributes

// An attribute that the mesh lacks has the same vector for all vertices.
LANES_INLINE VertexArray mesh_array(float *const *components, int count, int first,
                                    const Floats *otherwise) {
    VertexArray array = {.stride = components[0] ? LANES : 0};
    UNROLLED for (int c = 0; c < count; c++) {
        array.components[c] = components[0] ? components[c] + first : (const float *)&otherwise[c];
    }
    return array;
}

LANES_INLINE Attributes mesh_attributes(const Mesh *mesh, int first, bool decodes_colors) {
#define ONE(i) 1
    static const Floats along_x[4] = {{EACH_LANE(ONE)}, {0}, {0}, {EACH_LANE(ONE)}};
    static const Floats white[4] = {
        {EACH_LANE(ONE)}, {EACH_LANE(ONE)}, {EACH_LANE(ONE)}, {EACH_LANE(ONE)}};
    return (Attributes){
        .position = mesh_array(mesh->position, 3, first, along_x),
        .normal = mesh_array(mesh->normal, 3, first, along_x),
        .tangent = mesh_array(mesh->tangent, 4, first, along_x),
        .uv = mesh_array(mesh->uv, 2, first, white),
        .uv2 = mesh_array(mesh->uv2[0] ? mesh->uv2 : mesh->uv, 2, first, white),
        .color = mesh_array(mesh->color, 4, first, white),
        .decodes_colors = decodes_colors && mesh->color[0],
    };
}

LANES_INLINE Floats2 load_vector2(const VertexArray *array, int vector) {
    return (Floats2){load_component(array, vector, 0), load_component(array, vector, 1)};
}

LANES_INLINE void load_color(const Attributes *from, int vector, Floats color[4]) {
    UNROLLED for (int c = 0; c < 4; c++) {
        const Floats stored = load_component(&from->color, vector, c);
        color[c] = c < 3 && from->decodes_colors ? lanes_srgb_decode(stored) : stored;
    }
}

LANES_INLINE VertexArray computed_array(const void *field) {
    const float *first = field;
    return (VertexArray){{first, first + LANES, first + 2 * LANES, first + 3 * LANES},
                         sizeof(Vertices) / sizeof(float)};
}

static Attributes run_vertex_function(const VertexProgram *program, const Attributes *mesh,
                                      Vertices *vertices, int count) {
    for (int i = 0; i < count; i++) {
        Vertices *v = &vertices[i];
        v->position = load_vector3(&mesh->position, i);
        v->normal = load_vector3(&mesh->normal, i);
        UNROLLED for (int c = 0; c < 4; c++) {
            v->tangent[c] = load_component(&mesh->tangent, i, c);
        }
        v->uv = load_vector2(&mesh->uv, i);
        v->uv2 = load_vector2(&mesh->uv2, i);
        load_color(mesh, i, v->color);
    }
    program->function(program->uniforms, vertices, count);
    return (Attributes){.position = program->placement == VERTICES_MOVED
                                        ? computed_array(&vertices->position)
                                        : mesh->position,
                        .normal = computed_array(&vertices->normal),
                        .tangent = computed_array(vertices->tangent),
                        .uv = computed_array(&vertices->uv),
                        .uv2 = computed_array(&vertices->uv2),
                        .color = computed_array(vertices->color),
                        .clip = computed_array(vertices->clip),
                        .computed = vertices};
}

LANES_INLINE VertexArray placed_positions(const VertexProgram *program, const Attributes *from) {
    return program->placement == VERTICES_IN_CLIP ? from->clip : from->position;
}

VertexArray LANES_NAME(place_vertices)(const VertexProgram *program, const Mesh *mesh, int first,
                                       int count, Vertices scratch[VERTEX_BATCH]) {
    Attributes from = mesh_attributes(mesh, first, program->decodes_colors);
    if (program->placement != VERTICES_IN_PLACE)
        from = run_vertex_function(program, &from, scratch, count);
    return placed_positions(program, &from);
}

// ---- Into the world

// Each is made only if an input needs it.
typedef struct {
    Matrix normals, tangents, positions;
    float handedness;
} Transforms;

// Scaled so that its largest part is near 1, and squaring a result neither overflows nor vanishes.
static Matrix direction_matrix(const Affine *map) {
    const double scale =
        1 / sqrt(vec3_dot(map->x, map->x) + vec3_dot(map->y, map->y) + vec3_dot(map->z, map->z));
    return matrix_from(&(Affine){.x = vec3_scale(map->x, scale),
                                 .y = vec3_scale(map->y, scale),
                                 .z = vec3_scale(map->z, scale)});
}

LANES_INLINE void make_transforms(Transforms *transforms, const View *view, const Affine *to_world,
                                  const LinkedPipeline *pipeline) {
    const unsigned inputs = pipeline->vertex_inputs;
    if (inputs & INPUT_NORMAL) {
        const Affine for_normals = affine_for_normals(to_world);
        transforms->normals = direction_matrix(&for_normals);
    }
    if (inputs & INPUT_TANGENT) {
        transforms->tangents = direction_matrix(to_world);
        transforms->handedness = affine_mirrors(to_world) ? -1 : 1;
    }
    if (inputs & INPUT_POSITION && pipeline->vertices_in_world) {
        Affine from_origin = *to_world;
        from_origin.origin = vec3_sub(to_world->origin, view->origin);
        transforms->positions = matrix_from(&from_origin);
    } else if (inputs & INPUT_POSITION) {
        const Affine projection = view_to_clip(view);
        const Affine to_eye = affine_compose(&view->to_eye, to_world);
        const Affine to_clip = affine_compose(&projection, &to_eye);
        transforms->positions = matrix_from(&to_clip);
    }
}

LANES_INLINE void fill_inputs(Fragments *f, const Attributes *from, int i, unsigned inputs,
                              const Transforms *transforms) {
    if (inputs & INPUT_NORMAL)
        f->normal = matrix_apply(&transforms->normals, load_vector3(&from->normal, i));
    if (inputs & INPUT_UV)
        f->uv = load_vector2(&from->uv, i);
    if (inputs & INPUT_UV2)
        f->uv2 = load_vector2(&from->uv2, i);
    if (inputs & INPUT_VERTEX_COLOR)
        load_color(from, i, f->vertex_color);
    if (inputs & INPUT_LOCAL)
        f->local = load_vector3(&from->position, i);
    if (inputs & INPUT_POSITION)
        f->position = matrix_apply(&transforms->positions, load_vector3(&from->position, i));
    if (inputs & INPUT_TANGENT) {
        const Floats3 tangent = normalize3(
            matrix_apply_to_direction(&transforms->tangents, load_vector3(&from->tangent, i)));
        f->tangent[0] = tangent.x;
        f->tangent[1] = tangent.y;
        f->tangent[2] = tangent.z;
        f->tangent[3] = load_component(&from->tangent, i, 3) * transforms->handedness;
    }
}

static void make_varyings(const LinkedPipeline *pipeline, const Attributes *from,
                          const Transforms *transforms, Fragments *fragments, int count) {
    for (int i = 0; i < count; i++) {
        fill_inputs(&fragments[i], from, i, pipeline->vertex_inputs, transforms);
        if (from->computed)
            memcpy(fragments[i].varyings, from->computed[i].varyings,
                   pipeline->varying_count * sizeof(Floats));
    }
    stage_list_run(&pipeline->per_vertex, fragments, count);
    for (int i = 0; pipeline->normalizes && i < count; i++)
        fragments[i].normal = normalize3(fragments[i].normal);
}

// ---- The stage

LANES_INLINE int batch_vectors(int first, int end) {
    return int_min(VERTEX_BATCH, divide_up(end - first, LANES));
}

void LANES_NAME(run_vertex_stage)(const void *context, const BinnedGeometry *geometry,
                                  const Draw *draw, int first, int end) {
    const LinkedPipeline *pipeline = &((const Pass *)context)->pipelines[key_index(draw->key)];
    const VertexProgram *program = &pipeline->vertex;
    assert(first % MESH_PADDING == 0 && end <= draw->mesh->vertex_count);
    Transforms transforms = {0};
    make_transforms(&transforms, &geometry->view, draw->to_world, pipeline);
    if (!draw->computed_positions)
        LANES_NAME(project_mesh)(NULL, geometry, draw, first, end);
    if (!draw->computed_positions && key_varyings(draw->key) == 0)
        return;

    Vertices vertices[VERTEX_BATCH];
    Fragments fragments[VERTEX_BATCH];
    for (; first < end; first += VERTEX_BATCH * LANES) {
        const int count = batch_vectors(first, end);
        Attributes from = mesh_attributes(draw->mesh, first, program->decodes_colors);
        if (program->function)
            from = run_vertex_function(program, &from, vertices, count);
        const DrawBatch batch = {draw, first, count, placed_positions(program, &from)};
        if (draw->computed_positions)
            LANES_NAME(project_vertices)(geometry, draw, &batch.positions, first, count);
        if (pipeline->draw_stage.run)
            pipeline->draw_stage.run(pipeline->draw_stage.uniforms, &batch, fragments);
        make_varyings(pipeline, &from, &transforms, fragments, count);
        for (int i = 0; i < count; i++)
            store_varyings(geometry, draw, first + i * LANES, fragments[i].fields,
                           pipeline->varying_fields);
    }
}

void LANES_NAME(move_vertices)(const VertexProgram *program, const Mesh *mesh,
                               float *const positions[3]) {
    Vertices vertices[VERTEX_BATCH];
    for (int first = 0; first < mesh->vertex_count; first += VERTEX_BATCH * LANES) {
        const int count = batch_vectors(first, mesh->vertex_count);
        const VertexArray moved = LANES_NAME(place_vertices)(program, mesh, first, count, vertices);
        for (int i = 0; i < count; i++)
            for (int c = 0; c < 3; c++)
                store_floats(positions[c] + first + i * LANES, load_component(&moved, i, c));
    }
}
