// Temporary files, and the list of them that a signal handler can remove.
#include "core/os/output_file.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "core/os/file.h"
#include "core/os/temporary.h"

// The page cache takes large, aligned writes in far fewer steps.
enum { EXTENT = 256 << 10 };

typedef struct StagedFile {
    struct StagedFile *next;
    const char *path; // follows `temporary`
    char temporary[];
} StagedFile;

static OutputFile *open_files;
static StagedFile *staged_files;
static pthread_mutex_t open_files_mutex = PTHREAD_MUTEX_INITIALIZER;

// Signals are held back meanwhile, so a handler never waits for the thread that it interrupted.
static sigset_t lock_open_files(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_mutex_lock(&open_files_mutex);
    return before;
}

static void unlock_open_files(const sigset_t *signals) {
    pthread_mutex_unlock(&open_files_mutex);
    pthread_sigmask(SIG_SETMASK, signals, NULL);
}

void output_files_abandon(void) {
    lock_open_files();
    for (const OutputFile *file = open_files; file; file = file->next) {
        unlink(file->temporary);
        if (file->name_lock >= 0)
            unlink(file->name_lock_path);
    }
    for (const StagedFile *file = staged_files; file; file = file->next)
        unlink(file->temporary);
}

static bool fail_to(const char *verb, const char *path, int cause, Error *error) {
    const bool lasting = cause == EACCES || cause == EPERM || cause == EROFS || cause == ENOTDIR ||
                         cause == EISDIR || cause == ENAMETOOLONG || cause == ELOOP;
    error_set(error, lasting ? ERROR_INPUT : ERROR_SYSTEM, "cannot %s %s: %s", verb, path,
              strerror(cause));
    return false;
}

// Returns 0 or an errno.
static int create_temporary(OutputFile *file) {
    if (!temporary_name(file->path, TEMPORARY_OPEN, file->temporary))
        return errno;
    const sigset_t signals = lock_open_files();
    file->descriptor = open(file->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    const int cause = file->descriptor < 0 ? errno : 0;
    if (!cause) {
        file->next = open_files;
        open_files = file;
    }
    unlock_open_files(&signals);
    return cause;
}

static void forget(OutputFile *file) {
    close(file->descriptor);
    const sigset_t signals = lock_open_files();
    OutputFile **link = &open_files;
    while (*link != file)
        link = &(*link)->next;
    *link = file->next;
    if (file->name_lock >= 0) {
        unlink(file->name_lock_path);
        close(file->name_lock);
    }
    unlock_open_files(&signals);
}

// False if another process removed the file just before the lock was taken. On a file system
// without locks, none does.
static bool claim(int descriptor) {
    struct stat status;
    return flock(descriptor, LOCK_EX) != 0 || fstat(descriptor, &status) != 0 ||
           status.st_nlink > 0;
}

static bool make_folders(char *path, Error *error) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        const bool ok = mkdir(path, 0777) == 0 || errno == EEXIST ||
                        fail_to("make the folder", path, errno, error);
        *slash = '/';
        if (!ok)
            return false;
    }
    return true;
}

// The name of a stream, such as /dev/stdout, is still a link after path_follow_links.
static bool check_replaceable(const char *path, const char *target, Error *error) {
    struct stat status;
    if (lstat(target, &status) != 0)
        return errno == ENOENT || fail_to("write", path, errno, error);
    return file_check_regular(path, &status, error);
}

bool output_file_open(OutputFile *file, const char *path, Error *error) {
    if (!*path)
        return fail_input(error, "the name of an output file is empty");
    if (!path_follow_links(path, file->path))
        return fail_to("write", strlen(path) < PATH_MAX ? path : "a file", errno, error);
    if (!check_replaceable(path, file->path, error))
        return false;
    file->name_lock = -1;
    file->waiting = 0;
    for (;; forget(file)) {
        int cause = create_temporary(file);
        if (cause == ENOENT) {
            if (!make_folders(file->path, error))
                return false;
            cause = create_temporary(file);
        }
        if (cause)
            return fail_to("write", path, cause, error);
        if (claim(file->descriptor))
            break;
    }
    file->buffer = memory_aligned(EXTENT, 1, error);
    return file->buffer || output_file_close(file, false, error);
}

