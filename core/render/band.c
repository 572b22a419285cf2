// Draws one band of a pass, tile by tile: visibility, shading, resolving, and on to its pixels.
#include "core/base/lanes.h"
#include "core/render/tile.h"
#include "core/render/workspace.h"

enum { MOST_WAITING_RUNS = 256 };

// A thread's memory for one tile.
typedef struct {
    Tile tile;
    Run waiting[MOST_WAITING_RUNS]; // opaque runs, drawn but not yet shaded
    int waiting_count;
    Colors sums[TILE_BLOCKS]; // of several rounds of samples
} TileWork;

static PassConstants pass_constants(const Pass *pass) {
    const Snapshot *snapshot = pass->snapshot;
    const Setting *setting = &snapshot->setting;
    const View *view = &pass->geometry->view;
    PassConstants constants = {
        .lighting = &snapshot->lighting,
        .orthographic = view->orthographic,
        .every_sample = snapshot->scene->antialias != ANTIALIAS_EDGES,
        .has_alpha = pass->finish.format.has_alpha,
        .centre = {view->width / 2.0f, view->height / 2.0f},
        .ceiling = setting->post.keeps_range ? MOST_LIGHT : 1,
        .fog_density = setting->fog.density,
        .in_mirror = pass->mirror != NULL,
    };
    const Affine *m = &view->to_world;
    constants.to_world = matrix_from(&(Affine){
        vec3_scale(m->x, 1 / view->zoom.x), vec3_scale(m->y, -1 / view->zoom.y), m->z, m->origin});
    set_color(constants.fog_color, setting->fog.color, 1);

    const Color back = setting->background;
    const double alpha = scalar_clamp(back.a, 0, 1), most = constants.ceiling;
    set_color(constants.background,
              (Color){scalar_clamp(back.r, 0, most), scalar_clamp(back.g, 0, most),
                      scalar_clamp(back.b, 0, most), pass->mirror ? 0 : alpha},
              alpha);
    if (pass->mirror) {
        const double fade = pass->mirror->needs.mirror.fade;
        set_vector(constants.fade, vec3_scale(pass->mirror->plane.normal, -fade));
        constants.fade[3] = 1 - fade * pass->mirror->plane.offset;
    }
    return constants;
}

// ---- One round of samples

static void shade_waiting(TileWork *work, const Shader *shaders) {
    for (const Run *run = work->waiting; run < work->waiting + work->waiting_count; run++)
        LANES_NAME(shade_run)(&work->tile, &shaders[style_shader(run->style)], run);
    work->waiting_count = 0;
}

static const Shader *shader_of(const Tile *tile, const Shader *shaders, int32_t id) {
    return &shaders[style_shader(band_triangle(tile->coverage.triangles, id)->style)];
}

// Sets the colour that the tile starts with, and returns how many triangles that has dealt with. A
// floor or wall of one colour that fills the tile is no more work than the background.
static int draw_backdrop(Tile *tile, const Shader *shaders, const TriangleIds *list,
                         float color[4]) {
    memcpy(color, tile->pass.background, sizeof tile->pass.background);
    if (list->count == 0)
        return 0;
    LANES_NAME(coverage_clear)(&tile->coverage);
    const Shader *shader = shader_of(tile, shaders, list->items[0]);
    if (!is_plain(shader, &tile->pass) || shader_is_layered(shader) || shader->needs.holdout)
        return 0;
    const int drawn =
        LANES_NAME(coverage_draw_backdrop)(&tile->coverage, list->items, (int)list->count);
    if (drawn > 0) {
        const float *baked =
            band_triangle(tile->coverage.triangles, list->items[drawn - 1])->surface +
            SURFACE_VARYINGS;
        for (int c = 0; c < 4; c++)
            color[c] = c < 3 ? scalar_clamp(baked[c], 0, tile->pass.ceiling) : 1;
    }
    return drawn;
}

// Opaque triangles are shaded as late as can be, when most of those that are hidden are known.
static void draw_triangles(TileWork *work, const Shader *shaders, const int32_t *ids,
                           const int32_t *end) {
    Coverage *coverage = &work->tile.coverage;
    work->waiting_count = 0;
    while (ids < end) {
        const Shader *shader = shader_of(&work->tile, shaders, *ids);
        if (shader->blend != BLEND_OPAQUE || work->waiting_count == MOST_WAITING_RUNS)
            shade_waiting(work, shaders);
        if (shader_is_layered(shader)) {
            Run run;
            ids += LANES_NAME(coverage_draw_layer)(coverage, ids, (int)(end - ids), &run);
            LANES_NAME(shade_run)(&work->tile, shader, &run);
        } else {
            Run *run = &work->waiting[work->waiting_count++];
            ids += LANES_NAME(coverage_draw_opaque)(coverage, ids, (int)(end - ids), run);
        }
    }
    shade_waiting(work, shaders);
}

