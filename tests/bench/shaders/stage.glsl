// Spinning arcs, a pulse through a hexagon grid, and a blurred mirror.
#ifndef VERTEX
uniform sampler2D reflection, ring_hashes;

const vec2 taps[9] = vec2[](vec2(0.0), vec2(0.108, -0.955), vec2(-0.475, -0.842),
                            vec2(0.724, -0.657), vec2(-0.023, 0.796), vec2(-0.831, -0.702),
                            vec2(0.324, 0.258), vec2(0.319, -0.222), vec2(-0.363, -0.731));

float arcs(vec2 point, float radius) {
    float rings = abs(radius - p_ring_drift) / p_ring_stride, ring = floor(rings);
    float gap = max(1.0 - mix(p_ring_thickness_min, p_ring_thickness_max, length(p_spectra)), 0.01);
    float across = max((1.0 - abs(2.0 * (rings - ring) - 1.0) - gap) / gap, 0.0);
    vec2 hashes = texelFetch(ring_hashes, ivec2(ring, 0), 0).xy;
    float turn = atan(point.y, point.x) / 6.28318 + 0.5 + hashes.x +
                 mix(p_ring_speed_min, p_ring_speed_max, hashes.y);
    return max(0.3 - fract(turn), 0.0) * across;
}

#define CELL (vec2(0.692, 0.4) * p_grid_scale)

float hexagon(vec2 point) {
    vec2 q = abs(mod(point, CELL) - 0.5 * CELL);
    return max(q.x + 0.57735 * q.y, 1.1547 * q.y) - 0.22 * p_grid_scale;
}

// Above 0 on the grid's lines.
float honeycomb(vec2 point) {
    return min(hexagon(point), hexagon(point + 0.5 * CELL));
}

vec3 reflected(vec2 point, float grid) {
    vec2 place = gl_FragCoord.xy / screen;
    float fade = 0.0;
    for (int i = 0; i < 9; i++)
        fade = max(fade, texture(reflection, place + taps[i] * p_reflection_blur).a);
    if (grid > -0.02 && grid < 0.0) {
        const vec2 step = vec2(0.01, 0.0);
        vec2 slope = normalize(vec2(honeycomb(point + step.xy) - honeycomb(point - step.xy),
                                    honeycomb(point + step.yx) - honeycomb(point - step.yx)));
        place += p_bevel * (view_projection * vec4(slope.x, 0.0, slope.y, 0.0)).xz;
    }
    vec3 sum = vec3(0.0);
    float spread = p_reflection_blur * (1.0 - 0.75 * fade);
    for (int i = 0; i < 9; i++)
        sum += texture(reflection, place + taps[i] * spread).rgb;
    return sum * (p_reflection_strength / 9.0 * fade);
}

vec4 shade() {
    vec2 point = P.xz - p_center.xz;
    float radius = length(point), grid = honeycomb(point), line = grid > 0.0 ? 1.0 : 0.0;
    float pulse = max(mod(radius - p_pulse_speed, p_pulse_outer) - p_pulse_inner, 0.0);
    vec3 color = arcs(point, radius) * (0.5 + p_spectra.rgb * p_ring_emission);
    color += p_grid_color.rgb * line * (0.1 * (ambient + diffuse(N)) + pulse * p_grid_emission);
    return vec4(color + reflected(point, grid) * (1.0 - 0.9 * line), 1.0);
}
#endif
