// The default thread count. OpenMP's own ignores cgroup quotas.
#include "core/os/thread_count.h"

#include <linux/limits.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/math/vector.h"

// Leaves alone what the file does not give as a number, such as "max".
static void read_numbers(const char *folder, const char *name, double *first, double *second) {
    char path[PATH_MAX];
    FILE *file =
        snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
    if (!file)
        return;
    if (fscanf(file, "%lf", first) == 1 && second && fscanf(file, "%lf", second) != 1)
        *second = 0;
    fclose(file);
}

static int folder_quota(const char *folder) {
    double quota = 0, period = 0; // microseconds
    read_numbers(folder, "cpu.max", &quota, &period);
    read_numbers(folder, "cpu.cfs_quota_us", &quota, NULL);
    read_numbers(folder, "cpu.cfs_period_us", &period, NULL);
    return quota > 0 && period > 0 ? (int)scalar_clamp(ceil(quota / period), 1, MAX_THREADS)
                                   : MAX_THREADS;
}

// A container may have its own group mounted as the root, so the walk includes that.
static int group_quota(const char *root, const char *controllers, const char *group) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/%s%s", root, controllers, group);
    int cpus = MAX_THREADS;
    for (char *slash; strlen(folder) >= strlen(root) && (slash = strrchr(folder, '/'));) {
        cpus = int_min(cpus, folder_quota(folder));
        *slash = '\0';
    }
    return cpus;
}

int thread_count_quota(const char *membership, const char *root) {
    int cpus = MAX_THREADS;
    FILE *file = fopen(membership, "re");
    if (!file)
        return cpus;
    // A line is "ID:CONTROLLERS:GROUP", and version 2 names no controllers.
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        if (group && (!*controllers || strstr(controllers, "cpu")))
            cpus = int_min(cpus, group_quota(root, controllers, group));
    }
    fclose(file);
    return cpus;
}

int thread_count_default(void) {
    const char *asked = getenv("OMP_NUM_THREADS");
    const long threads = asked ? strtol(asked, NULL, 10) : 0;
    if (threads > 0)
        return threads < MAX_THREADS ? (int)threads : MAX_THREADS;
    return int_min(omp_get_num_procs(), thread_count_quota("/proc/self/cgroup", "/sys/fs/cgroup"));
}
