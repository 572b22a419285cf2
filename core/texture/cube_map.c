#include "core/texture/cube_map.h"

#include "core/math/exact_math.h"
#include "core/math/vector.h"
#include "core/os/parallel.h"

// Each face's middle, and the directions of its right and of its bottom.
static const struct {
    Vec3 middle, right, down;
} axes[CUBE_FACES] = {
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
};

typedef struct {
    Image *faces;
    const Image *panorama;
} Projection;

// At 16 bits. The panorama repeats sideways, and ends at the poles.
static double channel_at(const Image *image, int x, int y, int channel) {
    const ImageFormat format = image->format;
    const uint8_t *pixel = image_pixel(image, (x + format.width) % format.width,
                                       int_max(0, int_min(y, format.height - 1)));
    return format.depth == 16 ? ((const uint16_t *)pixel)[channel] : pixel[channel] * 257;
}

static void look_toward(const Image *panorama, Vec3 direction, uint16_t color[4]) {
    const double level = sqrt(direction.x * direction.x + direction.z * direction.z);
    const double x = (0.5 + exact_atan2(direction.x, direction.z)) * panorama->format.width - 0.5;
    const double y = (0.5 - 2 * exact_atan2(direction.y, level)) * panorama->format.height - 0.5;
    const int left = (int)floor(x), top = (int)floor(y);
    for (int c = 0; c < 4; c++) {
        double rows[2];
        for (int i = 0; i < 2; i++)
            rows[i] = scalar_mix(channel_at(panorama, left, top + i, c),
                                 channel_at(panorama, left + 1, top + i, c), x - left);
        color[c] = (uint16_t)(scalar_mix(rows[0], rows[1], y - top) + 0.5);
    }
}

static bool project_row(void *context, int index, Error *error) {
    (void)error;
    const Projection *projection = context;
    const int side = projection->faces->format.width, face = index / side, y = index % side;
    const Vec3 row =
        vec3_add(axes[face].middle, vec3_scale(axes[face].down, (2.0 * y + 1) / side - 1));
    for (int x = 0; x < side; x++)
        look_toward(projection->panorama,
                    vec3_add(row, vec3_scale(axes[face].right, (2.0 * x + 1) / side - 1)),
                    (uint16_t *)image_pixel(&projection->faces[face], x, y));
    return true;
}

bool cube_faces_from_panorama(Image faces[CUBE_FACES], const Image *panorama, Error *error) {
    const int side = divide_up(panorama->format.width, 4);
    for (int i = 0; i < CUBE_FACES; i++)
        if (!image_create(&faces[i],
                          (ImageFormat){side, side, 16, panorama->format.has_alpha, IMAGE_COLOR},
                          error))
            return false;
    return parallel_for(CUBE_FACES * side, project_row, &(Projection){faces, panorama}, error);
}

bool cube_faces_check(const Image faces[CUBE_FACES], Error *error) {
    const int side = faces->format.width;
    for (int i = 0; i < CUBE_FACES; i++)
        if (faces[i].format.width != side || faces[i].format.height != side)
            return fail_input(error, "a cube map's faces must all be %dx%d, but face %d is %dx%d",
                              side, side, i + 1, faces[i].format.width, faces[i].format.height);
    return true;
}

// A face's first row is its image's top one, unlike any other texture's.
bool cube_map_from_faces(Texture *cube, const Image faces[CUBE_FACES], TextureFilter filter,
                         bool decode_srgb, bool flip, Error *error) {
    *cube = (Texture){.wrap = WRAP_CLAMP,
                      .filter = filter,
                      .faces = memory_new(CUBE_FACES, sizeof(Texture), error)};
    for (int i = 0; cube->faces && i < CUBE_FACES; i++) {
        if (!texture_from_image(&cube->faces[i], &faces[i], WRAP_CLAMP, filter, decode_srgb, error))
            texture_free(cube);
        else if (!flip)
            texture_flip(&cube->faces[i]);
    }
    return cube->faces != NULL;
}
