// The scene that stands for a Unity shader or material, by what it seems to be meant for.
#include "cmd/file_scenes.h"
#include "core/unity/unity_file.h"

// clang-format off
#define LIGHT                                                                                      \
    "  \"ambient\": [0.22, 0.24, 0.29],\n"                                                         \
    "  \"lights\": [{\"direction\": [0.5, -0.7, 0.6], \"color\": [0.8, 0.77, 0.7], "               \
                    "\"shadows\": true}],\n"

#define BALL(effect)                                                                               \
    "    {\n"                                                                                      \
    "      \"name\": \"ball\",\n"                                                                  \
    "      \"mesh\": {\"type\": \"sphere\", \"segments\": 128, \"rings\": 64},\n"                  \
    "      \"effect\": " effect "\n"                                                               \
    "    }"

#define STUDIO(effect, post)                                                                       \
    "{\n"                                                                                          \
    "  \"background\": [0.05, 0.06, 0.08],\n"                                                      \
    "  \"camera\": {\"position\": [0, 0.7, -2.3], \"fov\": 35, \"far\": 20, "                      \
                   "\"orbit\": {\"per_second\": 20}},\n"                                           \
    LIGHT post                                                                                     \
    "  \"objects\": [\n"                                                                           \
    BALL(effect) ",\n"                                                                             \
    "    {\n"                                                                                      \
    "      \"name\": \"floor\",\n"                                                                 \
    "      \"mesh\": \"disc\",\n"                                                                  \
    "      \"position\": [0, -0.42, 0],\n"                                                         \
    "      \"scale\": 2.4,\n"                                                                      \
    "      \"effect\": {\"type\": \"lambert\", \"color\": [0.26, 0.28, 0.32]}\n"                   \
    "    }\n"                                                                                      \
    "  ]\n"                                                                                        \
    "}\n"

static const char *const scenes[] = {
    [UNITY_FOR_SOLIDS] = STUDIO("{\"extends\": %s}", ""),
    [UNITY_FOR_PICTURE] =
        STUDIO("{\"type\": \"standard\", \"color\": [0.9, 0.4, 0.15], \"roughness\": 0.3}",
               "  \"post\": {\"effects\": [{\"extends\": %s}]},\n"),
    [UNITY_FOR_CARDS] =
        "{\n"
        "  \"size\": [256, 256],\n"
        "  \"background\": [0, 0, 0, 0],\n"
        "  \"camera\": {\"position\": [0, 0, -1], \"ortho_size\": 0.5},\n"
        "  \"objects\": [{\"name\": \"card\", \"mesh\": \"quad\", \"effect\": {\"extends\": %s}}]\n"
        "}\n",
    [UNITY_FOR_SKYBOX] =
        "{\n"
        "  \"background\": {\"extends\": %s},\n"
        "  \"camera\": {\"position\": [0, -0.2, -3], \"orbit\": {\"per_second\": 20}},\n"
        LIGHT
        "  \"objects\": [\n"
        BALL("{\"type\": \"standard\", \"metallic\": 1, \"roughness\": 0}") "\n"
        "  ]\n"
        "}\n",
};
// clang-format on

static const char *write_scene(const char *path, const char *reference, Arena *arena,
                               Error *error) {
    UnityPurpose purpose;
    return unity_file_purpose(path, &purpose, error)
               ? arena_format(arena, error, scenes[purpose], reference)
               : NULL;
}

const FileScene unity_scene = {unity_file_is_effect, write_scene};
