// A background, its own buffer and a post effect: it adds to a turned copy of iChannel0.
uniform float gain = 1.;

void mainImage(out vec4 color, in vec2 place) {
    vec2 uv = place / iResolution.xy, p = uv - .5;
    color = .8 * texture(iChannel0, mat2(cos(.05), sin(.05), -sin(.05), cos(.05)) * p + .5);
    float wave = texture(iChannel1, vec2(uv.x, .75)).r, spectrum = texture(iChannel1, vec2(uv.x, .25)).r;
    for (int i = 0; i < 3 && length(p) > .1 * float(i); i++)
        color[i] += gain * (pow(abs(sin(atan(p.y, p.x) + iTime + float(i))), 9.) * .2 + .1 * spectrum);
    color += gain * .2 * step(abs(uv.y - wave), .02) + .02 * fract(sin(dot(place, vec2(12.9, 78.2))) * 43758.5);
}
