#include "core/base/names.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    int number;
} Entry;

static int compare(const void *a, const void *b) {
    return strcmp(((const Entry *)a)->name, ((const Entry *)b)->name);
}

int names_find(const Names *names, const char *name) {
    Entry *const *found = tfind(&(Entry){.name = name}, &names->tree, compare);
    return found ? (*found)->number : -1;
}

bool names_add(Names *names, const char *name, int *number, Error *error) {
    *number = names_find(names, name);
    if (*number >= 0)
        return true;
    Entry *entry = arena_new(&names->arena, 1, sizeof *entry, error);
    if (!entry)
        return false;
    *number = (int)names->list.count;
    *entry = (Entry){arena_format(&names->arena, error, "%s", name), *number};
    return entry->name && list_append(&names->list, entry->name, error) &&
           (tsearch(entry, &names->tree, compare) || fail_memory(error));
}

static void leave_to_arena(void *entry) {
    (void)entry;
}

void names_free(Names *names) {
    tdestroy(names->tree, leave_to_arena);
    free(names->list.items);
    arena_free(&names->arena);
    *names = (Names){0};
}
