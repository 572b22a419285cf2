// The buffer of ink.glsl: each frame moves the last one's ink along a current, and pours in more.
#include "noise.glsl"

uniform float swirl = .12; // [0, 2] the current's strength
uniform float fade = .12;  // [0, 10] the share of the ink that is lost in a second

// A current at right angles to the slope of a noise has whirls, and neither sources nor drains.
// It is level along the picture's edges, so nothing flows through them.
float stream(vec2 p) {
    vec2 inside = smoothstep(0., .2, iResolution.xy / iResolution.y / 2. - abs(p));
    float whirls = noise(vec3(2.5 * p, .2 * iTime)) + .3 * noise(vec3(6. * p + 9., .35 * iTime));
    return (whirls - .65) * inside.x * inside.y;
}

vec2 current(vec2 p) {
    const vec2 e = vec2(.005, 0);
    return swirl * vec2(stream(p + e.yx) - stream(p - e.yx), stream(p - e) - stream(p + e)) / .01;
}

void mainImage(out vec4 ink, in vec2 fragCoord) {
    vec2 p = (fragCoord - iResolution.xy / 2.) / iResolution.y;
    vec2 from = fragCoord - current(p) * iTimeDelta * iResolution.y;
    ink = texture(iChannel0, from / iResolution.xy) * exp(-fade * iTimeDelta);

    // Three nozzles, one for each channel, wander about.
    for (int i = 0; i < 3; i++) {
        float t = iTime + 11. * float(i);
        vec2 nozzle = vec2(.7 * sin(.9 * t + float(i)), .32 * sin(1.7 * t));
        ink[i] += 22. * iTimeDelta * exp(-pow(distance(p, nozzle) / .035, 2.));
    }
}
