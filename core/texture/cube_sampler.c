#include "core/texture/cube_sampler.h"

#include "core/simd/lanes.h"
#include "core/texture/texel_fetch.h"

// ---- Faces

typedef struct {
    Mask along_x, along_y, negative;
} Face;

static Floats negated_if(Mask mask, Floats x) {
    return lanes_select(mask, -x, x);
}

static Floats by_axis(Face face, Floats x, Floats y, Floats z) {
    return lanes_select(face.along_x, x, lanes_select(face.along_y, y, z));
}

static Face face_toward(Floats3 direction) {
    const Floats x = lanes_abs(direction.x), y = lanes_abs(direction.y), z = lanes_abs(direction.z);
    Face face = {.along_x = less(y, x) & less(z, x)};
    face.along_y = less(z, y) & ~face.along_x;
    face.negative = less(by_axis(face, direction.x, direction.y, direction.z), splat(0));
    return face;
}

static Ints face_number(Face face) {
    return round_to_ints(by_axis(face, splat(0), splat(2), splat(4))) +
           select_ints(face.negative, splat_int(1), splat_int(0));
}

// Along the face's s and t, and out of it.
static Floats3 to_face(Face face, Floats3 v) {
    const Floats3 turned = {negated_if(face.negative, v.x), negated_if(face.negative, v.y),
                            negated_if(face.negative, v.z)};
    return (Floats3){by_axis(face, -turned.z, v.x, turned.x), by_axis(face, -v.y, turned.z, -v.y),
                     by_axis(face, turned.x, turned.y, turned.z)};
}

// The direction of a place in the face's plane, where the face runs from -1 to 1.
static Floats3 from_face(Face face, Floats s, Floats t) {
    const Floats out = negated_if(face.negative, splat(1));
    return (Floats3){by_axis(face, out, s, out * s), by_axis(face, -t, out, -t),
                     by_axis(face, -out * s, out * t, out)};
}

// In texels from the face's corner.
static Floats2 place_on(Face face, Floats3 direction, int size) {
    const Floats3 v = to_face(face, direction);
    return (Floats2){saturate(0.5f * v.x / v.z + 0.5f) * (float)size,
                     saturate(0.5f * v.y / v.z + 0.5f) * (float)size};
}

Floats2 cube_step(Floats3 direction, Floats3 step) {
    const Face face = face_toward(direction);
    const Floats3 v = to_face(face, direction), d = to_face(face, step);
    const Floats scale = 0.5f / (v.z * v.z);
    return (Floats2){(d.x * v.z - v.x * d.z) * scale, (d.y * v.z - v.y * d.z) * scale};
}

// ---- Texels

// The indices are whole numbers. One step beyond an edge lies a texel of the next face.
static Texels cube_texels(const Texture *const faces[6], int level, Face face, Floats x, Floats y) {
    const int size = faces[0]->levels[level].width;
    const Floats last = splat(size - 1), zero = splat(0);
    const Mask beyond = less(x, zero) | less(y, zero) | less(last, x) | less(last, y);
    Ints number = face_number(face);
    if (any(beyond)) {
        const Floats3 direction =
            from_face(face, (2 * x + 1) / (float)size - 1, (2 * y + 1) / (float)size - 1);
        const Face next = face_toward(direction);
        const Floats2 at = place_on(next, direction, size);
        number = select_ints(beyond, face_number(next), number);
        x = lanes_select(beyond, lanes_min(lanes_floor(at.x), last), x);
        y = lanes_select(beyond, lanes_min(lanes_floor(at.y), last), y);
    }
    Texels texels = {0};
    for (Mask left = ALL_LANES; any(left);) {
        const int own = number[first_lane(left)];
        const Mask here = ints_equal(number, splat_int(own));
        put_texels(&texels, here,
                   load_texels(faces[own], level, round_to_ints(x), round_to_ints(y)));
        left &= ~here;
    }
    return texels;
}

// Gives the four texels in the order of textureGather, and the weights of the upper right.
static Floats2 load_square(const Texture *const faces[6], int level, Face face, Floats3 direction,
                           Texels square[4]) {
    const Floats2 at = place_on(face, direction, faces[0]->levels[level].width);
    const Floats x = lanes_floor(at.x - 0.5f), y = lanes_floor(at.y - 0.5f);
    for (int i = 0; i < 4; i++)
        square[i] =
            cube_texels(faces, level, face, x + (float)GATHER_COLUMN(i), y + (float)GATHER_ROW(i));
    return (Floats2){at.x - 0.5f - x, at.y - 0.5f - y};
}

static Texels sample_cube_level(const Texture *const faces[6], int level, Face face,
                                Floats3 direction) {
    Texels square[4], texels;
    Floats2 weight = load_square(faces, level, face, direction, square);
    if (faces[0]->filter == FILTER_NEAREST)
        weight = (Floats2){lanes_floor(weight.x + 0.5f), lanes_floor(weight.y + 0.5f)};
    for (int c = 0; c < 4; c++)
        texels.channel[c] =
            mix(mix(square[3].channel[c], square[2].channel[c], weight.x),
                mix(square[0].channel[c], square[1].channel[c], weight.x), weight.y);
    return texels;
}

Texels sample_cube(const Texture *const faces[6], Floats3 direction, Floats lod) {
    const Face face = face_toward(direction);
    lod = lanes_clamp(lod, 0, faces[0]->level_count - 1);
    Texels sum = {0};
    for (int level = 0; any(less(splat(level - 1), lod)) && level < faces[0]->level_count;
         level++) {
        const Floats weight = 1 - lanes_abs(lod - (float)level);
        const Mask here = less(splat(0), weight);
        if (!any(here))
            continue;
        const Texels texels = sample_cube_level(faces, level, face, direction);
        for (int c = 0; c < 4; c++)
            put(&sum.channel[c], here, sum.channel[c] + weight * texels.channel[c]);
    }
    return sum;
}

Texels gather_cube(const Texture *const faces[6], Floats3 direction, int channel) {
    Texels square[4], gathered;
    load_square(faces, 0, face_toward(direction), direction, square);
    for (int i = 0; i < 4; i++)
        gathered.channel[i] = square[i].channel[channel];
    return gathered;
}