// The lock file is removed before it is unlocked, so a process that waited for it must start again.
void output_file_lock_name(OutputFile *file) {
    assert(file->name_lock < 0);
    if (!temporary_name(file->path, TEMPORARY_LOCK, file->name_lock_path))
        return;
    for (;;) {
        const int lock =
            open(file->name_lock_path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (lock < 0 || claim(lock)) {
            file->name_lock = lock;
            return;
        }
        close(lock);
    }
}

static bool write_both(int descriptor, const char *name, struct iovec first, struct iovec second,
                       Error *error) {
    struct iovec parts[] = {first, second};
    while (parts[0].iov_len + parts[1].iov_len > 0) {
        const ssize_t written = writev(descriptor, parts, 2);
        if (written < 0 && errno != EINTR)
            return fail_to("write", name, errno, error);
        for (size_t i = 0, left = written > 0 ? written : 0; i < COUNT_OF(parts); i++) {
            const size_t taken = left < parts[i].iov_len ? left : parts[i].iov_len;
            parts[i] = (struct iovec){(char *)parts[i].iov_base + taken, parts[i].iov_len - taken};
            left -= taken;
        }
    }
    return true;
}

bool output_stream_write(int descriptor, const char *name, const void *bytes, size_t size,
                         Error *error) {
    return write_both(descriptor, name, (struct iovec){(void *)bytes, 0},
                      (struct iovec){(void *)bytes, size}, error);
}

bool output_file_write(void *context, const void *bytes, size_t size, Error *error) {
    OutputFile *file = context;
    if (size >= EXTENT - file->waiting) {
        const struct iovec waiting = {file->buffer, file->waiting};
        const struct iovec taken = {(void *)bytes, size - (file->waiting + size) % EXTENT};
        file->waiting = 0;
        if (!write_both(file->descriptor, file->path, waiting, taken, error))
            return false;
        bytes = (const uint8_t *)bytes + taken.iov_len;
        size -= taken.iov_len;
    }
    if (size > 0)
        memcpy(file->buffer + file->waiting, bytes, size);
    file->waiting += size;
    return true;
}

// A network file system reports a full disk on close. Closing a copy of the descriptor gets that
// answer, and keeps the lock until the file has its name.
static bool give_name(const OutputFile *file, const char *name, Error *error) {
    const int copy = fcntl(file->descriptor, F_DUPFD_CLOEXEC, 0);
    return (copy >= 0 && close(copy) == 0 && rename(file->temporary, name) == 0) ||
           fail_to("write", file->path, errno, error);
}

static bool close_as(OutputFile *file, const char *name, bool keep, Error *error) {
    const bool kept =
        keep &&
        output_stream_write(file->descriptor, file->path, file->buffer, file->waiting, error) &&
        give_name(file, name, error);
    if (!kept)
        unlink(file->temporary);
    free(file->buffer);
    forget(file);
    return kept;
}

bool output_file_close(OutputFile *file, bool keep, Error *error) {
    return close_as(file, file->path, keep, error);
}

bool output_file_stage(OutputFile *file, bool keep, Error *error) {
    char name[PATH_MAX];
    if (!keep || !(temporary_name(file->path, TEMPORARY_STAGED, name) ||
                   fail_to("write", file->path, errno, error)))
        return output_file_close(file, false, error);
    const size_t size = strlen(name) + 1, path_size = strlen(file->path) + 1;
    StagedFile *staged = memory_new(1, sizeof *staged + size + path_size, error);
    if (!staged)
        return output_file_close(file, false, error);
    staged->path = memcpy(staged->temporary + size, file->path, path_size);
    memcpy(staged->temporary, name, size);
    const sigset_t signals = lock_open_files();
    staged->next = staged_files;
    staged_files = staged;
    unlock_open_files(&signals);
    return close_as(file, staged->temporary, true, error);
}

bool output_files_commit(bool keep, Error *error) {
    const sigset_t signals = lock_open_files();
    while (staged_files) {
        StagedFile *file = staged_files;
        keep = keep && (rename(file->temporary, file->path) == 0 ||
                        fail_to("write", file->path, errno, error));
        if (!keep)
            unlink(file->temporary);
        staged_files = file->next;
        free(file);
    }
    unlock_open_files(&signals);
    return keep;
}

bool output_file_prepare(const char *path, Error *error) {
    OutputFile file;
    if (!output_file_open(&file, path, error))
        return false;
    output_file_close(&file, false, error);
    temporary_sweep(file.path);
    return true;
}

bool output_file_remove(const char *path, Error *error) {
    return unlink(path) == 0 || errno == ENOENT || fail_to("remove", path, errno, error);
}