// Leaves each pixel's mean in its first sample. Four equal samples give just that value, so it does
// not matter which blocks were split.
LANES_INLINE void draw_round(TileWork *work, const Shader *shaders, const TriangleIds *list,
                             int channels) {
    Tile *tile = &work->tile;
    float backdrop[4];
    const size_t drawn = draw_backdrop(tile, shaders, list, backdrop);
    memset(tile->split, 0, sizeof tile->split);
    UNROLLED for (int c = 0; c < channels; c++) {
        const Floats background = splat(backdrop[c]);
        for (int block = 0; block < TILE_BLOCKS; block++)
            tile->colors[0][block].channel[c] = background;
    }
    if (drawn == list->count)
        return;
    draw_triangles(work, shaders, list->items + drawn, list->items + list->count);
    for (int block = 0; tile->coverage.samples > 1 && block < TILE_BLOCKS; block++) {
        if (!tile->split[block])
            continue;
#define SAMPLE(s) tile->colors[s][block].channel[c]
        UNROLLED for (int c = 0; c < channels; c++) {
            SAMPLE(0) = ((SAMPLE(0) + SAMPLE(1)) + (SAMPLE(2) + SAMPLE(3))) * 0.25f;
        }
    }
}

// Returns the tile's pixels, block by block.
LANES_INLINE Colors *draw_tile(TileWork *work, const Pass *pass, const TriangleIds *list,
                               int channels) {
    const SamplePattern *pattern = pass->geometry->view.samples;
    Coverage *coverage = &work->tile.coverage;
    coverage->samples = pattern->samples_per_round;
    for (int round = 0; round < pattern->rounds; round++) {
        coverage->sample_x = pattern->x + round * ROUND_SAMPLES;
        coverage->sample_y = pattern->y + round * ROUND_SAMPLES;
        draw_round(work, pass->snapshot->shaders.items, list, channels);
        if (pattern->rounds == 1)
            return work->tile.colors[0];
        for (int block = 0; block < TILE_BLOCKS; block++) {
            UNROLLED for (int c = 0; c < channels; c++) {
                const Floats share =
                    work->tile.colors[0][block].channel[c] * (1.0f / pattern->rounds);
                work->sums[block].channel[c] = round ? work->sums[block].channel[c] + share : share;
            }
        }
    }
    return work->sums;
}

// ---- Where a tile goes

static void add_to_canvas(const Pass *pass, const Colors *colors, int left, int top) {
    for (int c = 0; c < pass->canvas->channels; c++) {
        _Alignas(Floats) float rows[TILE_SIDE][TILE_SIDE];
        for (int block = 0; block < TILE_BLOCKS; block++)
            store_block(
                &rows[block / TILE_COLUMNS * BLOCK_HEIGHT][block % TILE_COLUMNS * BLOCK_WIDTH],
                sizeof rows[0], (Ints)(colors[block].channel[c] * pass->weight));
        for (int y = 0; y < TILE_SIDE; y++) {
            float *to = grid_row(&pass->canvas->grids[c], top + y) + left;
            UNROLLED for (int x = 0; x < TILE_SIDE; x += LANES) {
                const Floats light = load_floats(&rows[y][x]);
                store_floats(to + x, pass->replace ? light : load_floats(to + x) + light);
            }
        }
    }
}

LANES_INLINE void store_blocks(const Colors *colors, int depth, bool has_alpha, uint8_t *corner,
                               size_t stride) {
    for (int y = 0; y < TILE_SIDE; y += BLOCK_HEIGHT) {
        for (int x = 0; x < TILE_SIDE; x += BLOCK_WIDTH) {
            const PackedPixels pixels = pack_pixels(colors++, depth, has_alpha);
            if (depth == 8) {
                store_block(corner + y * stride + 4 * x, stride, pixels.low);
                continue;
            }
            uint8_t wide[BLOCK_HEIGHT][8 * BLOCK_WIDTH];
            store_pixels((uint8_t *)wide, pixels, 16);
            UNROLLED for (int row = 0; row < BLOCK_HEIGHT; row++) {
                memcpy(corner + (y + row) * stride + 8 * x, wide[row], sizeof wide[row]);
            }
        }
    }
}

static void finish_tile(const Finish *finish, Colors *colors, int left, int top, uint8_t *rows,
                        size_t stride) {
    const PixelGrid grid = {left + BLOCK_X, top + BLOCK_Y, TILE_COLUMNS,
                            TILE_ROWS,      BLOCK_WIDTH,   BLOCK_HEIGHT};
    LANES_NAME(finish_colors)(finish, &grid, colors);
    uint8_t *corner = rows + left * image_pixel_bytes(finish->format);
    if (finish->format.depth == 8)
        store_blocks(colors, 8, finish->format.has_alpha, corner, stride);
    else
        store_blocks(colors, 16, finish->format.has_alpha, corner, stride);
}

bool LANES_NAME(draw_band)(void *context, int index, Error *error) {
    const Pass *pass = context;
    BandTriangles *triangles = workspace_triangles();
    TileWork *work = workspace_tile(sizeof *work, error);
    Band band;
    uint8_t *rows = workspace_band(pass->finish.format, index, &band, error);
    if (!work || !rows || !LANES_NAME(set_up_band)(triangles, pass->geometry, index, error))
        return false;

    Tile *tile = &work->tile;
    tile->pass = pass_constants(pass);
    tile->coverage.triangles = triangles;
    tile->coverage.top = band.top;
    for (int left = 0; left < pass->geometry->view.width; left += TILE_SIDE) {
        tile->coverage.left = left;
        const TriangleIds *list = &triangles->tiles[left / TILE_SIDE];
        Colors *colors =
            tile->pass.has_alpha ? draw_tile(work, pass, list, 4) : draw_tile(work, pass, list, 3);
        if (pass->canvas)
            add_to_canvas(pass, colors, left, band.top);
        else
            finish_tile(&pass->finish, colors, left, band.top, rows, band.stride);
    }
    return pass->canvas || pass->sink(pass->sink_context, &band, error);
}
