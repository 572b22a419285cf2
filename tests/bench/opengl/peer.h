// Draws a scene's frames with OpenGL. It covers what the benchmark's scenes use, and refuses a
// scene that asks for more.
#pragma once

#include "tests/bench/opengl/batch.h"
#include "tests/bench/opengl/shader.h"

// The picture itself, and the view in the stage's mirror.
typedef enum { PASS_PICTURE, PASS_MIRROR, PASS_COUNT } Pass;

typedef struct {
    const Scene *scene;
    Batches batches;
    Shader *shaders[PASS_COUNT]; // one a batch; its program is 0 if the pass leaves the batch out
    GlTarget targets[PASS_COUNT], resolved;
    const Material *stage; // NULL without a mirror
    Plane mirror;
} Peer;

bool peer_create(Peer *peer, const Scene *scene, const char *shader_folder, Error *error);

// `pixels` takes 8-bit RGBA, bottom row first.
bool peer_draw(Peer *peer, double time, uint8_t *pixels, Error *error);
