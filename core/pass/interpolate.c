// Fills in a batch's fragments from their triangles' plane equations.
#include "core/pass/tile.h"
#include "core/simd/gather.h"
#include "core/simd/lanes.h"

typedef struct {
    const Tile *tile;
    const Batch *batch;
    Fragments *fragments;
    const Slot *triangles;
} Job;

// Words of each lane's Triangle.planes: one triangle's for all lanes, or else gathered.
typedef struct {
    bool mixed;
    const float *shared;
    const Ints *gathered;
} Words;

enum { MAX_GATHERED = 3 * VARYING_GROUP };

LANES_INLINE Floats word(Words words, int index) {
    return words.mixed ? (Floats)words.gathered[index] : splat(words.shared[index]);
}

// `count` of packet i's, from `first` on.
LANES_INLINE Words load_words(Job job, int i, bool mixed, int first, int count,
                              Ints gathered[MAX_GATHERED]) {
    const Slot *slots = job.triangles;
    if (!mixed)
        return (Words){.shared =
                           band_triangle(slots, job.batch->packets[i].triangle)->planes + first};
    gather_rows(band_triangle(slots, 0)->planes + first, &job.batch->lane_triangles[i],
                divide_up(count, 4), gathered);
    return (Words){true, .gathered = gathered};
}

// Runs the statement for each packet `i`, in two loops, so that `mixed` is a constant in each.
#define FOR_EACH_PACKET(job, STATEMENT)                                                            \
    do {                                                                                           \
        FOR_EACH_VECTOR (i, all_vectors((job).batch->count) & ~(job).batch->mixed) {               \
            const bool mixed = false;                                                              \
            STATEMENT;                                                                             \
        }                                                                                          \
        FOR_EACH_VECTOR (i, (job).batch->mixed) {                                                  \
            const bool mixed = true;                                                               \
            STATEMENT;                                                                             \
        }                                                                                          \
    } while (false)

// Where fragments lie on their triangles' planes: see setup.h.
typedef struct {
    Floats dx, dy, w, eye_depth;
} PlanePoint;

LANES_INLINE Floats2 screen_position(const Packet *packet) {
    return (Floats2){packet->point.first[0] + to_floats(BLOCK_X),
                     packet->point.first[1] + to_floats(BLOCK_Y)};
}

// ---- From the planes. Each step is a short loop of its own, which the CPU overlaps far better.

// `edge_on_slope` is EDGE_ON_SLOPE over the view's zoom, or NULL if that input is not wanted.
LANES_INLINE void find_point(Job job, int i, bool mixed, bool orthographic,
                             const float *edge_on_slope, PlanePoint *at) {
    Ints gathered[MAX_GATHERED];
    const Words words = load_words(job, i, mixed, 0, PLANES_VARYINGS, gathered);
    const Floats2 screen = screen_position(&job.batch->packets[i]);
    const Floats dx = screen.x - word(words, PLANES_ORIGIN_X),
                 dy = screen.y - word(words, PLANES_ORIGIN_Y);
    const Floats depth = word(words, PLANES_DEPTH) + word(words, PLANES_DEPTH_DX) * dx +
                         word(words, PLANES_DEPTH_DY) * dy;
    const Floats w = orthographic ? splat(1) : 1 / depth;
    *at = (PlanePoint){dx, dy, w, orthographic ? -depth : w};
    if (!edge_on_slope)
        return;
    const Floats slope =
        lanes_max(lanes_abs(word(words, PLANES_DEPTH_DX)), lanes_abs(word(words, PLANES_DEPTH_DY)));
    job.fragments[i].edge_on = less((orthographic ? splat(1) : depth) * *edge_on_slope, slope);
}

// A position is found along its pixel's ray, which spares each triangle three more planes.
LANES_INLINE void find_positions(Job job, const PlanePoint *points) {
    const Matrix to_world = job.tile->view.to_world;
    const float centre_x = 0.5f * job.tile->view.width, centre_y = 0.5f * job.tile->view.height;
    for (int i = 0, count = job.batch->count; i < count; i++) {
        const Floats2 screen = screen_position(&job.batch->packets[i]);
        job.fragments[i].position = matrix_apply(
            &to_world, (Floats3){(screen.x - centre_x) * points[i].w,
                                 (screen.y - centre_y) * points[i].w, points[i].eye_depth});
    }
}

