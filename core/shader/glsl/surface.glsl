// What a surface shader is offered. The program ends before lighting, which is the renderer's.
struct Vertex {
    vec3 position, normal;
    vec2 uv;
    vec4 color;
};

struct Surface {
    vec3 position, local, tangent;
    vec2 uv;
    vec4 color;
    vec3 view;
    vec2 screen;
    float depth;
    bool front;

    vec3 albedo;
    float alpha;
    vec3 emission, normal;
    float metallic, roughness;
};

in vec3 sfx_position, sfx_normal;
in vec2 sfx_uv;
in vec4 sfx_vertex_color;
out vec3 sfx_new_normal;

#ifdef sfx_VERTEX_STAGE

out vec3 sfx_new_position;
out vec2 sfx_new_uv;
out vec4 sfx_new_vertex_color;

Vertex sfx_begin() { return Vertex(sfx_position, sfx_normal, sfx_uv, sfx_vertex_color); }

void sfx_end(Vertex v) {
    sfx_new_position = v.position;
    sfx_new_normal = v.normal;
    sfx_new_uv = v.uv;
    sfx_new_vertex_color = v.color;
}

#else

uniform vec3 sfx_origin; // the point in the world that sfx_position is measured from
in vec3 sfx_local, sfx_view, sfx_albedo, sfx_emission;
in float sfx_depth, sfx_alpha, sfx_metallic, sfx_roughness;
out vec3 sfx_new_albedo, sfx_new_emission;
out float sfx_new_alpha, sfx_new_metallic, sfx_new_roughness;

// The direction in which u grows. Where it grows in none, any that lies in the surface.
vec3 sfx_tangent() {
    vec2 across = dFdx(sfx_uv), up = dFdy(sfx_uv);
    vec3 along = dFdx(sfx_position) * up.y - dFdy(sfx_position) * across.y;
    along *= sign(across.x * up.y - across.y * up.x);
    along -= sfx_normal * dot(along, sfx_normal);
    if (dot(along, along) < 1e-36)
        along = cross(sfx_normal, abs(sfx_normal.y) < .9 ? vec3(0, 1, 0) : vec3(0, 0, 1));
    return normalize(along);
}

Surface sfx_begin() {
    return Surface(sfx_origin + sfx_position, sfx_local, sfx_tangent(), sfx_uv, sfx_vertex_color,
                   sfx_view, sfx_gl_FragCoord.xy / iResolution.xy, sfx_depth, sfx_gl_FrontFacing,
                   sfx_albedo, sfx_alpha, sfx_emission, sfx_normal, sfx_metallic, sfx_roughness);
}

// Whether a shader changes these decides how it is drawn. They are set before it runs as well, so
// that one which it leaves alone is still its input where it discards.
void sfx_keep(Surface s) {
    sfx_new_alpha = s.alpha;
    sfx_new_normal = s.normal;
    sfx_new_metallic = s.metallic;
    sfx_new_roughness = s.roughness;
}

void sfx_end(Surface s) {
    sfx_keep(s);
    sfx_new_albedo = s.albedo;
    sfx_new_emission = s.emission;
}

#endif
