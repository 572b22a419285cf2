// The OpenGL peer: draws a sonarfx scene on llvmpipe, as a rival in speed and a second opinion.
#include <stdio.h>
#include <stdlib.h>

#include "core/loader/load.h"
#include "tests/bench/opengl/peer.h"
#include "tests/bench/opengl/png_writer.h"

static const char usage[] =
    "usage: opengl-peer SHADERS SCENE FOLDER FIRST STEP [PATH=VALUE...]\n"
    "Writes every STEP-th frame from FIRST as FOLDER/####.png. PATH=VALUE is as for --set.\n";

enum { SHADERS = 1, SCENE, FOLDER, FIRST, STEP, OVERRIDES };

static bool write_frames(Peer *peer, const char *folder, int first, int step, Error *error) {
    const Scene *scene = peer->scene;
    Arena arena = {0};
    PngWriter writer;
    uint8_t *pixels = arena_new(&arena, 1, image_bytes(scene->format), error);
    bool ok = pixels &&
              png_writer_create(&writer, scene->format.width, scene->format.height, &arena, error);
    for (int frame = first; ok && frame < scene->first_frame + scene->frame_count; frame += step) {
        const char *path = arena_format(&arena, error, "%s/%04d.png", folder, frame);
        ok = path && peer_draw(peer, scene_frame_time(scene, frame), pixels, error) &&
             png_writer_write(&writer, pixels, path, error);
    }
    arena_free(&arena);
    return ok;
}

int main(int argc, char **argv) {
    if (argc < OVERRIDES || atoi(argv[STEP]) < 1) {
        fputs(usage, stderr);
        return EXIT_FAILURE;
    }
    const SceneSource source = {.path = argv[SCENE],
                                .override_count = argc - OVERRIDES,
                                .overrides = (const char *const *)argv + OVERRIDES};
    Error error;
    Peer peer;
    const Scene *scene = scene_load(&source, &error);
    if (scene && peer_create(&peer, scene, argv[SHADERS], &error) &&
        write_frames(&peer, argv[FOLDER], atoi(argv[FIRST]), atoi(argv[STEP]), &error))
        return EXIT_SUCCESS;
    fprintf(stderr, "opengl-peer: %s\n", error.message);
    return EXIT_FAILURE;
}
