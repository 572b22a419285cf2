// A material as a GLSL program. Its parameters reach the GLSL through the effect's table, as
//   p_NAME           a value: a constant that the driver can fold, or a uniform if it is animated
//   NAME_CHOICE      defined for the chosen word
//   NAME_at(q)       a texture at q, and NAME_tiled(uv) for its tiling and offset
#pragma once

#include "core/scene/scene.h"
#include "tests/bench/opengl/gl.h"

// A material's textures take the units below these.
enum { UNIT_REFLECTION = 14, UNIT_RING_HASHES = 15 };

typedef struct {
    const Material *material;
    void *settings; // the material's, at the time in hand
    GLuint program;
    int texture_count;
    GLuint textures[UNIT_REFLECTION];
} Shader;

// Joins `folder`'s prelude.glsl, EFFECT.glsl and main.glsl, after the lines in `defines`.
bool shader_create(Shader *shader, const Scene *scene, const Material *material, const char *folder,
                   const char *defines, Error *error);

// Makes the program current, with the material's textures and its values at `time`.
void shader_use(Shader *shader, double time);

// A material's PARAM_NUMBER at the start, which must exist.
double material_number(const Material *material, const char *name);
