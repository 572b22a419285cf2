// Draws one band of a pass, tile by tile, into its pixels or onto the canvas.
#include "core/render/tile.h"
#include "core/render/workspace.h"
#include "core/simd/lanes.h"

static PassConstants pass_constants(const Pass *pass) {
    const Snapshot *snapshot = pass->snapshot;
    const FrameState *setting = &snapshot->setting;
    const View *view = &pass->geometry->view;
    PassConstants constants = {
        .shaders = snapshot->shaders.items,
        .lighting = &snapshot->lighting,
        .orthographic = view->orthographic,
        .every_sample = snapshot->scene->antialias != ANTIALIAS_EDGES,
        .has_alpha = pass->finish.format.has_alpha,
        .centre = {view->width / 2.0f, view->height / 2.0f},
        .ceiling = setting->post.hdr ? MAX_LIGHT : 1,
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

// Gives the tile the band's triangles: those of its record, or else new ones.
static bool find_triangles(Tile *tile, BandTriangles *triangles, const Geometry *geometry, int band,
                           Error *error) {
    Record *record = tile->record;
    if (record->state == RECORD_READY) {
        tile->coverage.triangles = (const Slot *)record->bytes.items;
        record->read = record->triangle_bytes;
        return true;
    }
    if (!LANES_NAME(set_up_band)(triangles, geometry, band, error))
        return false;
    tile->coverage.triangles = triangles->slots.items;
    record_write(record, triangles->slots.items, triangles->slots.count * sizeof(Slot));
    record->triangle_bytes = record->bytes.count;
    return true;
}

bool LANES_NAME(draw_band)(void *context, int index, Error *error) {
    const Pass *pass = context;
    const View *view = &pass->geometry->view;
    BandTriangles *triangles = workspace_triangles();
    Tile *tile = workspace_scratch(sizeof *tile, error);
    Band band;
    uint8_t *rows = workspace_band(pass->finish.format, index, &band, error);
    if (!tile || !rows)
        return false;
    tile->record = &pass->records[index];
    if (!find_triangles(tile, triangles, pass->geometry, index, error))
        return false;

    tile->pass = pass_constants(pass);
    tile->coverage.top = band.top;
    for (int left = 0; left < view->width; left += TILE_SIDE) {
        tile->coverage.left = left;
        Colors *colors =
            LANES_NAME(draw_tile)(tile, view->samples, &triangles->tiles[left / TILE_SIDE]);
        if (pass->canvas)
            add_to_canvas(pass, colors, left, band.top);
        else
            finish_tile(&pass->finish, colors, left, band.top, rows, band.stride);
    }
    if (tile->record->state == RECORD_WRITING)
        tile->record->state = RECORD_READY;
    return pass->canvas || pass->sink(pass->sink_context, &band, error);
}
