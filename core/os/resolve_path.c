#include "core/os/resolve_path.h"

#include <dirent.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "core/os/file.h"

// Respells the last part of `path` as its folder has it. Of several spellings the first in byte
// order is taken, as the order of a folder's entries differs between file systems.
static bool respell_last_part(char *path) {
    if (access(path, F_OK) == 0)
        return true;
    char *part = path + (path_file_name(path) - path), folder[PATH_MAX];
    DIR *entries = opendir(path_folder(path, folder));
    if (!entries)
        return false;
    bool found = false;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (strcasecmp(entry->d_name, part) == 0 && (!found || strcmp(entry->d_name, part) < 0)) {
            memcpy(part, entry->d_name, strlen(part) + 1);
            found = true;
        }
    closedir(entries);
    return found;
}

// `name` is the tail of `path` that may be misspelt.
static bool respell(char *path, char *name) {
    for (char *slash = name; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        const bool found = respell_last_part(path);
        *slash = '/';
        if (!found)
            return false;
    }
    return respell_last_part(path);
}

bool resolve_path(Arena *arena, const char *owner, const char *name, const char **found,
                  Error *error) {
    *found = NULL;
    char *slashed = arena_format(arena, error, "%s", name);
    if (!slashed)
        return false;
    for (char *c = slashed; (c = strchr(c, '\\'));)
        *c = '/';
    const char *const tries[] = {slashed, path_file_name(slashed)};
    for (size_t i = 0; i < COUNT_OF(tries) && !*found && *tries[1]; i++) {
        char *path = path_beside(arena, owner, tries[i], error);
        if (!path)
            return false;
        if (respell(path, path + strlen(path) - strlen(tries[i])))
            *found = path;
    }
    return true;
}
