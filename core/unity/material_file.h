// A .mat file as an effect: the shader that it names, its keywords, and its values as parameters.
#pragma once

#include <cJSON.h>

#include "core/os/sources.h"
#include "core/unity/built_in_shaders.h"
#include "core/unity/project/project.h"

// A texture that the material has, but that cannot be given.
typedef struct {
    const char *property, *reason;
} LostTexture;

// Begin with its first five fields. Text is in the arena, and paths are from the working folder.
typedef struct {
    const char *path;
    UnityProjects *projects;
    Arena *arena;
    Sources *sources;
    Error *error;

    UnityMaterial material;        // with what it inherits, after its own values
    const BuiltInShader *built_in; // or NULL
    const char *shader_path;
    Keywords keywords;
    LIST(LostTexture) lost;
} MaterialFile;

// Free it after a failure too.
bool material_file_open(MaterialFile *file);
void material_file_free(MaterialFile *file);

// Adds to `parameters` those of the shader's properties that the material has values for.
bool material_file_parameters(MaterialFile *file, const ShaderLab *lab, cJSON *parameters);

// The same for built_in->effect, if that can draw it; *is_plain says whether.
bool material_file_plain_parameters(MaterialFile *file, bool is_linear, cJSON *parameters,
                                    bool *is_plain);
