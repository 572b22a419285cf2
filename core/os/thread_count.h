// How many threads to use when the user does not say.
#pragma once

enum { MAX_THREADS = 1024 };

// OMP_NUM_THREADS, or else the CPUs that affinity and the cgroup's quota allow.
int thread_count_default(void);

// The smallest CPU quota of the process's cgroups (v1 or v2) and their ancestors, rounded up, or
// MAX_THREADS without one. `membership` is /proc/self/cgroup and `root` is /sys/fs/cgroup.
int thread_count_quota(const char *membership, const char *root);
