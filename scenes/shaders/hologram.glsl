// A projection of light, with scan lines, a bright rim and the odd glitch.
#include "noise.glsl"

uniform vec3 tint = vec3(.2, .75, 1);  // [color] the light
uniform float lines = 28.;             // [0, 1000] scan lines to a unit of height
uniform float glitch = .04;            // [0, 10] how far slices jump, in the mesh's units

void vertex(inout Vertex v) {
    float chance = hash(ivec3(v.position.y * 5., iTime * 12., 0));
    v.position.x += glitch * step(.9, chance) * (chance - .95) * 20.;
}

void surface(inout Surface s) {
    float rim = pow(1. - abs(dot(s.normal, s.view)), 2.5);
    float scan = .5 + .5 * sin(6.2832 * (s.position.y * lines - 2. * iTime));
    float sweep = pow(fract(.4 * (s.position.y - iTime)), 24.);
    float flicker = .8 + .4 * noise(vec3(iTime * 14., 0, 0));

    s.albedo = vec3(0);
    s.emission = tint * 2. * flicker + sweep;
    s.alpha = (.05 + .6 * rim + .5 * sweep) * mix(.3, 1., scan) * (s.front ? 1. : .4);
}
