// What every effect may use. An effect defines `vec4 shade()`; opengl/shader.h says how it sees its
// parameters. A rate, such as p_speed, holds its integral over time.
uniform mat4 view_projection;
uniform vec2 screen;
uniform vec3 ambient, to_light[LIGHT_COUNT], light_color[LIGHT_COUNT];

#ifdef EVERY_SAMPLE
#define RATE sample
#else
#define RATE
#endif
#ifdef VERTEX
#define VARYING RATE out
#else
#define VARYING RATE in
#endif

VARYING vec3 P;
VARYING vec3 N;
VARYING vec2 UV;

vec3 diffuse(vec3 normal) {
    vec3 unit = normalize(normal), sum = vec3(0.0);
    for (int i = 0; i < LIGHT_COUNT; i++)
        sum += light_color[i] * max(dot(unit, to_light[i]), 0.0);
    return sum;
}
