// Times sonarfx's PNG writer alone, on frames that are already drawn: what a frame would cost if
// drawing were free. Prints the seconds a frame, with every thread on a frame of its own.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/image/png_encoder.h"
#include "core/loader/load.h"
#include "core/os/parallel.h"
#include "core/render/renderer.h"

enum { PICTURES = 4, FRAMES_A_THREAD = 24 };

static bool discard(void *context, const void *bytes, size_t size, Error *error) {
    (void)context, (void)bytes, (void)size, (void)error;
    return true;
}

static bool compress_frames(void *context, int thread, Error *error) {
    const Image *pictures = context;
    PngEncoder *encoder = png_encoder_create(pictures->format, error);
    bool ok = encoder != NULL;
    for (int frame = 0; ok && frame < FRAMES_A_THREAD; frame++) {
        const Image *picture = &pictures[(thread + frame) % PICTURES];
        for (int i = 0; ok && i < image_band_count(picture->format); i++) {
            const Band band = image_band(picture, i);
            ok = png_encoder_add_band(encoder, &band, error);
        }
        ok = ok && png_encoder_write(encoder, (PngText){0}, discard, NULL, error);
    }
    png_encoder_free(encoder);
    return ok;
}

static bool draw_pictures(const Scene *scene, Image pictures[PICTURES], Error *error) {
    ShadowCache shadow_cache = SHADOW_CACHE_INIT;
    Renderer *renderer = renderer_create(scene, &shadow_cache, error);
    bool ok = renderer != NULL;
    for (int i = 0; ok && i < PICTURES; i++) {
        const double time = scene->start_time + scene_duration(scene) * i / PICTURES;
        ok = image_create(&pictures[i], scene->format, error) &&
             renderer_draw_image(renderer, time, &pictures[i], error);
    }
    renderer_free(renderer);
    shadow_cache_free(&shadow_cache);
    return ok;
}

int main(int argc, char **argv) {
    const int threads = argc >= 3 ? atoi(argv[2]) : 0;
    if (threads < 1) {
        fputs("usage: compression-floor SCENE THREADS [PATH=VALUE...]\n", stderr);
        return EXIT_FAILURE;
    }
    parallel_set_threads(threads);
    const SceneSource source = {
        .path = argv[1], .override_count = argc - 3, .overrides = (const char *const *)argv + 3};
    Error error;
    static Image pictures[PICTURES];
    const Scene *scene = scene_load(&source, &error);
    if (scene && draw_pictures(scene, pictures, &error)) {
        const double start = omp_get_wtime();
        if (parallel_jobs(threads, threads, compress_frames, pictures, &error)) {
            printf("%g\n", (omp_get_wtime() - start) / (threads * FRAMES_A_THREAD));
            return EXIT_SUCCESS;
        }
    }
    fprintf(stderr, "compression-floor: %s\n", error.message);
    return EXIT_FAILURE;
}