LANES_INLINE void read_extra(Job job, int i, bool mixed, PipelineKey key, PlanePoint *at) {
    Ints gathered[MAX_GATHERED];
    const Words extra = load_words(job, i, mixed, planes_extra_start(key), EXTRA_WORDS, gathered);
    job.fragments[i].facing = word(extra, EXTRA_FACING);
    if (key & KEY_CLIP_SPACE)
        at->w = 1 / (word(extra, EXTRA_INVERSE_W) + word(extra, EXTRA_INVERSE_W_DX) * at->dx +
                     word(extra, EXTRA_INVERSE_W_DY) * at->dy);
}

LANES_INLINE void fill_group(Fragments *f, const int *fields, Words words, int count, bool flat,
                             const PlanePoint *at) {
    UNROLLED for (int i = 0; i < count; i++) {
        f->fields[fields[i]] = flat
                                   ? word(words, i)
                                   : word(words, i) + at->w * (word(words, count + i) * at->dx +
                                                               word(words, 2 * count + i) * at->dy);
    }
}

LANES_INLINE void interpolate_group(Job job, int group, int count, bool flat,
                                    const PlanePoint *points) {
    int fields[VARYING_GROUP];
    UNROLLED for (int i = 0; i < count; i++) {
        fields[i] = job.batch->pipeline->varying_fields[group * VARYING_GROUP + i];
    }
    Ints gathered[MAX_GATHERED];
    FOR_EACH_PACKET(job, fill_group(&job.fragments[i], fields,
                                    load_words(job, i, mixed, planes_group_start(group),
                                               flat ? count : 3 * count, gathered),
                                    count, flat, &points[i]));
}

LANES_INLINE void interpolate_planes(Job job, unsigned inputs, int varyings) {
    const PipelineKey key = job.batch->pipeline->key;
    PlanePoint points[MAX_VECTORS];
    if (inputs & (INPUT_POSITION | INPUT_EYE_DEPTH | INPUT_EDGE_ON) || key & KEY_CLIP_SPACE ||
        (varyings > 0 && !(key & KEY_FLAT))) {
        const bool orthographic = job.tile->view.orthographic;
        const float slope = EDGE_ON_SLOPE / job.tile->view.zoom;
        if (inputs & INPUT_EDGE_ON)
            FOR_EACH_PACKET(job, find_point(job, i, mixed, orthographic, &slope, &points[i]));
        else
            FOR_EACH_PACKET(job, find_point(job, i, mixed, orthographic, NULL, &points[i]));
    }
    for (int i = 0, count = job.batch->count; inputs & INPUT_EYE_DEPTH && i < count; i++)
        job.fragments[i].eye_depth = points[i].eye_depth;
    if (inputs & INPUT_POSITION)
        find_positions(job, points);
    if (planes_have_extra(key))
        FOR_EACH_PACKET(job, read_extra(job, i, mixed, key, &points[i]));

#define FLAT_GROUP(count) interpolate_group(job, group, count, true, points)
#define SLOPED_GROUP(count) interpolate_group(job, group, count, false, points)
    for (int group = 0; group * VARYING_GROUP < varyings; group++) {
        if (key & KEY_FLAT)
            WITH_GROUP_SIZE(key, group, FLAT_GROUP)
        else
            WITH_GROUP_SIZE(key, group, SLOPED_GROUP)
    }
}

// In perspective, a plane's depth is linear in the ray's slopes, and its coefficients are the
// normal.
LANES_INLINE void find_face_normal(Job job, int i, bool mixed) {
    const TileView *view = &job.tile->view;
    Ints gathered[MAX_GATHERED];
    const Words words = load_words(job, i, mixed, 0, PLANES_VARYINGS, gathered);
    const Floats dx = word(words, PLANES_DEPTH_DX), dy = word(words, PLANES_DEPTH_DY);
    const Floats at_centre = word(words, PLANES_DEPTH) +
                             dx * (0.5f * view->width - word(words, PLANES_ORIGIN_X)) +
                             dy * (0.5f * view->height - word(words, PLANES_ORIGIN_Y));
    job.fragments[i].face_normal = matrix_apply_to_direction(
        &view->to_world_normals, (Floats3){dx, dy, view->orthographic ? splat(1) : at_centre});
}

LANES_INLINE void flip_back_normal(Fragments *f, unsigned inputs) {
    f->normal = scale3(f->normal, f->facing);
    if (inputs & INPUT_PLANE_OFFSET)
        f->plane_offset *= f->facing;
}

