#include "core/loader/effect.h"

#include "core/loader/read.h"

Effect *effect_create(Loader *loader, const Node *node, const EffectType *type,
                      const Effect *base) {
    Effect *effect = loader_scratch(loader, 1, sizeof *effect);
    if (!effect)
        return NULL;
    if (base)
        *effect = *base;
    effect->type = type;
    effect->place = node ? node_keep_place(loader, node) : type->name;
    const bool ok = base ? builder_clone(loader, &type->params, base->builder, &effect->builder)
                         : builder_with_defaults(loader, &type->params, &effect->builder);
    return ok && effect->place ? effect : NULL;
}

// Whether a value of one row is a value of the other.
static bool has_same_form(const Param *a, const Param *b) {
    return a->kind == b->kind && a->flags == b->flags && a->min == b->min && a->max == b->max;
}

const Effect *effect_buffer(Loader *loader, const Effect *effect, int index) {
    const Effect *own = effect->buffers[index];
    Effect *buffer = effect_create(loader, NULL, own->type, own);
    if (!buffer)
        return NULL;
    buffer->place = own->place;
    PARAM_FOR_EACH (row, &effect->type->params) {
        const Builder from = builder_at(effect->builder, row->offset);
        const Param *twin = param_components(row) > 0 && from.info->given
                                ? param_find(&own->type->params, row->name)
                                : NULL;
        if (twin && has_same_form(row, twin) && !builder_at(own->builder, twin->offset).info->given)
            builder_copy(builder_at(buffer->builder, twin->offset), from,
                         param_components(row) * sizeof(double));
    }
    return buffer;
}
