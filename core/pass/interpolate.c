// Fills in a batch's fragments from their triangles' plane equations.
#include "core/pass/tile.h"
#include "core/simd/lanes.h"

typedef struct {
    const Tile *tile;
    const Batch *batch;
    Fragments *fragments;
} Job;

// Words of each lane's Triangle.planes: one triangle's for all lanes, or else gathered.
typedef struct {
    bool mixed;
    const float *shared;
    const Ints *gathered;
} Words;

enum { MAX_GATHERED = PLANES_VARYINGS + 3 * VARYING_GROUP + 3 };

LANES_INLINE Floats word(Words words, int index) {
    return words.mixed ? (Floats)words.gathered[index] : splat(words.shared[index]);
}

// `count` of packet i's, from `first` on.
LANES_INLINE Words load_words(Job job, int i, bool mixed, int first, int count,
                              Ints gathered[MAX_GATHERED]) {
    const Slot *slots = job.tile->visibility.triangles;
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
    Floats dx, dy, w;
} PlanePoint;

LANES_INLINE Floats2 screen_position(const Packet *packet) {
    return (Floats2){packet->point.x + to_floats(BLOCK_X), packet->point.y + to_floats(BLOCK_Y)};
}

// ---- Varyings

LANES_INLINE void interpolate_group(Fragments *f, const uint8_t *fields, Words words, int first,
                                    int count, PlanePoint at) {
    UNROLLED for (int i = first; i < first + count; i++) {
        f->fields[fields[i - first]] = word(words, i) + at.w * (word(words, count + i) * at.dx +
                                                                word(words, 2 * count + i) * at.dy);
    }
}

// What the first loop over a batch does. Most pipelines need no other.
typedef struct {
    int count; // the varyings of the first group
    bool flat;
    uint8_t fields[VARYING_GROUP];
    bool position, eye_depth;
    PlanePoint *points; // for later loops, or NULL
} FirstLoop;

LANES_INLINE void begin_packet(Job job, int i, bool mixed, const TileView *view, FirstLoop loop) {
    Ints gathered[MAX_GATHERED];
    const Words words =
        load_words(job, i, mixed, 0, PLANES_VARYINGS + loop.count * (loop.flat ? 1 : 3), gathered);
    Fragments *f = &job.fragments[i];
    const int copied = loop.flat ? loop.count : 0;
    UNROLLED for (int k = 0; k < copied; k++) {
        f->fields[loop.fields[k]] = word(words, PLANES_VARYINGS + k);
    }
    if (loop.flat && !loop.position && !loop.eye_depth && !loop.points)
        return;

    const Floats2 screen = screen_position(&job.batch->packets[i]);
    PlanePoint at = {.dx = screen.x - word(words, PLANES_ORIGIN_X),
                     .dy = screen.y - word(words, PLANES_ORIGIN_Y)};
    const Floats depth = word(words, PLANES_DEPTH) + word(words, PLANES_DEPTH_DX) * at.dx +
                         word(words, PLANES_DEPTH_DY) * at.dy;
    at.w = view->orthographic ? splat(1) : 1 / depth;
    const Floats eye_depth = view->orthographic ? -depth : at.w;
    if (!loop.flat)
        interpolate_group(f, loop.fields, words, PLANES_VARYINGS, loop.count, at);
    if (loop.points)
        loop.points[i] = at;
    if (loop.eye_depth)
        f->eye_depth = eye_depth;
    // A position is found along its pixel's ray, which spares each triangle three more planes.
    if (loop.position)
        f->position = matrix_apply(&view->to_world,
                                   (Floats3){(screen.x - 0.5f * view->width) * at.w,
                                             (screen.y - 0.5f * view->height) * at.w, eye_depth});
}

LANES_INLINE void begin_packets(Job job, FirstLoop loop, int count, bool flat) {
    const TileView view = job.tile->view;
    loop.count = count;
    loop.flat = flat;
    FOR_EACH_PACKET(job, begin_packet(job, i, mixed, &view, loop));
}

LANES_INLINE void read_extra(Job job, int i, bool mixed, PipelineKey key, PlanePoint *at) {
    Ints gathered[MAX_GATHERED];
    const Words extra = load_words(job, i, mixed, planes_extra_start(key), EXTRA_WORDS, gathered);
    job.fragments[i].facing = word(extra, EXTRA_FACING);
    if (key & KEY_CLIP_SPACE)
        at->w = 1 / (word(extra, EXTRA_INVERSE_W) + word(extra, EXTRA_INVERSE_W_DX) * at->dx +
                     word(extra, EXTRA_INVERSE_W_DY) * at->dy);
}

