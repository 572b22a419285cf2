// Any text as a list of hashes. What is accepted must mean the same when written and read again.
#include <stdlib.h>

#include "core/diff/hash_list.h"

static void check_round_trip(HashList *list) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    hash_list_write(out, list);
    fclose(out);
    Error error;
    HashList again = {0};
    Mismatches mismatches = {0};
    if (!hash_list_parse(&again, text, size, &error) ||
        !hash_list_check(list, &again, &mismatches, &error) || mismatches.count > 0)
        abort();
    hash_list_free(&again);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Error error;
    Bytes text = {0};
    HashList list = {0};
    if (bytes_append(&text, data, size, &error) && bytes_append(&text, "", 1, &error) &&
        hash_list_parse(&list, (const char *)text.items, size, &error))
        check_round_trip(&list);
    hash_list_free(&list);
    free(text.items);
    return 0;
}
