// Puts the values of tracks into fields: integrated, kept in range and decoded.
#include "core/animation/animation.h"

#include <string.h>

#include "core/math/exact_math.h"

Parts parts_of_field(const Param *param, const void *field) {
    Parts parts = {0};
    memcpy(parts.part, field, param_parts(param) * sizeof(double));
    return parts;
}

void parts_to_field(Parts parts, const Param *param, void *field) {
    memcpy(field, parts.part, param_parts(param) * sizeof(double));
}

// The nearest value that is allowed.
static Parts parts_in_range(Parts parts, const Param *param) {
    const int count = param_parts(param);
    double largest = 0;
    for (int i = 0; i < count; i++) {
        if (!(param->flags & PARAM_ANGLE))
            parts.part[i] = scalar_clamp(parts.part[i], param_lowest(param), param_highest(param));
        largest = fmax(largest, fabs(parts.part[i]));
    }
    if (param->flags & PARAM_NONZERO && largest < PARAM_LEAST_POSITIVE)
        parts.part[count - 1] = PARAM_LEAST_POSITIVE;
    if (param->flags & PARAM_RISING && parts.part[1] <= parts.part[0])
        parts.part[1] = parts.part[0] + PARAM_LEAST_POSITIVE * (1 + largest);
    return parts;
}

bool parts_are_allowed(Parts parts, const Param *param) {
    const Parts allowed = parts_in_range(parts, param);
    for (int i = 0; i < MAX_PARTS; i++) {
        const double part = parts.part[i];
        if (part != allowed.part[i] || (param->flags & PARAM_WHOLE && part != floor(part)))
            return false;
    }
    return true;
}

bool parts_pass_zero(Parts from, Parts to, const Param *param) {
    const Vec3 a = {from.part[0], from.part[1], from.part[2]};
    const Vec3 b = {to.part[0], to.part[1], to.part[2]};
    return param->flags & PARAM_NONZERO &&
           vec3_length(vec3_add(vec3_unit(a), vec3_unit(b))) < PARAM_LEAST_POSITIVE;
}

Phrase parts_describe(Parts parts, const Param *param) {
    const int count = param_parts(param);
    Phrase phrase = {""};
    for (int i = 0; i < count; i++)
        phrase_add(&phrase, "%s%.6g", i > 0 ? ", " : count > 1 ? "[" : "", parts.part[i]);
    if (count > 1)
        phrase_add(&phrase, "]");
    return phrase;
}

Color color_decoded(Color color) {
    return (Color){srgb_decode(color.r), srgb_decode(color.g), srgb_decode(color.b), color.a};
}

void animation_apply(const Animation *animation, double time, void *values) {
    for (int i = 0; animation && i < animation->count; i++) {
        const Binding *binding = &animation->bindings[i];
        const Param *param = binding->param;
        void *field = (char *)values + binding->offset;
        parts_to_field(param->flags & PARAM_RATE
                           ? track_integral(&binding->track, time)
                           : parts_in_range(track_value(&binding->track, time), param),
                       param, field);
        if (binding->decodes)
            *(Color *)field = color_decoded(*(Color *)field);
    }
}

bool animation_touches(const Animation *animation, size_t offset, size_t size) {
    for (int i = 0; animation && i < animation->count; i++)
        if (animation->bindings[i].offset - offset < size)
            return true;
    return false;
}
