// Any text as a name pattern, with any file name after a NUL. A pattern must know its own names.
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/file.h"
#include "core/output/name_pattern.h"

static void check_names(const NamePattern *pattern, const char *other_name) {
    static const int frames[] = {0, 7, 12345, INT_MAX};
    char path[PATH_MAX];
    int found;
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        const char *name = path_file_name(name_pattern_path(pattern, frames[i], path));
        const bool matched = name_pattern_match(pattern, name, &found) && found == frames[i];
        if (matched != (pattern->digits > 0))
            abort();
    }
    if (name_pattern_match(pattern, other_name, &found) && found < 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Error error;
    NamePattern pattern;
    char *text = memory_new(size + 2, 1, &error);
    if (!text)
        return 0;
    memcpy(text, data, size);
    const char *second = text + strlen(text) + 1;
    if (name_pattern_parse(&pattern, text, &error))
        check_names(&pattern, second);
    if (name_pattern_in_folder(&pattern, text, second, size % 2, &error))
        check_names(&pattern, second);
    free(text);
    return 0;
}
