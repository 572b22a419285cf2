// Draws one band of a pass, tile by tile.
#include "core/pass/tile.h"
#include "core/post/workspace.h"
#include "core/simd/lanes.h"

// Like the workspace, they belong to the thread.
static _Thread_local BandTriangles triangles;

static TileView tile_view(const View *view) {
    const Affine *m = &view->to_world;
    const Affine from_screen = {vec3_scale(m->x, 1 / view->zoom.x),
                                vec3_scale(m->y, -1 / view->zoom.y), m->z,
                                vec3_sub(m->origin, view->origin)};
    const Affine for_normals = {
        .x = vec3_scale(m->x, view->zoom.x), .y = vec3_scale(m->y, -view->zoom.y), .z = m->z};
    return (TileView){view->orthographic, view->width, view->height, matrix_from(&from_screen),
                      matrix_from(&for_normals)};
}

bool LANES_NAME(draw_band)(void *context, int index, Error *error) {
    const Pass *pass = ((const BinnedPass *)context)->pass;
    const BinnedGeometry *geometry = ((const BinnedPass *)context)->geometry;
    const View *view = &geometry->view;
    const PictureOutput *picture = pass->attachments.picture;
    Band band = {0};
    uint8_t *rows = picture ? workspace_band(picture->tone_map.format, index, &band, error) : NULL;
    Tile *tile = workspace_scratch(sizeof *tile, error);
    if (!tile || (picture && !rows) || !LANES_NAME(set_up_band)(&triangles, geometry, index, error))
        return false;

    const int top = index * BAND_ROWS;
    tile->pass = pass;
    tile->view = tile_view(view);
    tile->visibility.triangles = triangles.slots.items;
    tile->visibility.top = top;
    for (int left = 0; left < view->width; left += TILE_SIDE) {
        tile->visibility.left = left;
        Colors *colors =
            LANES_NAME(draw_tile)(tile, view->samples, &triangles.tiles[left / TILE_SIDE]);
        if (!failure_check(pass->failure, error))
            return false;
        LANES_NAME(store_tile)(tile, view, colors, rows, band.stride);
    }
    if (pass->rows_done)
        pass->rows_done(pass->rows_done_context, top, int_min(BAND_ROWS, view->height - top));
    return !picture || picture->sink(picture->sink_context, &band, error);
}
