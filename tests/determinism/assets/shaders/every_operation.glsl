// Each of the compiler's operations, on ordinary numbers and on zeros, subnormals, infinities and
// NaN. The colour is a checksum, so that every bit of every result counts.
uniform sampler2D noise; // [data, random]

uint sum = 0u;
void mix_in(uvec4 bits) {
    for (int i = 0; i < 4; i++) sum = (sum ^ bits[i] ^ sum >> 15) * 2654435761u;
}
void mix_in(vec4 x) { mix_in(floatBitsToUint(x)); }

float number(uint bits, int kind) {
    const float special[8] = float[](0., -0., 1., -1., 1e-40, 3e38, 2147483648., .5);
    switch (kind & 3) {
    case 0: return uintBitsToFloat(bits);
    case 1: return special[bits >> 29] / special[bits >> 26 & 7u];
    case 2: return float(int(bits)) * 1e-9;
    }
    return float(int(bits)) * 1e-3;
}

void mainImage(out vec4 color, in vec2 place) {
    ivec2 pixel = ivec2(place);
    mix_in(uvec4(pixel, iFrame, 1));
    uint m = sum, n = m * 2246822519u >> (pixel.x & 31);
    float x = number(m, pixel.y), y = number(m * 3266489917u, pixel.x);
    float kept[6];
    for (int i = 0; i < pixel.x % 5; i++) {
        kept[(m >> i) % 7u] += x * float(i) + y;
        if (x > float(i)) break;
        if (y < 0.) mix_in(vec4(dFdx(x), dFdy(kept[1]), texture(noise, vec2(x, y)).ra));
    }
    mix_in(vec4(sin(x), cos(x), cos(y), atan(x, y)));
    mix_in(vec4(exp2(x), log2(x), pow(x, y), sqrt(x)));
    mix_in(vec4(min(x, y), max(x, y), floor(x), round(y)));
    mix_in(vec4(trunc(x), float(m), float(int(n)), kept[n & 7u]));
    mix_in(vec4(unpackHalf2x16(m), smoothstep(x, y, iTime), sin(iTime * 1e6)));
    mix_in(uvec4(int(x), uint(y), packHalf2x16(vec2(x, y)), m << n ^ uint(int(m) >> n)));
    mix_in(uvec4(m / n, int(m) / int(n - 1u), int(m) % 7, x == y || x <= -y));
    mix_in(textureLodOffset(noise, vec2(x, y), y, ivec2(1, -2)));
    mix_in(textureGrad(noise, place * .01, vec2(x * .01), vec2(y * .01)));
    mix_in(texelFetch(noise, ivec2(m >> 23, n >> 24), pixel.y % 3));
    color = vec4(vec3(uvec3(sum >> 24, sum >> 16, sum >> 8) & 255u) / 255., 1);
}
