#include "core/output/sheet_description.h"

#include "core/os/file.h"

bool sheet_description_path(const char *sheet, char path[PATH_MAX], Error *error) {
    const size_t stem = strlen(sheet) - (path_has_extension(sheet, ".png") ? strlen(".png") : 0);
    return snprintf(path, PATH_MAX, "%.*s.sheet.json", (int)stem, sheet) < PATH_MAX ||
           fail_input(error, "the name of the sheet is too long");
}
