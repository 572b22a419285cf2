// A matt surface.
#ifndef VERTEX
vec4 shade() {
    vec4 surface = p_color * texture_at(texture_tiled(UV));
    return vec4(surface.rgb * (ambient + diffuse(N)) + p_emission.rgb, surface.a);
}
#endif
