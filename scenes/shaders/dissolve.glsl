// Burns a model away, behind a glowing edge.
#include "noise.glsl"

uniform float amount = 0.45;            // [0, 1] how much has burnt away
uniform float grain = 5.;               // [0, 1000] holes to a unit of the mesh
uniform vec3 ember = vec3(1, .42, .1);  // [color] the glowing edge

void surface(inout Surface s) {
    float left = fbm(s.local * grain) - mix(.05, .9, amount);
    if (left < 0.) discard;

    s.albedo *= s.front ? smoothstep(.01, .11, left) : 0.;  // charred near the edge, and inside
    s.emission += ember * (9. * exp(-left * 110.) + .5 * exp(-left * 30.));
}