LANES_INLINE void interpolate_later_group(Job job, int group, int count, const PlanePoint *points) {
    uint8_t fields[VARYING_GROUP];
    memcpy(fields, job.batch->pipeline->varying_fields + group * VARYING_GROUP, sizeof fields);
    Ints gathered[MAX_GATHERED];
    FOR_EACH_PACKET(job, interpolate_group(&job.fragments[i], fields,
                                           load_words(job, i, mixed, planes_group_start(group),
                                                      3 * count, gathered),
                                           0, count, points[i]));
}

static void interpolate_planes(Job job, unsigned inputs, int varyings) {
    const LinkedPipeline *pipeline = job.batch->pipeline;
    const PipelineKey key = pipeline->key;
    const int groups = divide_up(varyings, VARYING_GROUP);
    // With a w of their own, varyings must wait until that is known.
    const int early_groups = key & KEY_CLIP_SPACE ? 0 : int_min(1, groups);
    PlanePoint points[MAX_VECTORS];
    FirstLoop loop = {.position = inputs & INPUT_POSITION,
                      .eye_depth = inputs & INPUT_EYE_DEPTH,
                      .points = groups > early_groups || planes_have_extra(key) ? points : NULL};
    memcpy(loop.fields, pipeline->varying_fields, sizeof loop.fields);

#define BEGIN_FLAT(count) begin_packets(job, loop, count, true)
#define BEGIN_SLOPED(count) begin_packets(job, loop, count, false)
    if (early_groups == 0 && (loop.position || loop.eye_depth || loop.points))
        BEGIN_FLAT(0);
    else if (early_groups > 0 && key & KEY_FLAT)
        WITH_GROUP_SIZE(key, 0, BEGIN_FLAT)
    else if (early_groups > 0)
        WITH_GROUP_SIZE(key, 0, BEGIN_SLOPED)

    if (planes_have_extra(key))
        FOR_EACH_PACKET(job, read_extra(job, i, mixed, key, &points[i]));
#define LATER_GROUP(count) interpolate_later_group(job, group, count, points)
    for (int group = early_groups; group < groups; group++)
        WITH_GROUP_SIZE(key, group, LATER_GROUP)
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

LANES_INLINE Floats3 toward_camera(const TileView *view, Floats2 screen) {
    const float spread = view->orthographic ? 0 : 1;
    const Floats3 ray = {(0.5f * view->width - screen.x) * spread,
                         (0.5f * view->height - screen.y) * spread, splat(-1)};
    return normalize3(matrix_apply_to_direction(&view->to_world, ray));
}

LANES_INLINE Mask covered_lanes(const Tile *tile, const Packet *packet) {
    const Floats2 screen = screen_position(packet);
    const uint16_t *coverage = packet->coverage;
    const unsigned bits = packet_samples(tile, packet) == 1
                              ? coverage[0]
                              : coverage[0] | coverage[1] | coverage[2] | coverage[3];
    return mask_from_bits(bits) & less(screen.x, splat(tile->view.width)) &
           less(screen.y, splat(tile->view.height));
}

// ---- What lies behind

// For the samples at `index` in the visibility buffer.
LANES_INLINE Floats gap_at(const Tile *tile, int index) {
    const Floats behind = tile->visibility.opaque[index].depth;
    const Mask is_there = less(splat(-INFINITY), behind);
    if (!any(is_there))
        return splat(ENDLESS_GAP);
    const Floats own = tile->visibility.layer[index].depth;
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
        covered[s] = mask_from_bits(packet->coverage[s]);
        gaps[s] = gap_at(tile, first + s);
        greatest = lanes_select(covered[s], lanes_max(gaps[s], greatest), greatest);
    }
    UNROLLED for (int s = 0; s < ROUND_SAMPLES; s++) {
        put(&gaps[s], ~covered[s], greatest);
    }
}

void LANES_NAME(interpolate)(const Tile *tile, const Batch *batch, unsigned inputs, int varyings,
                             Fragments *fragments) {
    const Job job = {tile, batch, fragments};
    assert(batch->count > 0 && batch->count <= MAX_VECTORS);
    interpolate_planes(job, inputs, varyings);
    if (inputs & INPUT_FACE_NORMAL)
        FOR_EACH_PACKET(job, find_face_normal(job, i, mixed));
    for (int i = 0;
         batch->pipeline->flips_back_normals && inputs & INPUT_NORMAL && i < batch->count; i++)
        flip_back_normal(&fragments[i], inputs);
    for (int i = 0; inputs & INPUT_SCREEN && i < batch->count; i++)
        fragments[i].screen = screen_position(&batch->packets[i]);
    for (int i = 0; inputs & INPUT_VIEW && i < batch->count; i++)
        fragments[i].view = toward_camera(&tile->view, screen_position(&batch->packets[i]));
    for (int i = 0; inputs & INPUT_COVERED && i < batch->count; i++)
        fragments[i].covered = covered_lanes(tile, &batch->packets[i]);
    for (int i = 0; inputs & INPUT_GAPS && i < batch->count; i++)
        find_gaps(tile, &batch->packets[i], fragments[i].gaps);
}
