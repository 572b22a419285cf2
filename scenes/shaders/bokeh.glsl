// Depth of field, for post.effects: what is out of focus spreads into discs.
uniform float focus = 6.;       // [0.001, 100000] the distance that is sharp
uniform float aperture = .025;  // [0, 0.1] the largest disc's radius, as a share of the picture's height

const float TAPS = 160., GOLDEN_ANGLE = 2.3999632;

float blurAt(float depth) {
    return aperture * min(1.5 * abs(1. - focus / depth), 1.);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 here = fragCoord / iResolution.xy;
    float depth = sceneDepth(here);
    vec3 sum = pow(texture(iChannel0, here).rgb, vec3(2));  // squared, so that it adds like light

    // A spiral of taps. Each counts if its own disc reaches this far; else the mean so far does.
    for (float i = 1.; i < TAPS; i++) {
        float reach = aperture * sqrt(i / TAPS);
        vec2 there = here + reach * vec2(cos(i * GOLDEN_ANGLE) * iResolution.y / iResolution.x, sin(i * GOLDEN_ANGLE));
        float other = sceneDepth(there);
        float blur = other > depth ? min(blurAt(other), 2. * blurAt(depth)) : blurAt(other);
        vec3 color = texture(iChannel0, there).rgb;
        sum += mix(sum / i, color * color, smoothstep(.85 * reach, 1.05 * reach, blur));
    }
    fragColor = vec4(sqrt(sum / TAPS), 1);
}
