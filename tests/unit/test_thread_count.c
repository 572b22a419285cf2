// The default thread count, with made-up cgroup trees.
#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "core/os/output_file.h"
#include "core/os/thread_count.h"

static void put(const char *path, const char *text) {
    Error error;
    OutputFile file;
    assert_true(output_file_open(&file, path, &error));
    assert_true(
        output_file_close(&file, output_file_write(&file, text, strlen(text), &error), &error));
}

static void the_tightest_ancestor_counts_in_version_2(void **state) {
    (void)state;
    put("member", "0::/farm/job\n");
    put("v2/farm/job/cpu.max", "max 100000\n");
    assert_int_equal(thread_count_quota("member", "v2"), MAX_THREADS);
    put("v2/farm/cpu.max", "250000 100000\n");
    put("v2/cpu.max", "800000 100000\n");
    assert_int_equal(thread_count_quota("member", "v2"), 3);
    put("v2/farm/job/cpu.max", "1000 100000\n");
    assert_int_equal(thread_count_quota("member", "v2"), 1);
}

static void a_container_sees_its_own_group_as_the_root_in_version_1(void **state) {
    (void)state;
    put("member", "5:memory:/docker/a\n4:cpu,cpuacct:/docker/a\nnonsense\n");
    put("v1/cpu,cpuacct/cpu.cfs_period_us", "50000\n");
    put("v1/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(thread_count_quota("member", "v1"), MAX_THREADS);
    put("v1/cpu,cpuacct/cpu.cfs_quota_us", "100000\n");
    assert_int_equal(thread_count_quota("member", "v1"), 2);
    assert_int_equal(thread_count_quota("absent", "v1"), MAX_THREADS);
}

static void the_environment_comes_first(void **state) {
    (void)state;
    setenv("OMP_NUM_THREADS", "37,2", 1);
    assert_int_equal(thread_count_default(), 37);
    setenv("OMP_NUM_THREADS", "99999999999", 1);
    assert_int_equal(thread_count_default(), MAX_THREADS);
    setenv("OMP_NUM_THREADS", "many", 1);
    assert_in_range(thread_count_default(), 1, sysconf(_SC_NPROCESSORS_CONF));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_ancestor_counts_in_version_2),
        cmocka_unit_test(a_container_sees_its_own_group_as_the_root_in_version_1),
        cmocka_unit_test(the_environment_comes_first),
    };
    char folder[] = "/tmp/sonarfx-test-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) != 0 || failures;
}
