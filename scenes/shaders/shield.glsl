// A force field that glows at its rim, and wherever it meets something solid.
#include "noise.glsl"

uniform vec3 tint = vec3(.25, .6, 1);  // [color] the field's light
uniform float contact = .15;           // [0.001, 100] how far the glow reaches from what it meets
uniform float pulse = .4;              // [rate, period 1] waves a second, from the top down

// The way from the middle of the nearest hexagon (xy), and that middle (zw).
vec4 hexagon(vec2 p) {
    const vec2 size = vec2(1, sqrt(3.));
    vec2 a = mod(p, size) - size / 2., b = mod(p + size / 2., size) - size / 2.;
    vec2 way = dot(a, a) < dot(b, b) ? a : b;
    return vec4(way, p - way);
}

void surface(inout Surface s) {
    // Seen from the sphere's lowest point, hexagons keep their shape all over the dome.
    vec3 up = normalize(s.local);
    vec4 cell = hexagon(11. * up.xz / (1.001 + up.y));
    float edge = .5 - max(abs(cell.x), dot(abs(cell.xy), vec2(.5, .866)));
    float wire = 1. - smoothstep(0., .07, edge);
    float wave = pow(fract(.06 * length(cell.zw) - pulse + .15 * hash(ivec3(round(cell.zw * 2.), 0))), 6.);

    float rim = pow(1. - abs(dot(s.normal, s.view)), 4.);
    float touch = exp(-abs(sceneDepth(s.screen) - s.depth) / contact);

    s.albedo = vec3(0);
    s.emission = 2.5 * tint + 3. * touch * touch;
    s.alpha = .012 + .5 * rim + .8 * touch + wire * (.06 + .7 * wave) + .07 * wave;
    s.alpha *= s.front ? 1. : mix(.2, 1., touch);
}
