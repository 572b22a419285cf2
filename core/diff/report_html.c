// The report for people: one page that holds its style, script, figures and pictures. The pictures
// have a budget, which the most telling frames use first, so the page stays small for any sequence.
#include <stdlib.h>
#include <string.h>

#include "core/base/embed.h"
#include "core/diff/report.h"
#include "core/diff/views.h"
#include "core/image/png_encoder.h"
#include "core/os/ordered_section.h"

EMBED_TEXT(report_page, "core/diff/report.html");
EMBED_TEXT(report_style, "core/diff/report.css");
EMBED_TEXT(report_script, "core/diff/report.js");

// Frames are added at the first size until the page has that many bytes of PNG, then at the second.
typedef struct {
    int longest_side;
    size_t budget;
} Tier;
static const Tier tiers[] = {{2048, 8 << 20}, {400, 20 << 20}};

enum { VIEW_EXPECTED, VIEW_ACTUAL, VIEW_HEAT, VIEW_COUNT };

// Beside reduced previews, a frame has details: this many pixels around its worst one, unreduced.
// They fill the stage at the zoom's 16 times.
enum { DETAIL_RADIUS = 48 };

// One of a frame's PNGs, which lie one after another in a worker's `encoded`.
typedef struct {
    int kind;
    bool is_detail;
    ViewWindow window;
    size_t start, size;
} EncodedView;

typedef struct {
    EncodedView items[2 * VIEW_COUNT];
    int count;
} EncodedViews;

typedef struct {
    FILE *out;
    const Diff *diff;
    LIST(const Pair *) queue; // the failed pairs, most telling first
    Tier tier;
    size_t tier_start, shown; // places in the queue
    size_t bytes;
    OrderedSection section;
} Gallery;

// The worst frame, the one with the worst pixel, the first, and then ever closer steps through the
// failures, so that the frames with pictures are spread evenly wherever the budget ends.
static bool fill_queue(Gallery *gallery, Error *error) {
    const Diff *diff = gallery->diff;
    const Pair *worst = diff->summary.worst, *worst_pixel = diff->summary.worst_pixel;
    if (diff_failures(diff) == 0)
        return true;
    if ((worst && !list_append(&gallery->queue, worst, error)) ||
        (worst_pixel != worst && !list_append(&gallery->queue, worst_pixel, error)))
        return false;
    const size_t widest = (size_t)1 << (63 - __builtin_clzll(diff->pairs.count | 1));
    for (size_t step = widest; step > 0; step /= 2) {
        for (size_t i = 0, rank = 0; i < diff->pairs.count; i++) {
            const Pair *pair = &diff->pairs.items[i];
            if (pair->verdict == VERDICT_PASSED)
                continue;
            const bool due = rank == 0 ? step == widest : rank % (2 * step) == step;
            rank++;
            if (due && pair != worst && pair != worst_pixel &&
                !list_append(&gallery->queue, pair, error))
                return false;
        }
    }
    return true;
}

static void write_base64(FILE *out, const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < size; i += 3) {
        const size_t left = size - i;
        const uint32_t bits =
            bytes[i] << 16 | (left > 1 ? bytes[i + 1] << 8 : 0) | (left > 2 ? bytes[i + 2] : 0);
        for (size_t digit = 0; digit < 4; digit++)
            putc_unlocked(digit <= left ? digits[bits >> (18 - 6 * digit) & 63] : '=', out);
    }
}

static int reduction_for(const Pair *pair, Tier tier) {
    const ImageFormat a = pair->expected_format, b = pair->actual_format;
    const int longest = int_max(int_max(a.width, a.height), int_max(b.width, b.height));
    return int_max(1, divide_up(longest, tier.longest_side));
}

static ViewWindow detail_window(const Pair *pair) {
    const int x = pair->difference.x, y = pair->difference.y;
    const int left = int_max(x - DETAIL_RADIUS, 0), top = int_max(y - DETAIL_RADIUS, 0);
    const int right = int_min(x + DETAIL_RADIUS + 1, pair->expected_format.width);
    const int bottom = int_min(y + DETAIL_RADIUS + 1, pair->expected_format.height);
    return (ViewWindow){{left, top, right - left, bottom - top}, 1};
}

