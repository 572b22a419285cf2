// What every GLSL shader is offered. A shader's own declaration of one of these names hides it.
uniform vec3 iResolution;
uniform float iTime, iGlobalTime, iTimeDelta, iFrameRate;
uniform int iFrame;

// ---- The names of GLSL ES 1.00

vec4 texture2D(sampler2D s, vec2 at) { return texture(s, at); }
vec4 texture2D(sampler2D s, vec2 at, float bias) { return texture(s, at, bias); }
vec4 texture2DLod(sampler2D s, vec2 at, float level) { return textureLod(s, at, level); }
vec4 texture2DLodEXT(sampler2D s, vec2 at, float level) { return textureLod(s, at, level); }
vec4 textureCube(samplerCube s, vec3 to) { return texture(s, to); }
vec4 textureCube(samplerCube s, vec3 to, float bias) { return texture(s, to, bias); }

// ---- The picture

// The place is a pixel from the top left, or an object's uv. It is scaled by xy and shifted by zw.
in vec2 sfx_place;
uniform vec4 sfx_place_to_pixels;
vec4 sfx_gl_FragCoord = vec4(sfx_place * sfx_place_to_pixels.xy + sfx_place_to_pixels.zw, .5, 1.);

in float sfx_facing;
bool sfx_gl_FrontFacing = sfx_facing >= 0.;

uniform sampler2D sfx_scene_depth, sfx_scene_color;
uniform bool sfx_encodes_scene; // the scene is linear, and this shader works in sRGB

float sceneDepth(vec2 screen) { return textureLod(sfx_scene_depth, screen, 0.).r; }

vec3 sceneColor(vec2 screen) {
    vec3 c = textureLod(sfx_scene_color, screen, 0.).rgb;
    if (!sfx_encodes_scene) return c;
    return mix(1.055 * pow(c, vec3(1. / 2.4)) - .055, 12.92 * c, lessThan(c, vec3(.0031308)));
}
