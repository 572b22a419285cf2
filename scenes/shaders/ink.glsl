// Shows the three inks that ink-flow.glsl keeps in a buffer, which must be its iChannel0.
uniform vec3 first = vec3(1, .2, .35);   // [color] the inks
uniform vec3 second = vec3(.05, .55, 1); // [color]
uniform vec3 third = vec3(1, .62, .1);   // [color]

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec3 ink = texture(iChannel0, fragCoord / iResolution.xy).rgb;
    vec3 color = vec3(.03, .035, .07) + mat3(first, second, third) * ink;

    // Where the ink thins out toward the upper left, it catches the light.
    float depth = sqrt(ink.r + ink.g + ink.b);
    color *= 1. + clamp((dFdx(depth) - dFdy(depth)) * iResolution.y * .012, -.4, .9);
    fragColor = vec4(1. - exp(-1.5 * color), 1);
}
