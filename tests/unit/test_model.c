// Tangents and poses of models that are made in memory.
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#include "core/math/random.h"
#include "core/mesh/mesh_builder.h"
#include "core/model/parts.h"
#include "tests/support/scene_text.h"

static Error error;

// A square that faces +z, on which u grows along +y and v along -x.
static Model turned_square(Vec3 scale, bool has_tangents, bool morphs) {
    static const int32_t indices[] = {0, 1, 2, 0, 2, 3};
    static const Float3 positions[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    static const Float3 normals[] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    static const Float2 uvs[] = {{0, 1}, {0, 0}, {1, 0}, {1, 1}};
    static const Float4 tangents[] = {
        {{0, 1, 0, 1}}, {{0, 1, 0, 1}}, {{0, 1, 0, 1}}, {{0, 1, 0, 1}}};
    static MorphTarget target = {.positions = normals};
    const Primitive primitive = {.vertex_count = 4,
                                 .triangle_count = 2,
                                 .indices = indices,
                                 .positions = positions,
                                 .normals = normals,
                                 .uvs = {uvs},
                                 .tangents = has_tangents ? tangents : NULL,
                                 .target_count = 1,
                                 .targets = &target};
    ModelNode node = model_node_plain("square", MODEL_NONE);
    node.mesh = 0;
    node.weight_count = 1;
    node.trs.scale = scale;
    ModelMaterial material = material_plain("bumpy");
    material.maps[MAP_NORMAL].image = 0;
    Model model = {.path = "square"};
    assert_true(list_append(&model.primitives, primitive, &error) &&
                list_append(&model.nodes, node, &error) &&
                list_append(&model.meshes, ((ModelMesh){0, 1, 1}), &error) &&
                list_append(&model.materials, material, &error) &&
                list_append(&model.weights, morphs, &error));
    return model;
}

static void tangents_follow_u_and_bitangents_follow_v(void **state) {
    (void)state;
    for (int variant = 0; variant < 8; variant++) {
        const double mirror = variant & 1 ? -1 : 1;
        Model model = turned_square((Vec3){2 * mirror, 3, 1}, variant & 2, variant & 4);
        ModelParts parts;
        assert_true(model_parts_build(&parts, &model, &(PartOptions){.tangents = true}, &error));
        const Mesh *mesh = parts.list.items[0].mesh;
        for (int i = 0; i < mesh->vertex_count; i++) {
            const Vec3 tangent = mesh_vector(mesh->tangent, i),
                       normal = mesh_vector(mesh->normal, i);
            assert_vec3(normal, 0, 0, 1);
            assert_vec3(tangent, 0, 1, 0);
            // The file's -x is the scene's +x.
            assert_vec3(vec3_scale(vec3_cross(normal, tangent), mesh->tangent[3][i]), mirror, 0, 0);
        }
        model_parts_free(&parts);
        model_free(&model);
    }
}

static Vec3 random_vector(Random *random, double low, double high) {
    Vec3 v;
    v.x = random_between(random, low, high);
    v.y = random_between(random, low, high);
    v.z = random_between(random, low, high);
    return v;
}

static Trs random_trs(Random *random) {
    Trs trs;
    trs.translation = random_vector(random, -1, 1);
    const Vec3 axis = random_vector(random, -1, 1);
    trs.rotation =
        quaternion_unit((Quaternion){axis.x, axis.y, axis.z, random_between(random, -1, 1)});
    trs.scale = random_vector(random, 0.8, 1.2);
    trs.scale.y *= random_bits(random) % 2 ? -1 : 1;
    return trs;
}

static void a_matrix_survives_being_taken_apart(void **state) {
    (void)state;
    Random random = {1};
    for (int i = 0; i < 200; i++) {
        const Trs trs = random_trs(&random);
        const Affine matrix = trs_matrix(&trs);
        const Trs parts = trs_from_matrix(&matrix);
        const Affine again = trs_matrix(&parts), inverse = affine_inverse(&again);
        const Vec3 point = affine_point(&inverse, affine_point(&matrix, (Vec3){1, 2, 3}));
        assert_near(vec3_length(vec3_sub(point, (Vec3){1, 2, 3})), 0, 1e-12);
    }
}

static void one_node_is_placed_as_in_the_whole_pose(void **state) {
    (void)state;
    enum { NODES = 40 };
    Random random = {2};
    Model model = {0};
    for (int i = 0; i < NODES; i++) {
        ModelNode node = model_node_plain("", int_max(i - 1 - i % 2, MODEL_NONE));
        node.trs = random_trs(&random);
        assert_true(list_append(&model.nodes, node, &error));
    }
    ModelChannel channel = {
        1, CHANNEL_SCALE, KEYS_LINEAR, 2, 3, (float[]){0, 1}, (float[]){1, 1, 1, 2, 3, 4}};
    assert_true(list_append(&model.clips, ((ModelClip){"", 1, 1, &channel}), &error));
    const ClipBlend blend = {&(ClipSample){0, 0.3, 0.7}, 1};
    Affine memory[NODES];
    const ModelPose pose = model_pose(&model, blend, memory);
    for (int i = 0; i < NODES; i++) {
        const Affine alone = model_node_transform(&model, blend, i);
        assert_true(affine_equal(&alone, &pose.nodes[i]));
    }
    model_free(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tangents_follow_u_and_bitangents_follow_v),
        cmocka_unit_test(a_matrix_survives_being_taken_apart),
        cmocka_unit_test(one_node_is_placed_as_in_the_whole_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
