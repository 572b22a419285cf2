// A band of light that sweeps through space.
vec3 glow(vec3 point) {
#ifdef mode_spherical
    float along = distance(point, p_origin);
#else
    float along = dot(point, normalize(p_direction));
#endif
    float phase = fract((along - p_speed) / p_interval);
    float wave = pow(phase, p_exponent) + pow(1.0 - phase, 4.0 * p_exponent);
    return p_wave_color.rgb * (0.5 * p_amplitude * wave) + p_add_color.rgb;
}

#ifdef shading_vertex
VARYING vec3 vertex_color;
#ifdef VERTEX
void shade_vertex(vec3 clip, vec3 normal) {
    vertex_color = diffuse(normal) + glow(clip);
}
#else
vec4 shade() {
    return vec4(vertex_color, 1.0);
}
#endif

#elif !defined VERTEX
vec4 shade() {
    return vec4(p_base_color.rgb * (ambient + diffuse(N)) + glow(P), 1.0);
}
#endif
