// Any text as a --frames list. What it selects must come back the same from its own text.
#include <stdlib.h>
#include <string.h>

#include "core/output/frame_list.h"

enum { FIRST = 3, COUNT = 200 };

static void check_round_trip(const FrameList *list) {
    Error error;
    FrameList again = {0};
    char *text = frame_list_text(list, &error);
    if (!text || !frame_list_fill(&again, FIRST, COUNT, &error) ||
        !frame_list_keep(&again, text, &error) || again.count != list->count ||
        memcmp(again.items, list->items, list->count * sizeof *list->items) != 0)
        abort();
    free(text);
    free(again.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Error error;
    FrameList list = {0};
    char *text = strndup((const char *)data, size);
    if (text && frame_list_fill(&list, FIRST, COUNT, &error) &&
        frame_list_keep(&list, text, &error))
        check_round_trip(&list);
    free(list.items);
    free(text);
    return 0;
}
