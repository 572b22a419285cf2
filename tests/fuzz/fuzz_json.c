// Text that cJSON refuses must have a fault that can be named, and what it accepts must have none.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/json/diagnose.h"
#include "core/json/json.h"
#include "core/os/file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const JsonRules rules = {
        .max_depth = 8, .max_number = 1e9, .counted_key = "n", .max_items = 3, .ignored_key = "c"};
    char *text = calloc(size + 1, 1);
    if (!text)
        return 0;
    memcpy(text, data, size);
    Error error;
    cJSON *json = json_parse(text, size, "text", &rules, &error);
    const Tokenizer start = {.at = text + text_byte_order_mark_size(text, size),
                             .end = text + size,
                             .rules = &rules,
                             .error = &error};
    if (json ? !json_diagnose(start, "text") : error.kind != ERROR_INPUT)
        abort();
    cJSON_Delete(json);
    free(text);
    return 0;
}
