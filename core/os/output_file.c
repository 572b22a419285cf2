// Files that are written under a temporary name. The writer holds a lock on each, which is how a
// later run tells a killed process's leftovers from the work of a task that is still running.
#include "core/os/output_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#include "core/os/file.h"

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
    for (const OutputFile *file = open_files; file; file = file->next)
        unlink(file->temporary);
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

static unsigned host_tag(void) {
    struct utsname host;
    uname(&host);
    return XXH32(host.nodename, strlen(host.nodename), 0);
}

// Returns 0 or an errno.
static int create_temporary(OutputFile *file) {
    unsigned long long serial;
    if (getrandom(&serial, sizeof serial, 0) < 0)
        return errno;
    const int folder_length = (int)(path_file_name(file->path) - file->path);
    if (snprintf(file->temporary, PATH_MAX, "%.*s.sonarfx-%08x-%016llx.tmp", folder_length,
                 file->path, host_tag(), serial) >= PATH_MAX)
        return ENAMETOOLONG;
    const sigset_t signals = lock_open_files();
    file->descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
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
    unlock_open_files(&signals);
}

// False if another process swept the file away just before the lock was taken. On a file system
// without locks, nothing is ever swept.
static bool claim(const OutputFile *file) {
    struct stat status;
    return flock(file->descriptor, LOCK_EX) != 0 || fstat(file->descriptor, &status) != 0 ||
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

// Renaming replaces a link and not its target, which must never happen to /dev/stdout.
static bool check_replaceable(const char *path, Error *error) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT || fail_to("write", path, errno, error);
    if (S_ISLNK(status.st_mode) && strncmp(path, "/dev/", 5) != 0 && stat(path, &status) != 0)
        return true;
    return file_check_regular(path, &status, error);
}

bool output_file_open(OutputFile *file, const char *path, Error *error) {
    if (!*path)
        return fail_input(error, "the name of an output file is empty");
    if (snprintf(file->path, PATH_MAX, "%s", path) >= PATH_MAX)
        return fail_to("write", "a file", ENAMETOOLONG, error);
    if (!check_replaceable(path, error))
        return false;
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
        if (claim(file))
            return true;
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
    if (size > sizeof file->buffer - file->waiting) {
        const struct iovec waiting = {file->buffer, file->waiting};
        file->waiting = 0;
        return write_both(file->descriptor, file->path, waiting,
                          (struct iovec){(void *)bytes, size}, error);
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
    forget(file);
    return kept;
}

bool output_file_close(OutputFile *file, bool keep, Error *error) {
    return close_as(file, file->path, keep, error);
}

// A staged file holds no descriptor and so no lock. Without a host's tag, only age gets it swept.
bool output_file_stage(OutputFile *file, bool keep, Error *error) {
    const size_t size = strlen(file->temporary) + 1, path_size = strlen(file->path) + 1;
    StagedFile *staged = keep ? memory_new(1, sizeof *staged + size + path_size, error) : NULL;
    if (!staged)
        return output_file_close(file, false, error);
    staged->path = memcpy(staged->temporary + size, file->path, path_size);
    memcpy(staged->temporary, file->temporary, size);
    memset(strchr(path_file_name(staged->temporary), '-') + 1, '_', 8);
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

// Some network file systems keep locks on each host apart, so another host's file must be old too.
static void remove_if_abandoned(int folder, const char *name) {
    enum { OLD_SECONDS = 600 };
    char own_prefix[32];
    const int length = snprintf(own_prefix, sizeof own_prefix, ".sonarfx-%08x-", host_tag());
    const int descriptor = openat(folder, name, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return;
    struct stat status;
    if (fstat(descriptor, &status) == 0 &&
        (strncmp(name, own_prefix, length) == 0 || time(NULL) - status.st_mtime > OLD_SECONDS) &&
        flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        unlinkat(folder, name, 0);
    close(descriptor);
}

static void sweep_beside(const char *path) {
    char name[PATH_MAX];
    DIR *folder = opendir(path_folder(path, name));
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (fnmatch(".sonarfx-*-????????????????.tmp", entry->d_name, 0) == 0)
            remove_if_abandoned(dirfd(folder), entry->d_name);
    closedir(folder);
}

bool output_file_prepare(const char *path, Error *error) {
    OutputFile file;
    if (!output_file_open(&file, path, error))
        return false;
    output_file_close(&file, false, error);
    sweep_beside(path);
    return true;
}

bool output_file_remove(const char *path, Error *error) {
    return unlink(path) == 0 || errno == ENOENT || fail_to("remove", path, errno, error);
}
