// A flag in the wind, for a finely divided quad whose pole is on its left.
uniform float wind = 4.;                  // [rate, period 6.2831853] radians of the wave a second
uniform vec3 cloth = vec3(.72, .13, .16);  // [color] the field
uniform vec3 emblem = vec3(1, .8, .25);   // [color] the rings

// Where the point of the cloth at uv has blown to. The pole holds u = 0 still.
vec3 blown(vec2 uv) {
    float wave = sin(9. * uv.x + 3. * uv.y - wind) + .4 * sin(17. * uv.x + 9. * uv.y - 2. * wind);
    float slack = sqrt(uv.x + .01) - .1;
    return vec3(uv - .5, 0) + slack * vec3(-.05, .03 * wave - .14 * uv.x, .1 * wave);
}

void vertex(inout Vertex v) {
    v.position = blown(v.uv);
    vec3 along = blown(v.uv + vec2(.005, 0)) - v.position;
    vec3 up = blown(v.uv + vec2(0, .005)) - v.position;
    v.normal = normalize(cross(up, along));
}

void surface(inout Surface s) {
    float radius = length((s.uv - vec2(.36, .5)) * vec2(1.6, 1));
    float rings = step(radius, .37) * step(0., cos(radius * 42.));
    float stripe = step(abs(s.uv.x - .86), .035);
    s.albedo = mix(mix(cloth, vec3(.9), stripe), emblem, rings);
    s.roughness = .5;  // the sheen of silk
    if (!s.front) s.normal = -s.normal;
}
