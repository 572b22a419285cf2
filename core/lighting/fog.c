#include "core/lighting/fog.h"

#include "core/pipeline/fragments.h"
#include "core/simd/block.h"
#include "core/simd/lanes.h"
#include "core/simd/matrix.h"

LANES_INLINE void color_from_grid(const FogGrid *grid, Floats2 screen, Floats color[3]) {
    const int column = (int)screen.x[0] >> grid->shift, row = (int)screen.y[0] >> grid->shift;
    const float per_pixel = 1.0f / (1 << grid->shift);
    const Floats across = screen.x * per_pixel - (float)column,
                 down = screen.y * per_pixel - (float)row;
    float(*above)[3] = grid->corners + row * grid->columns + column,
    (*below)[3] = above + grid->columns;
    UNROLLED for (int c = 0; c < 3; c++) {
        color[c] = mix(mix(splat(above[0][c]), splat(above[1][c]), across),
                       mix(splat(below[0][c]), splat(below[1][c]), across), down);
    }
}

void LANES_NAME(apply_fog)(const void *uniforms, Fragments *fragments, int count) {
    const FogUniforms fog = *(const FogUniforms *)uniforms;
    Floats transmittances[MAX_VECTORS];
    for (int i = 0; i < count; i++) {
        const Floats thickness = fog.density * fragments[i].eye_depth;
        transmittances[i] = lanes_exp2(-1.44269504f * thickness * thickness);
    }
    for (int i = 0; i < count; i++) {
        Fragments *f = &fragments[i];
        Floats color[3] = {splat(fog.color[0]), splat(fog.color[1]), splat(fog.color[2])};
        if (fog.grid)
            color_from_grid(fog.grid, f->screen, color);
        UNROLLED for (int c = 0; c < 3; c++) {
            f->color[c] = mix(color[c], f->color[c], transmittances[i]);
        }
    }
}

// A hair above the horizon, in case the background changes there.
LANES_INLINE Floats3 raised_ray(const View *view, Floats2 screen) {
    const Matrix to_world = matrix_from(&view->to_world);
    const float spread = view->orthographic ? 0 : 1;
    const Floats3 in_eye = {(screen.x - 0.5f * view->width) * (float)(spread / view->zoom.x),
                            (0.5f * view->height - screen.y) * (float)(spread / view->zoom.y),
                            splat(1)};
    Floats3 ray = matrix_apply_to_direction(&to_world, in_eye);
    ray.y = lanes_max(ray.y, 1e-4f * length2(ray.x, ray.z) + 1e-12f);
    return normalize3(ray);
}

const FogGrid *LANES_NAME(fog_grid_build)(const Backdrop *backdrop, const View *view, Arena *arena,
                                          Error *error) {
    enum { TILE = 32, PADDING = 4 }; // fragments reach to whole tiles; any block is a part of 4x4
    const int shift = view->height > 1440 ? 5 : view->height > 540 ? 4 : view->height > 270 ? 3 : 2;
    const int columns =
        divide_up((divide_up(view->width, TILE) * TILE >> shift) + 1, PADDING) * PADDING;
    const int rows =
        divide_up((divide_up(view->height, TILE) * TILE >> shift) + 1, PADDING) * PADDING;
    FogGrid *grid = arena_new(arena, 1, sizeof *grid, error);
    float(*corners)[3] =
        grid ? arena_new(arena, (size_t)columns * rows, sizeof *corners, error) : NULL;
    if (!corners)
        return NULL;
    *grid = (FogGrid){shift, columns, corners};
    Fragments f;
    for (int top = 0; top < rows; top += BLOCK_HEIGHT) {
        for (int left = 0; left < columns; left += BLOCK_WIDTH) {
            const Ints x = left + BLOCK_X, y = top + BLOCK_Y;
            f.screen = (Floats2){to_floats(x << shift), to_floats(y << shift)};
            f.view = scale3(raised_ray(view, f.screen), splat(-1));
            f.covered = ALL_LANES;
            backdrop->fragment(backdrop->uniforms, &f, 1);
            for (int c = 0; c < 3; c++) {
                const Floats value = lanes_clamp(f.color[c], 0, backdrop->max_color);
                for (int lane = 0; lane < LANES; lane++)
                    corners[y[lane] * columns + x[lane]][c] = value[lane];
            }
        }
    }
    return grid;
}
