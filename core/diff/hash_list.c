// Makes, reads, writes and compares lists of hashes.
#include "core/diff/hash_list.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/diff/escape.h"
#include "core/diff/picture_loop.h"
#include "core/os/file.h"

static const char blanks[] = " \t";

typedef struct {
    const PictureSet *set;
    HashEntry *entries;
} Hashing;

static bool hash_picture(void *context, int index, PictureWorker *worker, Error *error) {
    const Hashing *hashing = context;
    const Image *image =
        picture_load(worker, &worker->actual, &hashing->set->pictures.items[index], error);
    return image && pixel_hash(image, &hashing->entries[index].hash, error);
}

static const char *label_for(const Picture *picture, bool numbered, Arena *arena, Error *error) {
    if (numbered)
        return arena_format(arena, error, "%d", picture->frame == NO_FRAME ? 0 : picture->frame);
    const char *label = escape_copy(arena, picture->name, ESCAPE_LINE, error);
    return label && *label == ' ' ? arena_format(arena, error, "\\x20%s", label + 1) : label;
}

bool hash_list_make(HashList *list, const PictureSet *set, bool numbered, Ticker ticker,
                    Error *error) {
    for (size_t i = 0; i < set->pictures.count; i++) {
        const HashEntry entry = {
            .label = label_for(&set->pictures.items[i], numbered, &list->arena, error)};
        if (!entry.label || !list_append(&list->entries, entry, error))
            return false;
    }
    Hashing hashing = {set, list->entries.items};
    return picture_loop(set, set->pictures.count, hash_picture, &hashing, ticker, error);
}

// Numbers rise by value, as they have no leading zeros.
static int label_order(const void *a, const void *b) {
    return strverscmp(((const HashEntry *)a)->label, ((const HashEntry *)b)->label);
}

static void sort_entries(HashList *list) {
    if (list->entries.count > 1)
        qsort(list->entries.items, list->entries.count, sizeof(HashEntry), label_order);
}

// The line runs up to `end`, and has no blanks at either end.
static bool parse_entry(HashList *list, const char *line, const char *end, Error *error) {
    const int name_length = (int)strcspn(line, ": \t\r\n");
    if (line[name_length] != ':')
        return fail_input(error, "expected \"" HASH_ALGORITHM ":\", a hash and a frame");
    if (strncasecmp(line, HASH_ALGORITHM ":", name_length + 1) != 0)
        return fail_input(error, "the algorithm is not " HASH_ALGORITHM ", the only one known");
    const char *digits = line + name_length + 1, *after = digits;
    after += strspn(digits, "0123456789abcdefABCDEF");
    if (after - digits != HASH_DIGITS || (after < end && !strchr(blanks, *after)))
        return fail_input(error, "a hash has %d hexadecimal digits, and then a blank", HASH_DIGITS);
    if (after == end)
        return fail_input(error, "the hash has no frame after it");

    const char *label = after + strspn(after, blanks);
    if (label + strspn(label, "0123456789") == end)
        while (*label == '0' && label + 1 < end)
            label++;
    HashEntry entry = {.label =
                           arena_format(&list->arena, error, "%.*s", (int)(end - label), label)};
    for (int i = 0; i < HASH_DIGITS; i++)
        entry.hash.digits[i] = (char)tolower((unsigned char)digits[i]);
    return entry.label && list_append(&list->entries, entry, error);
}

static bool parse_lines(HashList *list, const char *text, Error *error) {
    for (size_t number = 1; *text; number++) {
        const char *line = text + strspn(text, blanks), *end = line + strcspn(line, "\r\n");
        text = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
        while (end > line && strchr(blanks, end[-1]))
            end--;
        if (end > line && *line != '#' && !parse_entry(list, line, end, error))
            return fail_within(error, "line %zu", number);
    }
    return true;
}

bool hash_list_parse(HashList *list, const char *text, size_t size, Error *error) {
    if (memchr(text, '\0', size))
        return fail_input(error, "holds NUL bytes, as UTF-16 does; save it as UTF-8 text");
    if (!parse_lines(list, text + text_byte_order_mark_size(text, size), error))
        return false;
    sort_entries(list);
    const HashEntry *entries = list->entries.items;
    for (size_t i = 1; i < list->entries.count; i++)
        if (label_order(&entries[i - 1], &entries[i]) == 0)
            return fail_input(error, "lists %s twice", entries[i].label);
    return list->entries.count > 0 || fail_input(error, "lists no hashes");
}

void hash_list_write(FILE *out, const HashList *list) {
    for (size_t i = 0; i < list->entries.count; i++)
        fprintf(out, HASH_ALGORITHM ":%s  %s\n", list->entries.items[i].hash.digits,
                list->entries.items[i].label);
}

void hash_list_free(HashList *list) {
    free(list->entries.items);
    arena_free(&list->arena);
}

bool hash_list_check(HashList *stored, HashList *found, Mismatches *mismatches, Error *error) {
    sort_entries(stored);
    sort_entries(found);
    const HashEntry *listed = stored->entries.items, *made = found->entries.items;
    for (size_t s = 0, f = 0; s < stored->entries.count || f < found->entries.count;) {
        const int order = s == stored->entries.count  ? 1
                          : f == found->entries.count ? -1
                                                      : label_order(&listed[s], &made[f]);
        if (order != 0 || strcmp(listed[s].hash.digits, made[f].hash.digits) != 0) {
            const Mismatch mismatch = {order < 0   ? MISMATCH_MISSING
                                       : order > 0 ? MISMATCH_EXTRA
                                                   : MISMATCH_DIFFERENT,
                                       order < 0 ? listed[s].label : made[f].label};
            if (!list_append(mismatches, mismatch, error))
                return false;
        }
        s += order <= 0;
        f += order >= 0;
    }
    return true;
}
