#include "core/lighting/lighting.h"

#include "core/math/exact_math.h"
#include "core/pipeline/uniforms.h"

static void set_rgb(float to[3], Color color) {
    set_vector(to, (Vec3){color.r, color.g, color.b});
}

static Lamp lamp_of(const Light *light, Vec3 origin) {
    Lamp lamp = {.type = light->type,
                 .inverse_range_squared = light->range > 0 ? 1 / (light->range * light->range) : 0};
    set_rgb(lamp.color, light->color);
    set_vector(lamp.toward, vec3_scale(vec3_unit(light->direction), -1));
    set_vector(lamp.position, vec3_sub(light->position, origin));
    if (light->type == LIGHT_SPOT) {
        const double outer = exact_cos(light->angle / 720);
        const double inner = exact_cos(light->angle * (1 - light->feather) / 720);
        const double scale = 1 / fmax(inner - outer, 1e-6);
        lamp.cone_scale = scale;
        lamp.cone_offset = -outer * scale;
    }
    return lamp;
}

Lighting lighting_make(const Light *lights, int count, Color ambient, Color background,
                       Vec3 origin) {
    Lighting lighting = {.count = count};
    for (int i = 0; i < count; i++) {
        lighting.lamps[i] = lamp_of(&lights[i], origin);
        lighting.has_positions |= lights[i].type != LIGHT_DIRECTIONAL;
    }
    set_rgb(lighting.ambient, ambient);
    // The ambient light comes from somewhere, so a metal is not black before a black background.
    const double alpha = scalar_clamp(background.a, 0, 1);
    set_rgb(lighting.surroundings,
            (Color){fmax(background.r * alpha, ambient.r), fmax(background.g * alpha, ambient.g),
                    fmax(background.b * alpha, ambient.b), 1});
    return lighting;
}

Lighting lighting_of_lamps_only(Lighting lighting) {
    for (int i = 0; i < lighting.count; i++)
        lighting.lamps[i].shadow = NULL;
    lighting.occlusion = NULL;
    lighting.ambient_source = lighting.environment = NULL;
    return lighting;
}

bool lighting_has_shadows(const Lighting *lighting) {
    for (int i = 0; i < lighting->count; i++)
        if (lighting->lamps[i].shadow)
            return true;
    return false;
}
