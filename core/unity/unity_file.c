#include "core/unity/unity_file.h"

#include <strings.h>

#include "core/os/file.h"
#include "core/unity/lab_file.h"
#include "core/unity/material_file.h"

bool unity_file_is_effect(const char *path) {
    return path_has_extension(path, ".shader") || path_has_extension(path, ".mat") ||
           path_has_extension(path, ".shadergraph");
}

static bool is_set_to(const LabPass *pass, LabSetting setting, double number) {
    const LabValue *value = &pass->state.values[setting];
    return value->line && !value->property && value->number == number;
}

// Unity's template for one turns off depth and culling.
static bool is_image_effect(const LabSubShader *subshader) {
    enum { OFF = 0, ALWAYS = 8 };
    const LabPass *pass = subshader->passes;
    while (pass && pass->kind != LAB_PASS)
        pass = pass->next;
    return pass && !subshader->state.queue &&
           (is_set_to(pass, LAB_Z_TEST, ALWAYS) || is_set_to(pass, LAB_Z_TEST, OFF) ||
            (pass->program.text && strstr(pass->program.text, "vert_img")));
}

static UnityPurpose purpose_of(const LabSubShader *subshader) {
    const char *preview = subshader->state.preview_type ? subshader->state.preview_type : "";
    const bool is_behind_all = lab_queue(subshader->state.queue) == lab_queue("Background") &&
                               subshader->passes && is_set_to(subshader->passes, LAB_Z_WRITE, 0);
    return strcasecmp(preview, "Skybox") == 0 || is_behind_all ? UNITY_FOR_SKYBOX
           : strcasecmp(preview, "Plane") == 0                 ? UNITY_FOR_CARDS
           : is_image_effect(subshader)                        ? UNITY_FOR_PICTURE
                                                               : UNITY_FOR_SOLIDS;
}

bool unity_file_purpose(const char *path, UnityPurpose *purpose, Error *error) {
    Arena arena = {0};
    Sources sources = {0};
    UnityProjects projects = {0};
    MaterialFile material = {path, &projects, &arena, &sources, error, .shader_path = path};
    ShaderLab lab;
    const bool is_read =
        (!path_has_extension(path, ".mat") || material_file_open(&material)) &&
        lab_file_read(&lab, material.shader_path, &arena, &sources, &(Digest){0}, error);
    const LabSubShader *subshader = is_read ? lab_subshader(&lab, error) : NULL;
    if (subshader)
        *purpose = material.built_in && keywords_have(&material.keywords, "VERTEX_COLORS")
                       ? UNITY_FOR_CARDS
                       : purpose_of(subshader);
    material_file_free(&material);
    unity_projects_free(&projects);
    sources_free(&sources);
    arena_free(&arena);
    return subshader != NULL;
}
