// Reading whole files, and taking paths apart.
#pragma once

#include <linux/limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "core/base/memory.h"

// Replaces the contents of `bytes`, whose memory is reused, and leaves a NUL after them. A folder,
// a pipe or a device is refused without blocking, and a file over `limit` bytes without reading it.
// The message names the path.
bool file_read(const char *path, size_t limit, Bytes *bytes, Error *error);

// The same for a stream that is already open, such as standard input.
bool file_read_descriptor(int descriptor, const char *name, size_t limit, Bytes *bytes,
                          Error *error);

// Turns errno into an error that names the path, and returns false.
bool file_fail_to_read(const char *path, Error *error);

// Fails for a folder, a pipe or a device.
bool file_check_regular(const char *path, const struct stat *status, Error *error);

// Only opens the file, with file_read's checks.
FILE *file_open_stream(const char *path, size_t limit, Error *error);

// How many of the `size` bytes of `text` are the byte order mark that some editors put before
// UTF-8: 3 or 0.
size_t text_byte_order_mark_size(const void *text, size_t size);

// Fails for the few lines of text that Git LFS leaves in the place of a file that it has not
// fetched. The message does not name the file.
bool check_not_lfs_pointer(const void *contents, size_t size, Error *error);

// The part after the last slash.
const char *path_file_name(const char *path);

// Gives the folder that holds `path`, as "out/." or ".", in `folder`.
char *path_folder(const char *path, char folder[PATH_MAX]);

// The name at the end of a chain of symbolic links, whether or not a file has it; `path` itself if
// that is no link. The links of /proc, which stand for open streams, are not followed. False, with
// errno set, for a loop or a name that is too long.
bool path_follow_links(const char *path, char target[PATH_MAX]);

// Whether the path ends in `extension`, such as ".png", in any letter case.
bool path_has_extension(const char *path, const char *extension);

// `relative` as seen from the folder that holds `file`. An absolute path stays as it is.
char *path_beside(Arena *arena, const char *file, const char *relative, Error *error);
