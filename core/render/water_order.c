#include "core/render/water_order.h"

#include <stdlib.h>

#include "core/pipeline/uniforms.h"
#include "core/render/stages.h"

// The nearest sheets that are looked at; each takes a pass over the draws.
enum { MAX_WATERS = 16 };

// The draws of one instance of water, of one queue and order.
typedef struct {
    int instance, object;
    size_t first, last; // their places
    Plane plane;        // facing the camera
    bool fades;         // what lies beyond it
} Sheet;

static bool is_water(const Instance *instance) {
    const Pipeline *pipeline = &instance->pipeline;
    return pipeline->uses & USES_PLANE && instance->flat && pipeline->state.blend == BLEND_ALPHA &&
           pipeline->state.queue > QUEUE_LAST_OPAQUE;
}

static bool view_faces(const View *view, Plane plane) {
    return faces_camera(plane, view->orthographic, view->to_world.origin, view->to_world.z);
}

static Plane facing_view(const View *view, Plane plane) {
    return view_faces(view, plane) ? plane : (Plane){vec3_scale(plane.normal, -1), -plane.offset};
}

static bool sorted_together(const QueuedDraw *a, const QueuedDraw *b) {
    return a->queue == b->queue && a->order == b->order;
}

// `last` is the place of the sheet's last draw.
static Sheet sheet_at(const QueuedDraws *draws, size_t last, const Snapshot *snapshot,
                      const View *view) {
    const QueuedDraw *own = &draws->items[last];
    const Instance *water = &snapshot->instances.items[own->instance];
    Sheet sheet = {own->instance,
                   own->object,
                   last,
                   last,
                   facing_view(view, water->plane),
                   water->pipeline.water.clarity > 0 && view_faces(view, water->plane)};
    for (size_t i = last; i-- > 0 && sorted_together(&draws->items[i], own);)
        if (draws->items[i].instance == own->instance)
            sheet.first = i;
    return sheet;
}

// Sets the place and treatment that a draw needs. Returns true if it must also be drawn before the
// water, for its far part.
static bool place_draw(QueuedDraw *draw, const Sheet *sheet, const Snapshot *snapshot) {
    const Instance *instance = &snapshot->instances.items[draw->instance];
    const Vec2 extent =
        box_extent(&snapshot_mesh(snapshot, draw->object)->bounds,
                   &snapshot_pose(snapshot, draw->object)->transform, sheet->plane.normal);
    const double slack = 1e-6;
    const bool is_near = extent.y + sheet->plane.offset > slack;
    const bool is_far = extent.x + sheet->plane.offset < -slack;
    const Blend blend = instance->pipeline.state.blend;
    const bool can_treat = (blend == BLEND_ALPHA || blend == BLEND_ADDITIVE) &&
                           !is_water(instance) && draw->variant.treatment == WATER_IGNORED;
    if (is_far && can_treat && (sheet->fades || is_near)) {
        draw->variant.treatment = sheet->fades ? WATER_FADES : WATER_NEAR_PART;
        draw->variant.water = sheet->instance;
        draw->place = 1;
        return !sheet->fades;
    }
    const bool lies_on_it = !is_near && !is_far && draw->object > sheet->object;
    draw->place = lies_on_it ? 1 : is_near - is_far;
    return false;
}

static int compare_numbers(const void *first, const void *second) {
    const QueuedDraw *a = first, *b = second;
    return (a->number > b->number) - (a->number < b->number);
}

// Numbers the draw at `place` so that it stays there if it may, or else goes just beside the sheet.
static void renumber(QueuedDraw *draw, size_t place, const Sheet *sheet, size_t count) {
    const size_t slot = draw->place > 0 && place < sheet->last    ? 3 * sheet->last + 2
                        : draw->place < 0 && place > sheet->first ? 3 * sheet->first
                                                                  : 3 * place + 1;
    draw->number = slot * count + place;
}

static bool order_around(QueuedDraws *draws, const Sheet *sheet, const Snapshot *snapshot,
                         Error *error) {
    const size_t count = draws->count;
    for (size_t i = 0; i < count; i++) {
        QueuedDraw *draw = &draws->items[i];
        draw->place = 0;
        const bool is_split = sorted_together(draw, &draws->items[sheet->last]) &&
                              draw->instance != sheet->instance &&
                              place_draw(draw, sheet, snapshot);
        renumber(draw, i, sheet, count);
        QueuedDraw far_part = *draw;
        far_part.variant.treatment = WATER_FAR_PART;
        far_part.place = -1;
        renumber(&far_part, i, sheet, count);
        if (is_split && !list_append(draws, far_part, error))
            return false;
    }
    qsort(draws->items, draws->count, sizeof(QueuedDraw), compare_numbers);
    return true;
}

// The place of the last draw of a water that is not among those done, or -1.
static ptrdiff_t next_water(const QueuedDraws *draws, const Snapshot *snapshot, const int *done,
                            int count) {
    for (size_t i = draws->count; i-- > 0;) {
        const int instance = draws->items[i].instance;
        bool is_new = is_water(&snapshot->instances.items[instance]);
        for (int k = 0; is_new && k < count; k++)
            is_new = done[k] != instance;
        if (is_new)
            return (ptrdiff_t)i;
    }
    return -1;
}

bool order_around_water(QueuedDraws *draws, const Snapshot *snapshot, const View *view,
                        Error *error) {
    int done[MAX_WATERS] = {0};
    for (int count = 0; count < MAX_WATERS && draws->count > 1; count++) {
        const ptrdiff_t last = next_water(draws, snapshot, done, count);
        if (last < 0)
            break;
        const Sheet sheet = sheet_at(draws, last, snapshot, view);
        done[count] = sheet.instance;
        if (!order_around(draws, &sheet, snapshot, error))
            return false;
    }
    return true;
}

bool link_water_treatment(Variant variant, Snapshot *snapshot, const View *view,
                          LinkedPipeline *linked, Error *error) {
    const Instance *water = &snapshot->instances.items[variant.water];
    WaterFade *fade = arena_new(&snapshot->arena, 1, sizeof *fade, error);
    if (!fade)
        return false;
    const Plane plane = view_local_plane(view, facing_view(view, water->plane));
    set_vector(fade->plane, plane.normal);
    fade->plane[3] = plane.offset;
    fade->keeps_near = variant.treatment == WATER_NEAR_PART;
    if (variant.treatment == WATER_FADES) {
        fade->per_clarity = 1 / water->pipeline.water.clarity;
        fade->alpha = water->pipeline.water.alpha;
        const Vec3 size = vec3_sub(water->bounds.max, water->bounds.min);
        const double slack = 1e-5 * vec3_length(size);
        set_vector(fade->centre,
                   vec3_sub(vec3_add(water->bounds.min, vec3_scale(size, 0.5)), view->origin));
        set_vector(fade->reach, vec3_add(vec3_scale(size, 0.5), (Vec3){slack, slack, slack}));
    }
    stage_list_add(&linked->per_fragment,
                   variant.treatment == WATER_FADES ? ISA_SELECT(fade_under_water)
                                                    : ISA_SELECT(cut_at_water),
                   fade);
    linked->fragment_inputs |= INPUT_POSITION | INPUT_VIEW;
    return true;
}
