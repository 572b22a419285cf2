#include "core/render/instance.h"

#include <assert.h>

static bool has_mipmaps(const ParamTable *params, const void *settings) {
    PARAM_FOR_EACH (row, params) {
        const TextureUse *use = (const void *)((const char *)settings + row->offset);
        if (row->kind == PARAM_TEXTURE && use->texture && use->texture->level_count > 1 &&
            !use->texture->solid)
            return true;
    }
    return false;
}

Instance instance_describe(const Material *material, double time, const void *settings,
                           PipelineTarget target, Blend blend) {
    const EffectType *type = material->type;
    target.effect_data = type->data;
    Instance instance = {.material = material,
                         .time = time,
                         .settings = settings,
                         .target = target,
                         .pipeline.state = render_state_for(blend),
                         .plane = {{0, 1, 0}, 0},
                         .bounds = BOX_EMPTY,
                         .earlier = -1};
    Pipeline *pipeline = &instance.pipeline;
    type->describe(settings, &target, pipeline);
    if (has_mipmaps(&type->params, settings))
        pipeline->uses |= USES_DERIVATIVES;
    assert(pipeline->varying_count <= MAX_VARYINGS);
    assert(pipeline->vertex ||
           (pipeline->varying_count == 0 && pipeline->placement == VERTICES_IN_PLACE));
    assert(pipeline->uses & USES_PLANE ||
           (pipeline->mirror.scale == 0 && pipeline->shore_width == 0));
    return instance;
}
