// Drops of liquid metal over a still lake, found by ray marching. It has Shadertoy's form.
uniform vec3 metal = vec3(1, .9, .78);  // [color] tints what the drops mirror
uniform float melt = .55;               // [0.01, 2] how far apart drops begin to merge

const vec3 SUN = normalize(vec3(-.5, .13, 1));

// The distance from p to the nearest surface: the lake, or one of six drops.
float scene(vec3 p) {
    float nearest = p.y + .012 * sin(7. * length(p.xz) - 3. * iTime) * exp(-.25 * length(p.xz));
    for (float i = 0.; i < 6.; i++) {
        vec3 centre = vec3(0, .95, 0) + vec3(1.25, .75, .7) * sin(vec3(.5, .7, .6) * iTime + i * vec3(1.05, 2.3, 4.1));
        float drop = distance(p, centre) - .26 - .045 * i;
        float overlap = max(melt - abs(nearest - drop), 0.);
        nearest = min(nearest, drop) - overlap * overlap / (4. * melt);
    }
    return nearest;
}

vec3 normalAt(vec3 p) {
    const vec2 e = vec2(.002, -.002);
    return normalize(e.xyy * scene(p + e.xyy) + e.yyx * scene(p + e.yyx) + e.yxy * scene(p + e.yxy) + e.xxx * scene(p + e.xxx));
}

vec3 sky(vec3 way) {
    float height = abs(way.y), sun = max(dot(way, SUN), 0.);
    vec3 color = mix(vec3(.05, .13, .32), vec3(.45, .25, .42), exp(-3.5 * height));
    color = mix(color, vec3(1.5, .65, .3), exp(-9. * height) * (.65 + .35 * way.z));
    return color + vec3(1.5, .7, .3) * (.5 * pow(sun, 30.) + 12. * pow(sun, 2500.));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 screen = (2. * fragCoord - iResolution.xy) / iResolution.y;
    vec3 p = vec3(0, 1.1, -5), way = normalize(vec3(screen - vec2(0, .2), 2.8)), tint = vec3(1);

    // Every surface is a mirror, so each ray ends in the sky.
    for (int bounce = 0; bounce < 4; bounce++) {
        float gap = 1.;
        for (int i = 0; i < 90 && gap > .002 && p.y < 3. && length(p) < 40.; i++) {
            gap = scene(p);
            p += way * gap;
        }
        if (gap > .03 && (way.y > 0. || p.y > 1.)) break;
        vec3 normal = length(p) < 20. ? normalAt(p) : vec3(0, 1, 0);
        vec3 base = mix(vec3(.3, .4, .5), metal, smoothstep(.03, .25, p.y));
        tint *= mix(base, vec3(1), pow(1. - abs(dot(way, normal)), 5.));
        way = reflect(way, normal);
        p += .01 * normal;
    }
    fragColor = vec4(pow(1. - exp(-1.6 * tint * sky(way)), vec3(1. / 2.2)), 1);
}
