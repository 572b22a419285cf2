#include "core/render/mirror.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/limits.h"

enum { SQUARE = 8 }; // texels; a band holds whole squares

// The light that the first layer holds where colours keep their range, and the growth from there.
enum { FIRST_RANGE = 4, RANGE_STEP = 64 };

// Squares along one axis, inclusive.
typedef struct {
    int first, last;
} Squares;

bool mirror_is_seen(const Snapshot *snapshot, const Shader *shader) {
    const View *view = &snapshot->view;
    const double height = view->orthographic ? -vec3_dot(shader->plane.normal, view->to_world.z)
                                             : plane_height(shader->plane, view->to_world.origin);
    return shader->needs.mirror.scale > 0 && shader->flat && height > 0;
}

typedef uint16_t TwoPixels __attribute__((vector_size(16)));

// Stores up to one row of a square as texels, and returns whether any has a fade. `full` collects
// the channels that are at the top of their range.
static inline bool store_texels(Texel *texels, const uint8_t *pixels, int count, TwoPixels *full) {
    TwoPixels values[SQUARE / 2] = {0}, seen = {0};
    memcpy(values, pixels, count * sizeof(Texel));
#pragma GCC unroll 4
    for (int i = 0; i < SQUARE / 2; i++) {
        seen |= values[i];
        *full |= (TwoPixels)(values[i] == UINT16_MAX);
        values[i] ^= TEXEL_BIAS;
    }
    memcpy(texels, values, count * sizeof(Texel));
    return seen[3] | seen[7];
}

static bool store_band(void *context, const Band *band, Error *error) {
    (void)error;
    Mirror *mirror = context;
    const TextureLevel *level =
        mirror->reflection.layers[mirror->reflection.layer_count - 1].texture.levels;
    const int whole = level->width / SQUARE, rest = level->width % SQUARE,
              columns = whole + (rest > 0);
    TwoPixels full = {0};
    for (int y = band->top; y < band->top + band->rows; y++) {
        const uint8_t *pixels = band->pixels + (y - band->top) * band->stride;
        Texel *texels = level->texels + (size_t)(y + 1) * level->stride + 1;
        uint8_t *squares = mirror->faded_squares + y / SQUARE * columns;
        if (y % SQUARE == 0)
            memset(squares, 0, columns);
        for (int i = 0; i < whole; i++, texels += SQUARE, pixels += SQUARE * sizeof(Texel))
            squares[i] |= store_texels(texels, pixels, SQUARE, &full);
        if (rest > 0)
            squares[whole] |= store_texels(texels, pixels, rest, &full);
    }
    if (full[0] | full[1] | full[2] | full[4] | full[5] | full[6])
        mirror->saturated = true;
    return true;
}

// The squares that look-ups from a cell of the picture can reach along one axis.
static Squares squares_in_reach(int cell, int pixels, int texels, double reach) {
    const double first = ((double)cell * MIRROR_CELL / pixels - reach) * texels - 1;
    const double last = ((cell + 1.0) * MIRROR_CELL / pixels + reach) * texels + 1;
    return (Squares){(int)scalar_clamp(first, 0, texels - 1) / SQUARE,
                     (int)scalar_clamp(last, 0, texels - 1) / SQUARE};
}

static void mark_cells(Mirror *mirror, const View *view, double reach) {
    const Reflection *reflection = &mirror->reflection;
    const TextureLevel *level = reflection->layers[0].texture.levels;
    const int columns = divide_up(level->width, SQUARE);
    for (int row = 0; row < divide_up(view->height, MIRROR_CELL); row++) {
        uint8_t faded[LIMIT_SIDE / SQUARE] = {0}; // in any of the rows within reach
        const Squares down = squares_in_reach(row, view->height, level->height, reach);
        for (int y = down.first; y <= down.last; y++)
            for (int x = 0; x < columns; x++)
                faded[x] |= mirror->faded_squares[y * columns + x];
        for (int column = 0; column < reflection->cell_columns; column++) {
            const Squares across = squares_in_reach(column, view->width, level->width, reach);
            reflection->cell_fades[row * reflection->cell_columns + column] =
                memchr(faded + across.first, 1, across.last - across.first + 1) != NULL;
        }
    }
}

