#include "core/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

bool file_fail_to_read(const char *path, Error *error) {
    const bool passing = errno == EIO || errno == ENOMEM || errno == EMFILE || errno == ENFILE;
    error_set(error, passing ? ERROR_SYSTEM : ERROR_INPUT, "%s: %s", path, strerror(errno));
    return false;
}

bool file_check_regular(const char *path, const struct stat *status, Error *error) {
    return S_ISREG(status->st_mode) ||
           fail_input(error, "%s: is %s, not a file", path,
                      S_ISDIR(status->st_mode) ? "a folder" : "a pipe or a device");
}

static bool fail_too_large(const char *path, size_t limit, Error *error) {
    return fail_input(error, "%s: larger than the limit of %zu MiB", path, limit >> 20);
}

bool file_read_descriptor(int descriptor, const char *name, size_t limit, Bytes *bytes,
                          Error *error) {
    for (bytes->count = 0; bytes->count <= limit;) {
        // One byte is for the NUL, and one lets read() report the end.
        if (!list_reserve(bytes, bytes->count + 2, error))
            return false;
        const ssize_t got =
            read(descriptor, bytes->items + bytes->count, bytes->capacity - bytes->count - 1);
        if (got < 0 && errno != EINTR)
            return file_fail_to_read(name, error);
        if (got == 0) {
            bytes->items[bytes->count] = 0;
            return true;
        }
        bytes->count += got > 0 ? got : 0;
    }
    return fail_too_large(name, limit, error);
}

static bool check_regular(int descriptor, const char *path, size_t limit, size_t *size,
                          Error *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return file_fail_to_read(path, error);
    if (!file_check_regular(path, &status, error))
        return false;
    *size = status.st_size;
    return *size <= limit || fail_too_large(path, limit, error);
}

static bool open_regular(const char *path, size_t limit, int *descriptor, size_t *size,
                         Error *error) {
    *descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (*descriptor < 0)
        return file_fail_to_read(path, error);
    if (check_regular(*descriptor, path, limit, size, error))
        return true;
    close(*descriptor);
    return false;
}

bool file_read(const char *path, size_t limit, Bytes *bytes, Error *error) {
    int descriptor;
    size_t size;
    if (!open_regular(path, limit, &descriptor, &size, error))
        return false;
    const bool ok = list_reserve(bytes, size + 2, error) &&
                    file_read_descriptor(descriptor, path, limit, bytes, error);
    close(descriptor);
    return ok;
}

FILE *file_open_stream(const char *path, size_t limit, Error *error) {
    int descriptor;
    size_t size;
    if (!open_regular(path, limit, &descriptor, &size, error))
        return NULL;
    FILE *stream = fdopen(descriptor, "r");
    if (!stream) {
        file_fail_to_read(path, error);
        close(descriptor);
    }
    return stream;
}

size_t text_byte_order_mark_size(const void *text, size_t size) {
    return size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

bool check_not_lfs_pointer(const void *contents, size_t size, Error *error) {
    static const char start[] = "version https://git-lfs.";
    return size < strlen(start) || memcmp(contents, start, strlen(start)) != 0 ||
           fail_input(error, "is a Git LFS pointer, not the file itself: run `git lfs pull`");
}

const char *path_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_folder(const char *path, char folder[PATH_MAX]) {
    snprintf(folder, PATH_MAX, "%.*s.", (int)(path_file_name(path) - path), path);
    return folder;
}

static bool is_in_proc(const struct stat *link) {
    struct stat proc;
    return lstat("/proc/self", &proc) == 0 && proc.st_dev == link->st_dev;
}

bool path_follow_links(const char *path, char target[PATH_MAX]) {
    int length = snprintf(target, PATH_MAX, "%s", path);
    for (struct stat status; length < PATH_MAX;) {
        if (lstat(target, &status) != 0 || !S_ISLNK(status.st_mode) || is_in_proc(&status))
            return true;
        // The kernel decides what is a loop, and which links this user may follow.
        if (stat(target, &status) != 0 && errno != ENOENT)
            return false;
        char link[PATH_MAX] = "";
        if (readlink(target, link, sizeof link - 1) < 0)
            return false;
        const int folder = *link == '/' ? 0 : (int)(path_file_name(target) - target);
        length = folder + snprintf(target + folder, PATH_MAX - folder, "%s", link);
    }
    errno = ENAMETOOLONG;
    return false;
}

bool path_has_extension(const char *path, const char *extension) {
    const size_t length = strlen(path), tail = strlen(extension);
    return length >= tail && strcasecmp(path + length - tail, extension) == 0;
}

char *path_beside(Arena *arena, const char *file, const char *relative, Error *error) {
    const int folder_length = relative[0] == '/' ? 0 : (int)(path_file_name(file) - file);
    return arena_format(arena, error, "%.*s%s", folder_length, file, relative);
}
