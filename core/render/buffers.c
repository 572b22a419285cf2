#include "core/render/buffers.h"

#include <float.h>
#include <stdlib.h>

#include "core/base/limits.h"
#include "core/render/picture_pass.h"

// A material's buffers after some steps.
typedef struct {
    long long steps;
    Texture latest[MAX_BUFFERS];
    Texture spare[MAX_BUFFERS]; // for one that reads itself to draw into
} History;

typedef struct BufferSet {
    const Material *material;
    History histories[2]; // a crossfaded loop alternates between two times that lie far apart
} BufferSet;

static Instance describe_buffer(const Material *buffer, double time, const void *settings) {
    return instance_describe(buffer, time, settings, (PipelineTarget){.role = ROLE_BUFFER},
                             BLEND_REPLACE);
}

bool buffers_remember(const Material *material) {
    for (int i = 0; i < MAX_BUFFERS; i++) {
        const Material *buffer = material->buffers[i];
        if (buffer && describe_buffer(buffer, 0, buffer->settings).pipeline.buffers_read >> i)
            return true;
    }
    return false;
}

static unsigned mipmapped_buffers(const Snapshot *snapshot, const Material *material) {
    unsigned mipmapped = 0;
    for (size_t i = 0; i < snapshot->instances.count; i++)
        if (snapshot->instances.items[i].material == material)
            mipmapped |= snapshot->instances.items[i].pipeline.buffers_mipmapped;
    for (int i = 0; i < MAX_BUFFERS; i++) {
        const Material *buffer = material->buffers[i];
        if (buffer)
            mipmapped |= describe_buffer(buffer, 0, buffer->settings).pipeline.buffers_mipmapped;
    }
    return mipmapped;
}

static void history_free(History *history) {
    for (int i = 0; i < MAX_BUFFERS; i++) {
        texture_free(&history->latest[i]);
        texture_free(&history->spare[i]);
    }
    history->steps = 0;
}

static void give_inputs(Instance *instance, const Material *material, const History *history) {
    for (int i = 0; i < MAX_BUFFERS; i++)
        instance->inputs.buffers[i] = material->buffers[i] ? &history->latest[i] : NULL;
}

static bool draw_buffer(Snapshot *snapshot, const Material *material, int index, double time,
                        History *history, Arena *arena, Error *error) {
    const void *settings = material_settings_at(material->buffers[index], time, arena, error);
    if (!settings)
        return false;
    Instance instance = describe_buffer(material->buffers[index], time, settings);
    give_inputs(&instance, material, history);
    Texture *latest = &history->latest[index];
    Texture *target = instance.pipeline.buffers_read >> index & 1 ? &history->spare[index] : latest;
    const Pass pass = {.attachments.color = target,
                       .alpha = ALPHA_IS_COVERAGE,
                       .min_color = -FLT_MAX,
                       .max_color = FLT_MAX,
                       .max_alpha = FLT_MAX};
    if (!texture_reserve(target, latest->format, latest->levels->width, latest->levels->height,
                         latest->filter, error) ||
        !picture_pass_draw(pass, (Linker){.snapshot = snapshot, .arena = arena}, &instance, error))
        return false;
    const Texture drawn = *target;
    *target = *latest;
    *latest = drawn;
    return true;
}

static bool step(Snapshot *snapshot, const Material *material, double time, History *history,
                 Error *error) {
    Arena arena = {0};
    bool ok = true;
    for (int i = 0; ok && i < MAX_BUFFERS; i++)
        ok = !material->buffers[i] ||
             draw_buffer(snapshot, material, i, time, history, &arena, error);
    arena_free(&arena);
    history->steps++;
    return ok;
}

// The one that has come nearest to that many steps without passing them, or else one begun anew.
static History *history_for(BufferSet *set, long long steps) {
    History *a = &set->histories[0], *b = &set->histories[1];
    History *ahead = a->steps >= b->steps ? a : b, *behind = ahead == a ? b : a;
    if (ahead->steps <= steps)
        return ahead;
    if (behind->steps > steps)
        history_free(behind);
    return behind;
}

static bool draw_set(BufferSet *set, Snapshot *snapshot, Error *error) {
    const Scene *scene = snapshot->scene;
    const Material *material = set->material;
    const bool remembers = buffers_remember(material);
    const long long frame = scene_nearest_frame(scene, snapshot->time);
    const long long steps = frame < 0 ? 1 : frame + 1;
    if (remembers && steps > 2LL * LIMIT_FRAMES)
        return fail_input(error,
                          "t = %.10g is too many frames from the start for buffers that remember",
                          snapshot->time);
    History *history = remembers ? history_for(set, steps) : &set->histories[0];
    const unsigned mipmapped = mipmapped_buffers(snapshot, material);
    bool ok = true;
    for (int i = 0; ok && i < MAX_BUFFERS; i++)
        ok = !material->buffers[i] ||
             texture_reserve(&history->latest[i], TEXTURE_RGBA_FLOAT, snapshot->view.width,
                             snapshot->view.height,
                             mipmapped >> i & 1 ? FILTER_TRILINEAR : FILTER_BILINEAR, error);
    if (!remembers)
        ok = ok && step(snapshot, material, snapshot->time, history, error);
    while (ok && remembers && history->steps < steps)
        ok =
            step(snapshot, material,
                 scene_frame_time(scene, scene->first_frame + (int)history->steps), history, error);
    if (!ok)
        history_free(history);
    for (size_t i = 0; ok && i < snapshot->instances.count; i++)
        if (snapshot->instances.items[i].material == material)
            give_inputs(&snapshot->instances.items[i], material, history);
    return ok;
}

static bool list_sets(BufferPasses *buffers, const Scene *scene, Error *error) {
    buffers->sets.count = 0;
    for (int m = 0; m < scene->material_count; m++)
        if (material_buffer_count(&scene->materials[m]) > 0 &&
            !list_append(&buffers->sets, (BufferSet){.material = &scene->materials[m]}, error))
            return false;
    return buffers->listed = true;
}

bool buffers_draw(BufferPasses *buffers, Snapshot *snapshot, Error *error) {
    if (!buffers->listed && !list_sets(buffers, snapshot->scene, error))
        return false;
    for (size_t i = 0; i < buffers->sets.count; i++)
        if (!draw_set(&buffers->sets.items[i], snapshot, error))
            return false;
    return true;
}

void buffers_free(BufferPasses *buffers) {
    for (size_t i = 0; i < buffers->sets.count; i++) {
        history_free(&buffers->sets.items[i].histories[0]);
        history_free(&buffers->sets.items[i].histories[1]);
    }
    free(buffers->sets.items);
}
