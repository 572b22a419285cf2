// Noise for the other shaders to #include. Its hash is made of integers, so it has no patterns.
#pragma once

// From 0 to 1, and unrelated from one cell to the next.
float hash(ivec3 cell) {
    uvec3 u = uvec3(cell) * uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    uint h = u.x ^ u.y ^ u.z;
    h = (h ^ h >> 15) * 0x2c1b3c6du;
    return float(h >> 8) / 16777216.;
}

// Smooth, from 0 to 1, with features about 1 across.
float noise(vec3 p) {
    ivec3 cell = ivec3(floor(p));
    vec3 t = smoothstep(0., 1., fract(p));
    const ivec2 e = ivec2(0, 1);
    vec4 near = vec4(hash(cell), hash(cell + e.yxx), hash(cell + e.xyx), hash(cell + e.yyx));
    vec4 far = vec4(hash(cell + e.xxy), hash(cell + e.yxy), hash(cell + e.xyy), hash(cell + e.yyy));
    vec4 square = mix(near, far, t.z);
    vec2 line = mix(square.xy, square.zw, t.y);
    return mix(line.x, line.y, t.x);
}

// Four sizes of noise together, from 0 to 1.
float fbm(vec3 p) {
    return (8. * noise(p) + 4. * noise(2.1 * p + 5.) + 2. * noise(4.3 * p + 9.) + noise(8.7 * p)) / 15.;
}
