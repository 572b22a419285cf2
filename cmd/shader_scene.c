// The scene that stands for a shader: a picture fills the frame, and a surface goes on a ball.
#include "cmd/file_scenes.h"
#include "core/shader/shader_file.h"

static const char picture_scene[] = "{\"antialias\": \"none\", \"background\": {\"type\": %s}}\n";

static const char surface_scene[] =
    "{\n"
    "  \"background\": [0.05, 0.06, 0.08],\n"
    "  \"camera\": {\"position\": [0, 0.7, -2.3], \"fov\": 35, \"orbit\": {\"per_second\": 20}},\n"
    "  \"lights\": [\n"
    "    {\"direction\": [0.5, -0.7, 0.6], \"color\": [0.8, 0.76, 0.7], \"shadows\": true},\n"
    "    {\"direction\": [-0.7, -0.1, -0.4], \"color\": [0.2, 0.26, 0.36]}\n"
    "  ],\n"
    "  \"objects\": [\n"
    "    {\n"
    "      \"name\": \"ball\",\n"
    "      \"mesh\": {\"type\": \"sphere\", \"segments\": 128, \"rings\": 64},\n"
    "      \"effect\": {\"type\": %s, \"material\": {\"color\": [0.55, 0.6, 0.7]}}\n"
    "    },\n"
    "    {\n"
    "      \"name\": \"floor\",\n"
    "      \"mesh\": \"disc\",\n"
    "      \"position\": [0, -0.42, 0],\n"
    "      \"scale\": 0.95,\n"
    "      \"effect\": {\"type\": \"lambert\", \"color\": [0.3, 0.31, 0.35]}\n"
    "    }\n"
    "  ]\n"
    "}\n";

static const char *write_scene(const char *path, const char *reference, Arena *arena,
                               Error *error) {
    bool is_picture;
    if (!shader_file_draws_pictures(path, &is_picture, error))
        return NULL;
    return arena_format(arena, error, is_picture ? picture_scene : surface_scene, reference);
}

const FileScene shader_scene = {shader_file_is_shader, write_scene};
