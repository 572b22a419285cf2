// A flat colour, cut out by two scrolling textures.
#ifndef VERTEX
vec4 shade() {
    vec2 tiled = gradient_tiled(UV);
    float band = gradient_at(tiled + p_speed).r * (p_edge_fade ? 1.0 - tiled.y : 1.0);
    float erosion = 1.0 - noise_at(noise_tiled(UV) + p_speed).r;
    if (band - erosion - p_threshold < 0.0)
        discard;
    return p_color;
}
#endif
