#include "core/render/mirror.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/limits.h"
#include "core/pipeline/uniforms.h"
#include "core/render/stages.h"

enum { SQUARE = 8 }; // texels; a band holds whole squares

typedef struct Mirror {
    Reflection reflection;
    uint8_t *faded_squares; // for each square of the texture, whether any fade in it is above 0

    int64_t drawn_at; // the snapshot's number, and the instance and request that it was drawn for
    size_t drawn_instance;
    MirrorRequest drawn_request;
} Mirror;

// Squares along one axis, inclusive.
typedef struct {
    int first, last;
} Squares;

bool mirror_is_seen(const Snapshot *snapshot, const Instance *instance) {
    const View *view = &snapshot->view;
    const double height = view->orthographic ? -vec3_dot(instance->plane.normal, view->to_world.z)
                                             : plane_height(instance->plane, view->to_world.origin);
    return instance->pipeline.mirror.scale > 0 && instance->visible && instance->flat && height > 0;
}

// ---- Where the reflection has faded away, so that the effect can skip its look-ups

static inline bool any_fade(const Texture *texture, int y, int first, int count) {
    if (texture->format == TEXTURE_RGBA_16) {
        const Texel *texels = texture_row(texture->levels, y) + first;
        int bits = 0;
        for (int x = 0; x < count; x++)
            bits |= texels[x].channel[3] + TEXEL_BIAS;
        return bits != 0;
    }
    const float *texels = texture_float_row(texture, 0, y) + 4 * first;
    bool found = false;
    for (int x = 0; x < count; x++)
        found |= texels[4 * x + 3] > 0;
    return found;
}

static void mark_squares(void *context, int top, int rows) {
    const Mirror *mirror = context;
    const Texture *texture = &mirror->reflection.texture;
    const int width = texture->levels->width, columns = divide_up(width, SQUARE);
    for (int y = top; y < top + rows; y++) {
        uint8_t *squares = mirror->faded_squares + y / SQUARE * columns;
        if (y % SQUARE == 0)
            memset(squares, 0, columns);
        for (int i = 0; i < width / SQUARE; i++)
            squares[i] = squares[i] || any_fade(texture, y, i * SQUARE, SQUARE);
        if (width % SQUARE > 0)
            squares[columns - 1] |= any_fade(texture, y, width - width % SQUARE, width % SQUARE);
    }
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
    const TextureLevel *level = reflection->texture.levels;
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

// ---- One mirror

static void mirror_clear(Mirror *mirror) {
    texture_free(&mirror->reflection.texture);
    free(mirror->reflection.cell_fades);
    free(mirror->faded_squares);
    *mirror = (Mirror){0};
}

// Light above 1 needs floats. Otherwise 16 bits are enough, and quicker to look up.
static bool resize(Mirror *mirror, const Snapshot *snapshot, const View *view, Error *error) {
    Reflection *reflection = &mirror->reflection;
    const TextureLevel *level = reflection->texture.levels;
    if (level->width == view->width && level->height == view->height)
        return true;
    mirror_clear(mirror);
    reflection->cell_columns = divide_up(snapshot->view.width, MIRROR_CELL);
    reflection->cell_fades =
        memory_new(reflection->cell_columns, divide_up(snapshot->view.height, MIRROR_CELL), error);
    mirror->faded_squares =
        memory_new(divide_up(view->width, SQUARE), divide_up(view->height, SQUARE), error);
    return reflection->cell_fades && mirror->faded_squares &&
           texture_reserve(&reflection->texture,
                           snapshot->state.post.hdr ? TEXTURE_RGBA_FLOAT : TEXTURE_RGBA_16,
                           view->width, view->height, FILTER_BILINEAR, error);
}

static bool is_unchanged(const Mirror *mirror, const Snapshot *snapshot, size_t instance) {
    const MirrorRequest was = mirror->drawn_request;
    const MirrorRequest is = snapshot->instances.items[instance].pipeline.mirror;
    if (mirror->drawn_at < snapshot->still_since || mirror->drawn_instance != instance ||
        was.fade != is.fade || was.reach != is.reach)
        return false;
    for (int i = 0; i < snapshot->first_post_effect; i++) {
        const Instance *shown = &snapshot->instances.items[i];
        if (instance_is_animated(shown) && !shown->pipeline.is_mirror)
            return false;
    }
    return true;
}

static int scaled_side(int side, double scale) {
    return (int)scalar_clamp(ceil(side * scale - 1e-6), 1, LIMIT_SIDE);
}

static bool draw_mirror(Mirror *mirror, Snapshot *snapshot, size_t index, ScenePassMemory *memory,
                        Error *error) {
    const Instance *instance = &snapshot->instances.items[index];
    const MirrorRequest request = instance->pipeline.mirror;
    const View view = view_reflected(&snapshot->view, instance->plane,
                                     scaled_side(snapshot->view.width, request.scale),
                                     scaled_side(snapshot->view.height, request.scale));
    float fade[4]; // as a plane: 1 at the mirror, and falling with height
    set_vector(fade, vec3_scale(instance->plane.normal, -request.fade));
    fade[3] = 1 - request.fade * view_local_plane(&view, instance->plane).offset;
    const ScenePass pass = {.view = &view,
                            .filter.shows = shows_in_mirrors,
                            .attachments = {.color = &mirror->reflection.texture, .top_down = true},
                            .alpha = ALPHA_IS_DATA,
                            .last_stage = {ISA_SELECT(write_height), fade},
                            .last_stage_inputs = INPUT_POSITION,
                            .rows_done = mark_squares,
                            .rows_done_context = mirror};
    mirror->drawn_at = 0;
    if (!resize(mirror, snapshot, &view, error) || !scene_pass_draw(&pass, snapshot, memory, error))
        return false;
    mark_cells(mirror, &snapshot->view, request.reach);
    mirror->drawn_at = snapshot->number;
    mirror->drawn_instance = index;
    mirror->drawn_request = request;
    return true;
}

// ---- All of them

bool mirrors_draw(MirrorPasses *mirrors, Snapshot *snapshot, Error *error) {
    for (size_t i = 0, used = 0; i < snapshot->instances.count; i++) {
        if (!mirror_is_seen(snapshot, &snapshot->instances.items[i]))
            continue;
        if (used == mirrors->mirrors.count && !list_append_new(&mirrors->mirrors, error))
            return false;
        Mirror *mirror = mirrors->mirrors.items[used++];
        if (!is_unchanged(mirror, snapshot, i) &&
            !draw_mirror(mirror, snapshot, i, &mirrors->memory, error))
            return false;
        snapshot->instances.items[i].inputs.reflection = &mirror->reflection;
    }
    return true;
}

void mirrors_free(MirrorPasses *mirrors) {
    for (size_t i = 0; i < mirrors->mirrors.count; i++) {
        mirror_clear(mirrors->mirrors.items[i]);
        free(mirrors->mirrors.items[i]);
    }
    free(mirrors->mirrors.items);
    scene_pass_memory_free(&mirrors->memory);
}
