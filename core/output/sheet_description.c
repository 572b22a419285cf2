#include "core/output/sheet_description.h"

#include <cJSON.h>

#include "core/base/limits.h"
#include "core/os/file.h"
#include "core/output/inspect.h"

bool sheet_description_path(const char *sheet, char path[PATH_MAX], Error *error) {
    const size_t stem = strlen(sheet) - (path_has_extension(sheet, ".png") ? strlen(".png") : 0);
    return snprintf(path, PATH_MAX, "%.*s.sheet.json", (int)stem, sheet) < PATH_MAX ||
           fail_input(error, "the name of the sheet is too long");
}

static int integer_or(const cJSON *object, const char *key, int absent) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNumber(item) ? item->valueint : absent;
}

bool inspect_sheet_description(const Inspection *sheet, Contents *contents, Error *error) {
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
