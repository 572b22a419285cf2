// The two stages, which follow the effect. In the mirror's pass, alpha holds the fade with height.
uniform vec4 mirror;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

void main() {
    P = position;
    N = normal;
    UV = uv;
    gl_Position = view_projection * vec4(position, 1.0);
#ifdef MIRROR_FADE
    gl_ClipDistance[0] = dot(mirror, vec4(position, 1.0));
#endif
#ifdef shading_vertex
    shade_vertex(gl_Position.xyz, normal);
#endif
}

#else
out vec4 pixel;

void main() {
    pixel = shade();
#ifdef MIRROR_FADE
    pixel.a = max(1.0 - MIRROR_FADE * dot(mirror, vec4(P, 1.0)), 0.0);
#endif
}
#endif
