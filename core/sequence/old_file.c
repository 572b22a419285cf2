// Opening and judging the files that an output would replace.
#include "core/sequence/old_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "core/os/file.h"

enum { HEADER_BYTES = 512 };

// Above what the largest picture takes, stored without compression.
static const size_t largest_png = (size_t)3 << 30;

bool input_files_find(const Scene *scene, InputFiles *inputs, Error *error) {
    *inputs = (InputFiles){0};
    for (int i = 0; i < scene->input_count; i++) {
        struct stat status;
        if (stat(scene->inputs[i], &status) == 0 && !list_append(inputs, status, error))
            return false;
    }
    return true;
}

static bool check_identity(const char *path, const struct stat *status, const InputFiles *inputs,
                           Error *error) {
    for (size_t i = 0; i < inputs->count; i++)
        if (status->st_dev == inputs->items[i].st_dev && status->st_ino == inputs->items[i].st_ino)
            return fail_input(error, "%s is one of the scene's inputs; choose another output",
                              path);
    return file_check_regular(path, status, error);
}

bool old_file_open(const char *path, const InputFiles *inputs, int *descriptor, bool *exists,
                   Error *error) {
    struct stat status;
    const bool found = stat(path, &status) == 0;
    *descriptor = -1;
    if (exists)
        *exists = found;
    if (!found)
        return errno == ENOENT || errno == ENOTDIR || file_fail_to_read(path, error);
    if (!check_identity(path, &status, inputs, error))
        return false;
    if (status.st_size == 0)
        return true;
    // A concurrent --clean may have removed it since.
    *descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    return *descriptor >= 0 || errno == ENOENT || file_fail_to_read(path, error);
}

bool old_file_has_mark(int descriptor, const char *mark) {
    const off_t tail = lseek(descriptor, 0, SEEK_END) - HEADER_BYTES;
    const off_t places[] = {0, tail > 0 ? tail : 0};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char bytes[HEADER_BYTES];
        const ssize_t size = pread(descriptor, bytes, sizeof bytes, places[i]);
        if (size > 0 && memmem(bytes, size, mark, strlen(mark)))
            return true;
    }
    return false;
}

bool old_file_refuse(const char *path, const char *kind, Error *error) {
    return fail_input(error, "%s is %s that sonarfx did not write; --force replaces it", path,
                      kind);
}

static bool scan_file(int descriptor, const char *path, bool thorough, Bytes *scratch,
                      StampScan *scan, Error *error) {
    uint8_t header[HEADER_BYTES];
    const ssize_t size = pread(descriptor, header, sizeof header, 0);
    if (size < 0)
        return file_fail_to_read(path, error);
    *scan = stamp_scan(header, size);
    if (!scan->is_png)
        return true;
    if (!thorough && *scan->stamp.text) {
        scan->is_image = true;
        return true;
    }
    if (!file_read_descriptor(descriptor, path, largest_png, scratch, error))
        return false;
    *scan = stamp_scan(scratch->items, scratch->count);
    return true;
}

bool old_image_read(const char *path, const InputFiles *inputs, bool thorough, Bytes *scratch,
                    OldImage *image, Error *error) {
    int descriptor;
    *image = (OldImage){0};
    if (!old_file_open(path, inputs, &descriptor, &image->exists, error))
        return false;
    if (descriptor < 0)
        return true;
    const bool ok = scan_file(descriptor, path, thorough, scratch, &image->scan, error);
    close(descriptor);
    return ok;
}
