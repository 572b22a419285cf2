// Whether a PNG is ours, and still has the pixels that were written. It is decoded only if its
// compressed data has changed.
#include <cJSON.h>
#include <stdio.h>

#include "core/base/limits.h"
#include "core/os/file.h"
#include "core/output/inspect.h"
#include "core/output/png_scan.h"
#include "core/output/sheet_description.h"

// Above what the largest picture takes, stored without compression.
static const size_t max_png_bytes = (size_t)3 << 30;

static bool compare_pixels(InspectMemory *memory, uint64_t written, ExistingFile *found,
                           Error *error) {
    // An editor may have made it larger than we decode, so a failure does not prove it worthless.
    found->state = FILE_ALTERED;
    if (!png_decode(&memory->decoder, memory->bytes.items, memory->bytes.count, error))
        return error->kind == ERROR_INPUT;
    uint64_t checksum;
    const int depth = found->contents.depth == 16 ? 16 : 8;
    if (!png_checksum_of_image(&memory->decoder.image, depth, &checksum, error))
        return false;
    if (checksum == written)
        found->state = FILE_INTACT;
    return true;
}

static int integer_or(const cJSON *object, const char *key, int absent) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNumber(item) ? item->valueint : absent;
}

// A version 1 sheet's stamp lists no frames, but the description beside it does.
static bool read_sheet_description(const Inspection *sheet, Contents *contents, Error *error) {
    char path[PATH_MAX];
    Bytes *text = &sheet->memory->bytes;
    if (!sheet_description_path(sheet->path, path, error) ||
        !file_read(path, LIMIT_JSON_BYTES, text, error))
        return error->kind == ERROR_INPUT;
    cJSON *json = cJSON_Parse((const char *)text->items);
    contents->cell_width = integer_or(json, "cell_width", 0);
    contents->cell_height = integer_or(json, "cell_height", 0);
    contents->pictures = integer_or(json, "count", 0);
    FrameList *frames = &sheet->memory->frames;
    const cJSON *pictures = cJSON_GetObjectItemCaseSensitive(json, "frames"), *picture;
    bool ok = true;
    cJSON_ArrayForEach (picture, pictures) {
        const int frame = integer_or(picture, "frame", FRAME_AT_TIME);
        ok = ok && (frame < 0 || list_append(frames, frame, error));
    }
    contents->frames = *frames;
    cJSON_Delete(json);
    return ok;
}

static bool inspect_stamped(const Inspection *file, const PngScan *scan, ExistingFile *found,
                            Error *error) {
    Contents *contents = &found->contents;
    snprintf(found->stamp.text, sizeof found->stamp.text, "%s", scan->stamp);
    if (!stamp_read(scan->stamp, contents, &file->memory->frames, error))
        return false;
    found->state = scan->animated ? FILE_ALTERED : FILE_INTACT;
    PngChecksums written;
    if (!png_checksums_parse(scan->stamp, &written)) // version 1 has none
        return contents->kind != OUTPUT_SHEET || read_sheet_description(file, contents, error);
    return scan->animated || (scan->plain && scan->data_checksum == written.data) ||
           compare_pixels(file->memory, written.pixels, found, error);
}

bool inspect_png(const Inspection *file, ExistingFile *found, Error *error) {
    InspectMemory *memory = file->memory;
    PngScan scan;
    if (!file_read_descriptor(file->descriptor, file->path, max_png_bytes, &memory->bytes, error) ||
        !png_scan(memory->bytes.items, memory->bytes.count, &memory->text, &scan, error))
        return false;
    if (!scan.whole)
        return true;
    found->contents = contents_of_image(OUTPUT_STILL, scan.format, FRAME_AT_TIME);
    if (*scan.stamp)
        return inspect_stamped(file, &scan, found, error);
    // A heat map has no stamp. Any program that saves it again lays its chunks out differently.
    found->state = FILE_FOREIGN;
    if (file->kind == OUTPUT_HEAT_MAP && scan.banded)
        *found = (ExistingFile){.state = FILE_INTACT, .contents.kind = OUTPUT_HEAT_MAP};
    return true;
}
