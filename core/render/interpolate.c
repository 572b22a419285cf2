// Fills in fragments from their triangles' planes.
#include "core/render/lighting.h"
#include "core/render/tile.h"
#include "core/simd/lanes.h"

// What a batch's fragments need.
typedef struct {
    Layout layout;
    bool position, depth;
} Wanted;

// The words of each lane's Triangle.surface: one triangle's for all lanes, or else gathered.
typedef struct {
    bool mixed;
    const float *shared;
    const Ints *gathered;
} Surfaces;

LANES_INLINE Floats word(Surfaces surfaces, int index) {
    return surfaces.mixed ? (Floats)surfaces.gathered[index] : splat(surfaces.shared[index]);
}

LANES_INLINE Floats2 screen_position(const Job *job) {
    return (Floats2){job->place.x + to_floats(BLOCK_X), job->place.y + to_floats(BLOCK_Y)};
}

LANES_INLINE void fill_in(Fragments *f, Floats *varyings, const PassConstants *pass, Wanted wanted,
                          Floats2 screen, Surfaces s) {
    const int count = style_varyings(wanted.layout);
    const bool constant = style_is_constant(wanted.layout);
    const int copied = constant ? count : 0, sloped = count - copied;
    UNROLLED for (int i = 0; i < copied; i++) {
        varyings[i] = word(s, SURFACE_VARYINGS + i);
    }
    if (constant && !wanted.position && !wanted.depth)
        return;

    const Floats dx = screen.x - word(s, SURFACE_ORIGIN_X),
                 dy = screen.y - word(s, SURFACE_ORIGIN_Y);
    const Floats depth =
        word(s, SURFACE_DEPTH) + word(s, SURFACE_DEPTH_DX) * dx + word(s, SURFACE_DEPTH_DY) * dy;
    const Floats w = pass->orthographic ? splat(1) : 1 / depth;
    const Floats eye_depth = pass->orthographic ? -depth : w;
    UNROLLED for (int i = 0; i < sloped; i++) {
        varyings[i] =
            word(s, SURFACE_VARYINGS + i) + w * (word(s, SURFACE_VARYINGS + count + i) * dx +
                                                 word(s, SURFACE_VARYINGS + 2 * count + i) * dy);
    }
    if (wanted.depth)
        f->eye_depth = eye_depth;
    // A position is found along its pixel's ray, which spares each triangle three more planes.
    if (wanted.position)
        f->position =
            matrix_apply(&pass->to_world, (Floats3){(screen.x - pass->centre[0]) * w,
                                                    (screen.y - pass->centre[1]) * w, eye_depth});
}

LANES_INLINE void fill_in_jobs(Tile *tile, int first_varying, Wanted wanted) {
    const PassConstants pass = tile->pass;
    const Slot *slots = tile->coverage.triangles;
    FOR_EACH_VECTOR (i, all_vectors(tile->batch.count) & ~tile->batch.mixed) {
        const Job *job = &tile->batch.jobs[i];
        Fragments *f = &tile->fragments[i];
        fill_in(f, f->varyings + first_varying, &pass, wanted, screen_position(job),
                (Surfaces){.shared = band_triangle(slots, job->triangle)->surface});
    }
    const int words = style_surface_words(wanted.layout);
    FOR_EACH_VECTOR (i, tile->batch.mixed) {
        const Job *job = &tile->batch.jobs[i];
        Fragments *f = &tile->fragments[i];
        Ints gathered[SURFACE_MAX_WORDS];
        gather_rows(band_triangle(slots, 0)->surface, &tile->lane_triangles[i], divide_up(words, 4),
                    gathered);
        fill_in(f, f->varyings + first_varying, &pass, wanted, screen_position(job),
                (Surfaces){true, .gathered = gathered});
    }
}

void LANES_NAME(interpolate)(Tile *tile, const Shader *shader) {
    const unsigned inputs = shader->baked ? 0 : shader->needs.inputs;
    const bool position = (inputs & INPUT_POSITION) || tile->pass.in_mirror;
    const bool depth = tile->pass.fog_density > 0;
#define FILL_IN(layout) fill_in_jobs(tile, shader->first_varying, (Wanted){layout, position, depth})
    WITH_LAYOUT(shader->style, FILL_IN);

    Fragments *fragments = tile->fragments;
    for (int i = 0; inputs & INPUT_SCREEN && i < tile->batch.count; i++)
        fragments[i].screen = screen_position(&tile->batch.jobs[i]);
    for (Fragments *f = fragments; shader->smooth && f < fragments + tile->batch.count; f++)
        light_diffusely(tile->pass.lighting, (Floats3){f->diffuse[0], f->diffuse[1], f->diffuse[2]},
                        f->diffuse);
}
