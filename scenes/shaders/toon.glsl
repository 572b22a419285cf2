// Cartoon shading in flat tones. A second copy of the object, without culling, draws the outline.
uniform vec3 sun = vec3(-.6, .7, -.5);     // the direction toward the light
uniform vec3 shade = vec3(.6, .55, .82);   // [color] tints the side away from it
uniform vec3 ink = vec3(.16, .1, .22);     // [color] the outline
uniform vec3 outline = vec3(0);            // [0, 1] its width in the mesh's units; 0 for the body

// A step that is one pixel wide.
float above(float x, float level) {
    return clamp((x - level) / fwidth(x) + .5, 0., 1.);
}

void vertex(inout Vertex v) {
    v.position += v.normal * outline;
}

void surface(inout Surface s) {
    vec3 light = normalize(sun);
    float lit = above(dot(s.normal, light), .15);
    float gleam = above(dot(s.normal, normalize(light + s.view)), .985);
    float rim = above((1. - dot(s.normal, s.view)) * (.6 + .4 * dot(s.normal, light)), .56);
    vec3 paint = s.albedo * mix(shade, vec3(1), lit) + .5 * gleam + .12 * rim;

    // Of the swollen copy only the far side is kept, which shows just round the body's edge.
    bool is_outline = outline != vec3(0);
    if (is_outline && s.front) discard;
    s.emission = is_outline ? ink : paint;
    s.albedo = vec3(0);
}
