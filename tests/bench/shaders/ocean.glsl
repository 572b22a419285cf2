// A stylised sea, with a painted shore or none. `pure_distance` is not drawn.
#ifndef VERTEX
#ifdef depth_auto
#error the peer does not draw an "auto" shore
#endif

vec3 flowing_normal(vec2 tiled, vec2 shift) {
    float flow = p_water_speed / 20.0;
    return bump_at(tiled + shift + vec2(0.5 * flow, 0.0)).rgb +
           bump_at(vec2(1.0 - tiled.y, tiled.x) + shift + vec2(0.3 * flow, 0.0)).rgb - 1.0;
}

vec4 open_water() {
    float swell = 0.5 + 0.5 * sin(p_swell_frequency * length(UV) - p_swell_speed);
    vec4 phases = map_at(map_tiled(UV) + p_map_flow);
    vec4 color =
        mix(light_at(light_tiled(UV)), dark_at(dark_tiled(UV)), mix(phases.g, phases.r, swell));
    color = mix(color, p_pure_color, p_pure);
    color.rgb *= 1.2;
    float glint = (phases.b * swell * (1.0 - 0.8 * p_pure) +
                   0.8 * p_glint * phases.a * (1.0 - swell * (1.0 - p_pure))) *
                  mix(p_glint, 1.0, p_pure);
    return color + clamp(glint * glint * glint * glint * glint, 0.0, 0.2);
}

vec3 surf(float shallow, float clouds, float phase, vec2 shift) {
    float surge = sin(p_wave_speed / 20.0 + phase + clouds * p_noise_range);
    vec3 foam = wave_at(wave_tiled(vec2(shallow + p_wave_range * surge, 1.0) + shift)).rgb;
    return foam * (0.5 * (1.0 - surge) * clouds);
}

vec4 shade() {
    vec2 tiled = bump_tiled(UV), shift = flowing_normal(tiled, vec2(0.0)).xy * p_refract;
    float lit = max(dot(flowing_normal(tiled, shift), vec3(0.57735027)), 0.0);
    vec4 color = open_water();
    color.rgb *= 1.0 + lit * p_strength;
#ifndef depth_none
    float deep = depth_at(depth_tiled(UV)).a, clouds = noise_at(noise_tiled(UV)).r;
    float shallow = 1.0 - min(p_foam_depth, deep) / p_foam_depth;
    color.rgb *= 1.0 + lit * (1.0 - min(1.0, 2.0 * deep));
    color.rgb +=
        shallow * (surf(shallow, clouds, 0.0, shift) + surf(shallow, clouds, p_wave_delta, shift));
    color.a = min(1.0, 1.5 * deep);
#endif
    return vec4(color.rgb, color.a * p_alpha);
}
#endif
