// An entry is a file named by its key, which ends with a digest of the key and the contents. A
// reader that meets a half-written or damaged one therefore sees a miss, and no lock is needed.
#include "core/compiler/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "core/os/file.h"

enum {
    MAX_CACHE_BYTES = 256 << 20,
    MAX_ENTRY_BYTES = 64 << 20,
    ENTRY_NAME_LENGTH = 32,
    BYTES_BETWEEN_TRIMS = 1 << 20, // on average
    BLOCK_BYTES = 4096,
    ABANDONED_SECONDS = 24 * 3600, // after which a workspace is taken for a killed process's
};

#define WORKSPACE_PREFIX "sonarfx-work-"

// ---- Folders and files

// Makes the folders that hold `path`, from the slash at or after `start` on.
static void make_parents(char *path, size_t start) {
    for (char *slash = strchr(path + start, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(path, 0700);
        *slash = '/';
    }
}

// Returns a descriptor, or -1. What the folder holds is run as code, so it must be the user's own.
static int open_cache(char path[PATH_MAX]) {
    const char *base = getenv("XDG_CACHE_HOME"), *rest = "";
    if (!base || *base != '/')
        base = getenv("HOME"), rest = "/.cache";
    if (!base || *base != '/' || snprintf(path, PATH_MAX, "%s%s/sonarfx/", base, rest) >= PATH_MAX)
        return -1;
    if (access(path, F_OK) != 0)
        make_parents(path, 1);
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct stat status;
    if (folder < 0 || (fstat(folder, &status) == 0 && status.st_uid == geteuid() &&
                       (!(status.st_mode & 077) || fchmod(folder, status.st_mode & 0700) == 0)))
        return folder;
    close(folder);
    return -1;
}

static int open_entry(int folder, Digest key, int flags) {
    char name[ENTRY_NAME_LENGTH + 1];
    snprintf(name, sizeof name, "%016" PRIx64 "%016" PRIx64, key.high, key.low);
    const int file = openat(folder, name, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    struct stat status;
    if (file < 0 || (fstat(file, &status) == 0 && status.st_uid == geteuid()))
        return file;
    close(file);
    return -1;
}

static bool write_all(int file, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(file, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? written : 0;
    }
    return true;
}

// ---- Workspaces

static bool make_workspace_in(const char *parent, char folder[PATH_MAX]) {
    errno = ENAMETOOLONG;
    return snprintf(folder, PATH_MAX, "%s/" WORKSPACE_PREFIX "XXXXXX", parent) < PATH_MAX &&
           mkdtemp(folder);
}

bool cache_make_workspace(char folder[PATH_MAX], Error *error) {
    char path[PATH_MAX];
    const int cache = open_cache(path);
    if (cache >= 0)
        close(cache);
    const char *temporary = getenv("TMPDIR");
    if (!temporary || *temporary != '/')
        temporary = P_tmpdir;
    return (cache >= 0 && make_workspace_in(path, folder)) ||
           make_workspace_in(temporary, folder) ||
           fail_system(error, "cannot make a folder in %s: %s", temporary, strerror(errno));
}

static int remove_visited(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void cache_remove_workspace(const char *folder) {
    enum { OPEN_FOLDERS = 8 };
    nftw(folder, remove_visited, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

bool cache_write_file(const char *folder, const char *name, const void *bytes, size_t size,
                      Error *error) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= PATH_MAX)
        return fail_system(error, "the path %s is too long", folder);
    make_parents(path, strlen(folder) + 1);
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    const bool written = file >= 0 && write_all(file, bytes, size);
    return (file >= 0 && close(file) == 0 && written) ||
           fail_system(error, "cannot write %s: %s", path, strerror(errno));
}

// ---- Staying within the bound

typedef struct {
    char name[ENTRY_NAME_LENGTH + 1];
    time_t used;
    size_t bytes;
} Entry;

static int newest_first(const void *a, const void *b) {
    const time_t first = ((const Entry *)a)->used, second = ((const Entry *)b)->used;
    return (first < second) - (first > second);
}

static bool is_entry(const char *name) {
    return strspn(name, "0123456789abcdef") == ENTRY_NAME_LENGTH && !name[ENTRY_NAME_LENGTH];
}

static void remove_if_abandoned(const char *cache, const char *name, time_t changed) {
    char path[PATH_MAX];
    if (strncmp(name, WORKSPACE_PREFIX, strlen(WORKSPACE_PREFIX)) == 0 &&
        time(NULL) - changed > ABANDONED_SECONDS &&
        snprintf(path, sizeof path, "%s%s", cache, name) < PATH_MAX)
        cache_remove_workspace(path);
}

// Removes the entries that were used longest ago. Files with other names are left alone.
static void trim(int folder, const char *path) {
    DIR *listing = opendir(path);
    if (!listing)
        return;
    LIST(Entry) entries = {0};
    Error ignored;
    for (const struct dirent *item; (item = readdir(listing));) {
        struct stat status;
        if (fstatat(folder, item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        remove_if_abandoned(path, item->d_name, status.st_mtime);
        Entry entry = {.used = status.st_mtime, .bytes = status.st_size + BLOCK_BYTES};
        memcpy(entry.name, item->d_name, strnlen(item->d_name, ENTRY_NAME_LENGTH));
        if (is_entry(item->d_name) && !list_append(&entries, entry, &ignored))
            break;
    }
    closedir(listing);
    if (entries.count > 0)
        qsort(entries.items, entries.count, sizeof(Entry), newest_first);
    for (size_t i = 0, total = 0; i < entries.count; i++)
        if ((total += entries.items[i].bytes) > MAX_CACHE_BYTES)
            unlinkat(folder, entries.items[i].name, 0);
    free(entries.items);
}

// ---- Entries

static Digest seal_of(Digest key, const void *bytes, size_t size) {
    digest_add(&key, bytes, size);
    return key;
}

static bool read_entry(int file, Digest key, Bytes *bytes) {
    Error ignored;
    if (!file_read_descriptor(file, "", MAX_ENTRY_BYTES, bytes, &ignored) ||
        bytes->count < sizeof(Digest))
        return false;
    bytes->count -= sizeof(Digest);
    const Digest seal = seal_of(key, bytes->items, bytes->count);
    const bool whole = memcmp(bytes->items + bytes->count, &seal, sizeof seal) == 0;
    bytes->items[bytes->count] = 0;
    futimens(file, NULL); // marks it as used
    return whole;
}

bool cache_get(Digest key, Bytes *bytes) {
    char path[PATH_MAX];
    const int folder = open_cache(path);
    if (folder < 0)
        return false;
    const int file = open_entry(folder, key, O_RDONLY);
    close(folder);
    if (file < 0)
        return false;
    const bool found = read_entry(file, key, bytes);
    close(file);
    return found;
}

void cache_put(Digest key, const void *bytes, size_t size) {
    char path[PATH_MAX];
    const int folder = size + sizeof(Digest) <= MAX_ENTRY_BYTES ? open_cache(path) : -1;
    if (folder < 0)
        return;
    // Keys are evenly spread, so this spares most calls a listing of the folder.
    if (key.low % BYTES_BETWEEN_TRIMS < size + BLOCK_BYTES)
        trim(folder, path);
    // Not emptied first: writers of one key write the same bytes, so readers go on finding it.
    const int file = open_entry(folder, key, O_WRONLY | O_CREAT);
    close(folder);
    if (file < 0)
        return;
    const Digest seal = seal_of(key, bytes, size);
    if (write_all(file, bytes, size) && write_all(file, &seal, sizeof seal))
        (void)!ftruncate(file, size + sizeof seal);
    close(file);
}
