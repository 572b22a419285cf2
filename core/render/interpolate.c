// Fills in fragments from their triangles' planes.
#include "core/base/lanes.h"
#include "core/render/lighting.h"
#include "core/render/tile.h"

// The words of each lane's Triangle.surface: one triangle's for all lanes, or else gathered.
typedef struct {
    const float *shared;
    const Ints *gathered;
} Surfaces;

LANES_INLINE Floats surface_word(Surfaces surfaces, int word, bool shared) {
    return shared ? splat(surfaces.shared[word]) : (Floats)surfaces.gathered[word];
}

// In pixels from the picture's top left.
LANES_INLINE Floats2 job_screen_position(const Coverage *coverage, const Job *job) {
    const bool centre = job->sample == EVERY_SAMPLE;
    const int x = (coverage->left + (unsigned)job->block % TILE_COLUMNS * BLOCK_WIDTH) * SUBPIXELS +
                  (centre ? SUBPIXELS / 2 : coverage->sample_x[job->sample]);
    const int y = (coverage->top + (unsigned)job->block / TILE_COLUMNS * BLOCK_HEIGHT) * SUBPIXELS +
                  (centre ? SUBPIXELS / 2 : coverage->sample_y[job->sample]);
    return (Floats2){to_floats(x + BLOCK_X * SUBPIXELS) * (1.0f / SUBPIXELS),
                     to_floats(y + BLOCK_Y * SUBPIXELS) * (1.0f / SUBPIXELS)};
}

// A position is found along its pixel's ray, which spares each triangle three more planes.
LANES_INLINE Floats3 world_position(const PassConstants *pass, Floats2 screen, Floats w,
                                    Floats eye_depth) {
    const Floats3 ray = {(screen.x - pass->centre[0]) * w, (screen.y - pass->centre[1]) * w,
                         eye_depth};
    return matrix_apply(&pass->to_world, ray);
}

// What a batch's fragments need.
typedef struct {
    int first_varying, varyings;
    bool constant, position, screen, depth;
} Wanted;

LANES_INLINE void fill_in(Fragments *f, const PassConstants *pass, Wanted wanted, Floats2 screen,
                          Surfaces surfaces, bool shared) {
#define WORD(word) surface_word(surfaces, word, shared)
    Floats *varyings = f->varyings + wanted.first_varying;
    const int count = wanted.varyings;
    for (int i = 0; wanted.constant && i < count; i++)
        varyings[i] = WORD(SURFACE_VARYINGS + i);
    if (wanted.screen)
        f->screen = screen;
    if (!wanted.depth)
        return;

    const Floats dx = screen.x - WORD(SURFACE_ORIGIN_X), dy = screen.y - WORD(SURFACE_ORIGIN_Y);
    const Floats depth =
        WORD(SURFACE_DEPTH) + WORD(SURFACE_DEPTH_DX) * dx + WORD(SURFACE_DEPTH_DY) * dy;
    const Floats w = pass->orthographic ? splat(1) : 1 / depth;
    f->eye_depth = pass->orthographic ? -depth : w;
    if (wanted.position)
        f->position = world_position(pass, screen, w, f->eye_depth);
    const Floats across = dx * w, down = dy * w;
    for (int i = 0; !wanted.constant && i < count; i++)
        varyings[i] = WORD(SURFACE_VARYINGS + i) + (WORD(SURFACE_VARYINGS + count + i) * across +
                                                    WORD(SURFACE_VARYINGS + 2 * count + i) * down);
}

void LANES_NAME(interpolate)(Tile *tile, const Shader *shader) {
    const PassConstants pass = tile->pass;
    const BandTriangles *triangles = tile->coverage.triangles;
    const unsigned inputs = shader->baked ? 0 : shader->needs.inputs;
    Wanted wanted = {shader->first_varying,
                     style_varyings(shader->style),
                     style_is_constant(shader->style),
                     (inputs & INPUT_POSITION) || pass.in_mirror,
                     inputs & INPUT_SCREEN,
                     false};
    wanted.depth = wanted.position || !wanted.constant || pass.fog_density > 0;
    const int words = style_surface_words(shader->style), count = tile->job_count;

    for (int i = 0; i < count; i++) {
        const Job *job = &tile->jobs[i];
        const Floats2 screen = job_screen_position(&tile->coverage, job);
        if (job->one_triangle) {
            const Surfaces surfaces = {.shared = band_triangle(triangles, job->id[0])->surface};
            fill_in(&tile->fragments[i], &pass, wanted, screen, surfaces, true);
            continue;
        }
        Ints gathered[SURFACE_MOST_WORDS];
        RowPlaces places;
        place_rows(&places, job->id * (int)(sizeof(Slot) / 8));
        for (int word = 0; word < words; word += 4)
            gather_rows(band_triangle(triangles, 0)->surface + word, &places, gathered + word);
        fill_in(&tile->fragments[i], &pass, wanted, screen, (Surfaces){.gathered = gathered},
                false);
    }
    for (Fragments *f = tile->fragments; shader->smooth && f < tile->fragments + count; f++)
        light_diffusely(pass.lighting, (Floats3){f->diffuse[0], f->diffuse[1], f->diffuse[2]},
                        f->diffuse);
}
