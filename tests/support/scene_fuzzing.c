// Keeps fuzzed scenes away from real files and from long work, and checks what must always hold.
#include "tests/support/scene_fuzzing.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/render/renderer.h"

// A large allocation fails, and so takes the path of running out of memory.
const char *__asan_default_options(void);
const char *__asan_default_options(void) {
    return "allocator_may_return_null=1:max_allocation_size_mb=32";
}

// libFuzzer needs its own working folder between inputs, so a scene is loaded from inside a folder
// that has been removed.
static int open_empty_folder(void) {
    char path[] = "/tmp/sonarfx-fuzz-XXXXXX";
    const int folder = mkdtemp(path) ? open(path, O_RDONLY) : -1;
    if (folder < 0 || rmdir(path) != 0)
        abort();
    return folder;
}

char *fuzzed_text(const uint8_t *data, size_t size) {
    static const char *const ways_out[] = {"..", "\"/", "=/", "\"\\", "=\\", "\\u002", "\\u005"};
    char *text = strndup((const char *)data, size);
    for (size_t i = 0; text && i < COUNT_OF(ways_out); i++) {
        if (strstr(text, ways_out[i])) {
            free(text);
            return NULL;
        }
    }
    return text;
}

static void count_error(void *count, const Error *error) {
    if (error->kind == ERROR_NONE || strchr(error->message, '\n'))
        abort();
    ++*(int *)count;
}

static bool is_quick_to_draw(const Scene *scene) {
    double triangles = 0;
    for (int i = 0; i < scene->object_count; i++)
        triangles += scene->objects[i].mesh->triangle_count + 100;
    return scene->format.width * scene->format.height <= 1024 &&
           triangles * scene->motion_blur.samples < 30000;
}

static void draw(const Scene *scene) {
    Error error;
    Image image = {0};
    ShadowCache shadow_cache = SHADOW_CACHE_INIT;
    Renderer *renderer = renderer_create(scene, &shadow_cache, &error);
    if (renderer && image_create(&image, scene->format, &error)) {
        renderer_draw_image(renderer, scene->start_time, &image, &error);
        renderer_draw_image(renderer, -1234.5, &image, &error);
    }
    image_free(&image);
    if (renderer)
        renderer_free(renderer);
    shadow_cache_free(&shadow_cache);
}

void fuzz_load_and_draw(SceneSource source) {
    static int home, empty;
    if (!empty) {
        home = open(".", O_RDONLY);
        empty = open_empty_folder();
    }
    if (fchdir(empty) != 0)
        abort();
    Error first, again;
    Scene *scene = scene_load(&source, &first);
    int errors = 0;
    source.report = count_error;
    source.report_context = &errors;
    Scene *twin = scene_load(&source, &again);
    if (fchdir(home) != 0 || !scene != !twin || !scene != (errors > 0) ||
        (scene ? strcmp(scene->fingerprint, twin->fingerprint)
               : strcmp(first.message, again.message)) != 0)
        abort();
    if (scene && is_quick_to_draw(scene))
        draw(scene);
    scene_free(scene);
    scene_free(twin);
}
