// What the steps that build a Unity shader share.
#pragma once

#include "core/unity/draw/unity_shader.h"
#include "core/unity/keywords.h"
#include "core/unity/project/project.h"

// What a scene decides of its shaders' code.
typedef struct {
    bool is_linear, has_shadows;
    int lights[LIGHT_TYPES]; // how many of each type
} UnityScene;

typedef struct {
    Shader *shader;
    UnityShader *unity;
    const UnityScene *scene;
    UnityProjects *projects;
    Sources *sources; // gains each file that is read
    Error *error;

    // Some pass has a vertex function that projects the mesh itself. Then all passes must, so that
    // their depths are equal to the last bit.
    bool places_in_clip;

    Keywords chosen, declared;
    LIST(UnityPass) passes;
    LIST(const char *) notes;
} Build;

#define build_note(build, ...)                                                                     \
    build_add_note(build, arena_format(&(build)->shader->arena, (build)->error, __VA_ARGS__))

static inline bool build_add_note(Build *build, const char *note) {
    return note && list_append(&build->notes, note, build->error);
}

#define lab_fail(build, lab, line, format, ...)                                                    \
    fail_input((build)->error, "%s:%d: " format, (lab)->path, line, ##__VA_ARGS__)
