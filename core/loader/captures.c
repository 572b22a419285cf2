#include "core/loader/captures.h"

// Returns the effect whose capture no longer fits, or NULL. `again` tells whether another object
// with this material could add more.
static const EffectType *add_captures(CaptureSet *set, const Material *material, int object,
                                      bool *again) {
    const EffectType *type = material->type;
    for (int i = 0; i < effect_pipeline_count(type); i++) {
        const Pipeline pipeline = material_pipeline(material, i);
        if (!(pipeline.uses & USES_EARLIER_COLOR))
            continue;
        *again |= pipeline.capture.is_per_object;
        if (capture_set_add(set, pipeline.capture, object) < 0)
            return type;
    }
    return NULL;
}

bool captures_check(Loader *loader) {
    const Scene *scene = loader->scene;
    CaptureSet set = {0};
    bool again = true;
    for (int i = 0; i < scene->object_count; i++) {
        const int material = scene->objects[i].material;
        if (!again && material == scene->objects[i - 1].material)
            continue;
        again = false;
        const EffectType *excess = add_captures(&set, &scene->materials[material], i, &again);
        if (!excess && scene->overlay)
            excess = add_captures(&set, scene->overlay, i, &again);
        if (excess) {
            error_set(&loader->error, ERROR_INPUT,
                      "%s: the screen is grabbed over %d times in a frame; give the grab a name, "
                      "so that objects share it",
                      excess->name, MAX_CAPTURES);
            return loader_raise(loader, NULL);
        }
    }
    return true;
}