static bool resize(Mirror *mirror, const View *view, int width, int height, Error *error) {
    Reflection *reflection = &mirror->reflection;
    if (reflection->layers[0].texture.levels->width == width &&
        reflection->layers[0].texture.levels->height == height)
        return true;
    mirror_free(mirror);
    reflection->cell_columns = divide_up(view->width, MIRROR_CELL);
    reflection->cell_fades =
        memory_new(reflection->cell_columns, divide_up(view->height, MIRROR_CELL), error);
    mirror->faded_squares = memory_new(divide_up(width, SQUARE), divide_up(height, SQUARE), error);
    return reflection->cell_fades && mirror->faded_squares;
}

static bool is_unchanged(const Mirror *mirror, const Snapshot *snapshot, const Shader *shader) {
    const MirrorNeeds was = mirror->drawn_needs, is = shader->needs.mirror;
    if (mirror->drawn_at < snapshot->still_since || mirror->drawn_style != shader->style ||
        was.fade != is.fade || was.reach != is.reach)
        return false;
    for (size_t i = 0; i < snapshot->shaders.count; i++) {
        const Material *material = snapshot->shaders.items[i].material;
        if (material->animation && !material->type->kernel->is_mirror)
            return false;
    }
    return true;
}

static int scaled_side(int side, double scale) {
    return (int)scalar_clamp(ceil(side * scale - 1e-6), 1, LIMIT_SIDE);
}

static bool draw_layers(Mirror *mirror, Pass pass, const View *view, PassMemory *memory,
                        Error *error) {
    Reflection *reflection = &mirror->reflection;
    const bool hdr = pass.snapshot->setting.post.hdr;
    pass.finish = (Finish){.format = {view->width, view->height, 16, true}};
    reflection->layer_count = 0;
    for (float range = hdr ? FIRST_RANGE : 1;;) {
        MirrorLayer *layer = &reflection->layers[reflection->layer_count++];
        layer->range = range;
        pass.finish.gain = 1 / range;
        mirror->saturated = false;
        if (!texture_reserve(&layer->texture, TEXTURE_RGBA_16, view->width, view->height,
                             FILTER_BILINEAR, error) ||
            !pass_draw(&pass, view, memory, error) || !texture_update(&layer->texture, error))
            return false;
        if (!hdr || !mirror->saturated || reflection->layer_count == MIRROR_MAX_LAYERS)
            return true;
        pass.finish.black += range;
        range *= RANGE_STEP;
    }
}

bool mirror_draw(Mirror *mirror, const Snapshot *snapshot, const Shader *shader, PassMemory *memory,
                 Error *error) {
    if (is_unchanged(mirror, snapshot, shader))
        return true;
    const int width = scaled_side(snapshot->view.width, shader->needs.mirror.scale);
    const int height = scaled_side(snapshot->view.height, shader->needs.mirror.scale);
    mirror->drawn_at = 0;
    if (!resize(mirror, &snapshot->view, width, height, error))
        return false;

    const View view = view_reflected(&snapshot->view, shader->plane, width, height);
    const Pass pass = {
        .snapshot = snapshot, .mirror = shader, .sink = store_band, .sink_context = mirror};
    if (!draw_layers(mirror, pass, &view, memory, error))
        return false;
    mark_cells(mirror, &snapshot->view, shader->needs.mirror.reach);
    mirror->drawn_at = snapshot->number;
    mirror->drawn_style = shader->style;
    mirror->drawn_needs = shader->needs.mirror;
    return true;
}

void mirror_free(Mirror *mirror) {
    for (int i = 0; i < MIRROR_MAX_LAYERS; i++)
        texture_free(&mirror->reflection.layers[i].texture);
    free(mirror->reflection.cell_fades);
    free(mirror->faded_squares);
    *mirror = (Mirror){0};
}
