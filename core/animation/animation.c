// Puts the values of tracks into fields: integrated, kept in range and decoded.
#include "core/animation/animation.h"

#include <string.h>

#include "core/math/exact_math.h"

Components components_of_field(const Param *param, const void *field) {
    Components components = {0};
    memcpy(components.at, field, param_components(param) * sizeof(double));
    return components;
}

void components_to_field(Components components, const Param *param, void *field) {
    memcpy(field, components.at, param_components(param) * sizeof(double));
}

// The nearest value that is allowed.
static Components components_in_range(Components components, const Param *param) {
    const int count = param_components(param);
    double largest = 0;
    for (int i = 0; i < count; i++) {
        if (!(param->flags & PARAM_ANGLE))
            components.at[i] =
                scalar_clamp(components.at[i], param_lowest(param), param_highest(param));
        largest = fmax(largest, fabs(components.at[i]));
    }
    if (param->flags & PARAM_NONZERO && largest < PARAM_LEAST_POSITIVE)
        components.at[count - 1] = PARAM_LEAST_POSITIVE;
    if (param->flags & PARAM_RISING && components.at[1] <= components.at[0])
        components.at[1] = components.at[0] + PARAM_LEAST_POSITIVE * (1 + largest);
    return components;
}

bool components_are_allowed(Components components, const Param *param) {
    const Components allowed = components_in_range(components, param);
    for (int i = 0; i < MAX_COMPONENTS; i++) {
        const double component = components.at[i];
        if (component != allowed.at[i] ||
            (param->flags & PARAM_WHOLE && component != floor(component)))
            return false;
    }
    return true;
}

bool components_pass_zero(Components from, Components to, const Param *param) {
    const Vec3 a = {from.at[0], from.at[1], from.at[2]};
    const Vec3 b = {to.at[0], to.at[1], to.at[2]};
    return param->flags & PARAM_NONZERO &&
           vec3_length(vec3_add(vec3_unit(a), vec3_unit(b))) < PARAM_LEAST_POSITIVE;
}

Phrase components_describe(Components components, const Param *param) {
    const int count = param_components(param);
    Phrase phrase = {""};
    for (int i = 0; i < count; i++)
        phrase_add(&phrase, "%s%.6g", i > 0 ? ", " : count > 1 ? "[" : "", components.at[i]);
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
        components_to_field(param->flags & PARAM_RATE
                                ? track_integral(&binding->track, time)
                                : components_in_range(track_value(&binding->track, time), param),
                            param, field);
        if (binding->decodes)
            *(Color *)field = color_decoded(*(Color *)field);
    }
}

double animation_travel(const Animation *animation, size_t offset, double time) {
    for (int i = 0; animation && i < animation->count; i++)
        if (animation->bindings[i].offset == offset)
            return track_integral(&animation->bindings[i].track, time).at[0];
    return 0;
}

bool animation_touches(const Animation *animation, size_t offset, size_t size) {
    for (int i = 0; animation && i < animation->count; i++)
        if (animation->bindings[i].offset - offset < size)
            return true;
    return false;
}