// ---- What needs no triangle

LANES_INLINE void find_views(Job job) {
    const TileView view = job.tile->view;
    const float spread = view.orthographic ? 0 : 1;
    const int count = job.batch->count;
    for (int i = 0; i < count; i++) {
        const Floats2 screen = screen_position(&job.batch->packets[i]);
        const Floats3 ray = {(0.5f * view.width - screen.x) * spread,
                             (0.5f * view.height - screen.y) * spread, splat(-1)};
        job.fragments[i].view = matrix_apply_to_direction(&view.to_world, ray);
    }
    for (int i = 0; i < count; i++)
        job.fragments[i].view = normalize3(job.fragments[i].view);
}

LANES_INLINE void find_covered(Job job) {
    const Tile *tile = job.tile;
    const bool each_sample = packet_samples(tile, job.batch->packets) == 1;
    const bool is_cut = tile->visibility.left + TILE_SIDE > tile->view.width ||
                        tile->visibility.top + TILE_SIDE > tile->view.height;
    const bool derivatives = job.batch->pipeline->derivatives;
    for (int i = 0, count = job.batch->count; i < count; i++) {
        const Packet *packet = &job.batch->packets[i];
        const Mask *samples = packet->coverage;
        Mask covered = each_sample ? samples[0] : samples[0] | samples[1] | samples[2] | samples[3];
        if (is_cut) {
            const Floats2 screen = screen_position(packet);
            covered &=
                less(screen.x, splat(tile->view.width)) & less(screen.y, splat(tile->view.height));
        }
        job.fragments[i].covered = covered;
        job.fragments[i].needed = derivatives ? whole_quads(covered) : covered;
    }
}

// ---- What lies behind

// For the samples at `index` in the visibility buffer.
LANES_INLINE Floats gap_at(const Tile *tile, int index) {
    const Floats behind = tile->visibility.opaque.samples[index].depth;
    const Mask is_there = less(splat(-INFINITY), behind);
    if (!any(is_there))
        return splat(ENDLESS_GAP);
    const Floats own = tile->visibility.layer.samples[index].depth;
    const Floats gap = tile->view.orthographic ? own - behind : (own - behind) / (own * behind);
    return lanes_select(is_there, gap, splat(ENDLESS_GAP));
}

// A sample that the fragment does not cover gets the greatest gap of those that it does.
static void find_gaps(const Tile *tile, const Packet *packet, Floats gaps[ROUND_SAMPLES]) {
    const int first =
        packet->point.block * tile->visibility.samples + int_max(0, packet->point.sample);
    const bool layered = pipeline_is_layered(tile->batch.pipeline);
    Mask covered[ROUND_SAMPLES] = {0};
    Floats greatest = splat(layered ? 0 : ENDLESS_GAP);
    for (int s = 0; layered && s < packet_samples(tile, packet); s++) {
        covered[s] = packet->coverage[s];
        gaps[s] = gap_at(tile, first + s);
        greatest = lanes_select(covered[s], lanes_max(gaps[s], greatest), greatest);
    }
    UNROLLED for (int s = 0; s < ROUND_SAMPLES; s++) {
        put(&gaps[s], ~covered[s], greatest);
    }
}

void LANES_NAME(interpolate)(const Tile *tile, const Batch *batch, unsigned inputs, int varyings,
                             Fragments *fragments) {
    const Job job = {tile, batch, fragments, tile->visibility.triangles};
    assert(batch->count > 0 && batch->count <= MAX_VECTORS);
    interpolate_planes(job, inputs, varyings);
    if (inputs & INPUT_FACE_NORMAL)
        FOR_EACH_PACKET(job, find_face_normal(job, i, mixed));
    for (int i = 0;
         batch->pipeline->flips_back_normals && inputs & INPUT_NORMAL && i < batch->count; i++)
        flip_back_normal(&fragments[i], inputs);
    for (int i = 0, count = batch->count; inputs & INPUT_SCREEN && i < count; i++)
        fragments[i].screen = screen_position(&batch->packets[i]);
    if (inputs & INPUT_VIEW)
        find_views(job);
    if (inputs & INPUT_COVERED)
        find_covered(job);
    for (int i = 0; inputs & INPUT_GAPS && i < batch->count; i++)
        find_gaps(tile, &batch->packets[i], fragments[i].gaps);
}
