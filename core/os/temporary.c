#include "core/os/temporary.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#include "core/os/file.h"

#define PREFIX ".sonarfx-"

// Linux gives no process id above 2^22, so it fits above the random bits of a serial.
enum { RANDOM_BITS = 40 };

// Another host's locks and processes may be invisible from here, so its files must be this old.
enum { FOREIGN_AGE_SECONDS = 600 };

static uint32_t host_tag(void) {
    struct utsname host;
    uname(&host);
    return XXH32(host.nodename, strlen(host.nodename), 0);
}

// A process id means something only on one host, and in one container's namespace.
static uint32_t process_namespace_tag(void) {
    struct stat status;
    const ino_t inode = stat("/proc/self/ns/pid", &status) == 0 ? status.st_ino : 0;
    return XXH32(&inode, sizeof inode, host_tag());
}

bool temporary_name(const char *path, TemporaryKind kind, char name[PATH_MAX]) {
    const char *file_name = path_file_name(path);
    uint32_t tag = 0;
    uint64_t serial;
    if (kind == TEMPORARY_LOCK) {
        serial = XXH3_64bits(file_name, strlen(file_name));
    } else {
        if (getrandom(&serial, sizeof serial, 0) < 0)
            return false;
        tag = kind == TEMPORARY_OPEN ? host_tag() : process_namespace_tag();
    }
    if (kind == TEMPORARY_STAGED)
        serial = (uint64_t)getpid() << RANDOM_BITS | serial >> (64 - RANDOM_BITS);
    if (snprintf(name, PATH_MAX, "%.*s" PREFIX "%08" PRIx32 "-%016" PRIx64 ".tmp",
                 (int)(file_name - path), path, tag, serial) < PATH_MAX)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

// A file that passes must also be unlocked.
static bool may_be_abandoned(const char *name, time_t modified) {
    char *end;
    const unsigned long tag = strtoul(name + strlen(PREFIX), &end, 16);
    if (tag == process_namespace_tag())
        return kill((pid_t)(strtoull(end + 1, NULL, 16) >> RANDOM_BITS), 0) != 0 && errno == ESRCH;
    return tag == host_tag() || time(NULL) - modified > FOREIGN_AGE_SECONDS;
}

static void remove_if_abandoned(int folder, const char *name) {
    const int descriptor = openat(folder, name, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return;
    struct stat status;
    if (fstat(descriptor, &status) == 0 && may_be_abandoned(name, status.st_mtime) &&
        flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        unlinkat(folder, name, 0);
    close(descriptor);
}

void temporary_sweep(const char *path) {
    char name[PATH_MAX];
    DIR *folder = opendir(path_folder(path, name));
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (fnmatch(PREFIX "*-????????????????.tmp", entry->d_name, 0) == 0)
            remove_if_abandoned(dirfd(folder), entry->d_name);
    closedir(folder);
}
