// Draws one band of a pass, tile by tile.
#include "core/pass/tile.h"
#include "core/post/workspace.h"
#include "core/simd/lanes.h"

enum { PIXELS_A_STEP = 8 * TILE_SIDE }; // across, in a parallel loop

// Like the workspace, they belong to the thread.
static _Thread_local BandTriangles triangles;

static TileView tile_view(const View *view) {
    const Affine *m = &view->to_world;
    const Affine from_screen = {vec3_scale(m->x, 1 / view->zoom.x),
                                vec3_scale(m->y, -1 / view->zoom.y), m->z,
                                vec3_sub(m->origin, view->origin)};
    const Affine for_normals = {
        .x = vec3_scale(m->x, view->zoom.x), .y = vec3_scale(m->y, -view->zoom.y), .z = m->z};
    return (TileView){view->orthographic,
                      view->width,
                      view->height,
                      view->zoom.y,
                      matrix_from(&from_screen),
                      matrix_from(&for_normals)};
}

// A band that has been set up.
typedef struct {
    const Pass *pass;
    const View *view;
    TileView tile_view;
    const BandTriangles *triangles;
    int top;
    uint8_t *rows; // of the picture, or NULL
    size_t stride;
} BandTiles;

// Threads that find no band left help with the tiles of those that are unfinished.
static bool draw_tiles(void *context, int step, Error *error) {
    const BandTiles *band = context;
    const View *view = band->view;
    Tile *tile = workspace_scratch(sizeof *tile, error);
    if (!tile)
        return false;
    tile->pass = band->pass;
    tile->view = band->tile_view;
    tile->visibility.triangles = band->triangles->slots.items;
    tile->visibility.top = band->top;
    const int end = int_min((step + 1) * PIXELS_A_STEP, view->width);
    for (int left = step * PIXELS_A_STEP; left < end; left += TILE_SIDE) {
        tile->visibility.left = left;
        Colors *colors =
            LANES_NAME(draw_tile)(tile, view->samples, &band->triangles->tiles[left / TILE_SIDE]);
        if (!failure_check(band->pass->failure, error))
            return false;
        LANES_NAME(store_tile)(tile, view, colors, band->rows, band->stride);
    }
    return true;
}

bool LANES_NAME(draw_band)(void *context, int index, Error *error) {
    const Pass *pass = ((const BinnedPass *)context)->pass;
    const BinnedGeometry *geometry = ((const BinnedPass *)context)->geometry;
    const View *view = &geometry->view;
    const PictureOutput *picture = pass->attachments.picture;
    Band band = {0};
    uint8_t *rows = picture ? workspace_band(picture->tone_map.format, index, &band, error) : NULL;
    const int top = index * BAND_ROWS;
    BandTiles tiles = {pass, view, tile_view(view), &triangles, top, rows, band.stride};
    if ((picture && !rows) || !LANES_NAME(set_up_band)(&triangles, geometry, index, error) ||
        !parallel_for(divide_up(view->width, PIXELS_A_STEP), draw_tiles, &tiles, error))
        return false;
    if (pass->rows_done)
        pass->rows_done(pass->rows_done_context, top, int_min(BAND_ROWS, view->height - top));
    return !picture || picture->sink(picture->sink_context, &band, error);
}