static bool encode_views(const Gallery *gallery, const Pair *pair, PictureWorker *worker,
                         EncodedViews *views, Error *error) {
    Loaded expected, actual;
    if (!pair_load(pair, worker, &expected, &actual, error))
        return false;
    const Image *a = expected.image, *b = actual.image;
    const Image *sources[VIEW_COUNT] = {a, b, a && b && same_size(a->format, b->format) ? a : NULL};
    const int reduction = reduction_for(pair, gallery->tier);
    // The size is checked because the file may have changed since it was judged.
    const bool has_details =
        reduction > 1 && sources[VIEW_HEAT] && same_size(a->format, pair->expected_format);
    worker->encoded.count = 0;
    for (int i = 0; i < (has_details ? 2 : 1) * VIEW_COUNT; i++) {
        const int kind = i % VIEW_COUNT;
        const bool is_detail = i >= VIEW_COUNT;
        if (!sources[kind])
            continue;
        const ViewWindow window =
            is_detail ? detail_window(pair) : view_whole(sources[kind], reduction);
        const size_t start = worker->encoded.count;
        Image view;
        const bool drawn =
            kind == VIEW_HEAT
                ? view_heat(a, b, &gallery->diff->rule, window, &worker->view_pixels, &view, error)
                : view_reduced(sources[kind], window, &worker->view_pixels, &view, error);
        if (!drawn || !png_encode_fast(&view, (PngText){0}, bytes_append, &worker->encoded, error))
            return false;
        views->items[views->count++] =
            (EncodedView){kind, is_detail, window, start, worker->encoded.count - start};
    }
    return true;
}

// As inert text, which the browser decodes only when the script shows that frame.
static void write_views(Gallery *gallery, const Pair *pair, const Bytes *encoded,
                        const EncodedViews *views) {
    static const char *const names[VIEW_COUNT] = {"expected", "actual", "heat"};
    for (const EncodedView *view = views->items; view < views->items + views->count; view++) {
        const Region area = view->window.area;
        fprintf(gallery->out,
                "<script type=\"text/plain\" id=\"%s%s-%td\" data-area=\"[%d, %d, %d, %d]\" "
                "data-reduction=\"%d\">",
                names[view->kind], view->is_detail ? "-detail" : "",
                pair - gallery->diff->pairs.items, area.x, area.y, area.width, area.height,
                view->window.reduction);
        write_base64(gallery->out, encoded->items + view->start, view->size);
        fputs("</script>\n", gallery->out);
    }
    gallery->bytes += encoded->count;
    gallery->shown++;
}

static bool add_frame(void *context, int index, PictureWorker *worker, Error *error) {
    Gallery *gallery = context;
    const Pair *pair = gallery->queue.items[gallery->tier_start + index];
    EncodedViews views = {0};
    const bool encoded = encode_views(gallery, pair, worker, &views, error);
    if (!ordered_section_enter(&gallery->section, index))
        return picture_loop_stop(error);
    if (encoded)
        write_views(gallery, pair, &worker->encoded, &views);
    return ordered_section_leave(
        &gallery->section,
        encoded && (gallery->bytes < gallery->tier.budget || picture_loop_stop(error)));
}

static bool write_gallery(FILE *out, const Diff *diff, Error *error) {
    Gallery gallery = {.out = out, .diff = diff};
    bool ok = fill_queue(&gallery, error);
    for (size_t i = 0; ok && i < COUNT_OF(tiers) && gallery.shown < gallery.queue.count; i++) {
        gallery.tier = tiers[i];
        gallery.tier_start = gallery.shown;
        gallery.section = (OrderedSection)ORDERED_SECTION_INIT;
        ok = picture_loop(&diff->actual, gallery.queue.count - gallery.shown, add_frame, &gallery,
                          (Ticker){0}, error);
    }
    free(gallery.queue.items);
    return ok;
}

// A further member of the report's JSON, for the heat map's key.
static void write_heat_key(FILE *out, const Rule *rule) {
    fprintf(out, ",\n  \"heat\": {\"tolerance\": %.6g, \"ignores\": %s, \"tolerated\": \"#%06x\"",
            in_levels(rule->tolerance), rule->ignored.count > 0 ? "true" : "false",
            TOLERATED_COLOR);
    for (int i = 0; i < HEAT_COLOR_COUNT; i++)
        fprintf(out, "%s\"#%06x\"", i == 0 ? ", \"colors\": [" : ", ", heat_colors[i]);
    fputs("]}", out);
}

// Copies the page up to a marker, and returns what follows the marker.
static const char *copy_until(FILE *out, const char *page, const char *marker) {
    const char *found = strstr(page, marker);
    fwrite(page, 1, found - page, out);
    return found + strlen(marker);
}

bool report_html(FILE *out, const Diff *diff, Error *error) {
    const char *page = copy_until(out, report_page, "<!-- style -->");
    fprintf(out, "<style>\n%s</style>", report_style);
    page = copy_until(out, page, "<!-- data and script -->");
    fputs("<script type=\"application/json\" id=\"report\">{", out);
    report_json_members(out, diff);
    write_heat_key(out, &diff->rule);
    fputs("\n}</script>\n", out);
    if (!write_gallery(out, diff, error))
        return false;
    fprintf(out, "<script type=\"module\">\n%s</script>%s", report_script, page);
    return true;
}
