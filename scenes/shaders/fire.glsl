// Flames on a card, best drawn with "blend": "additive".
#include "noise.glsl"

uniform float rise = 1.6;    // [rate] how fast the flames climb
uniform float width = .36;   // [0.01, 0.5] of their base, as a share of the card's
uniform float seed = 0.;     // another number gives other flames

void surface(inout Surface s) {
    vec2 p = s.uv - vec2(.5, .1);
    vec3 climbing = vec3(p * vec2(6, 3) - vec2(0, rise), seed + .25 * rise);

    // Noise bends the flames and eats them away, more and more toward the top.
    p.x += (noise(.7 * climbing + 3.) - .5) * .5 * p.y;
    float fuel = 1. - length(vec2(p.x / (width * (1. - .45 * p.y)), p.y / (p.y > 0. ? .95 : .1)));
    float heat = max(0., fuel + (fbm(climbing * 1.5) - .62) * (1.1 + 2. * p.y));
    heat *= smoothstep(0., .4, fuel);

    s.albedo = vec3(0);
    s.emission = vec3(5. * heat, 2.6 * heat * heat, 1.3 * pow(heat, 5.));  // red, yellow, white
    s.alpha = smoothstep(0., .12, heat);
}
