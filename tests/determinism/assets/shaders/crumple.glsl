// Moves vertices, bends normals, reads textures and the scene behind, and cuts holes.
uniform float phase = 2.;           // [rate, period 6.2831853]
uniform vec3 glow = vec3(1, .5, 0); // [color]
uniform sampler2D bumps;            // [data, noise]
uniform samplerCube around;         // [sea_map]

void vertex(inout Vertex v) {
    v.position += v.normal * (.1 * texture(bumps, v.uv).r + .03 * sin(20. * v.position.y + phase));
}

void surface(inout Surface s) {
    float height = texture(bumps, s.uv * 4.).r;
    if (height < .3) discard;
    s.normal = normalize(s.normal + 9. * s.tangent * dFdx(height));
    s.albedo *= texture(around, reflect(-s.view, s.normal)).rgb + sceneColor(s.screen + .05 * s.normal.xy);
    s.emission = glow * exp(s.depth - sceneDepth(s.screen)) * (s.front ? 1. : fract(5. * s.local.x));
    s.alpha = .8;
}
