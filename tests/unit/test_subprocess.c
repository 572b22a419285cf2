// Child processes, with the shell standing in for any program.
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#include "core/os/ffmpeg.h"
#include "core/os/parallel.h"

#define SCRIPT(text) (const char *const[]){"sh", "-c", text, NULL}, "dash"

static void assert_log(const ProgramCall *call, int exit_code, const char *log) {
    Error error;
    ProgramResult result;
    assert_true(subprocess_run(call, &result, &error));
    assert_int_equal(result.exit_code, exit_code);
    assert_string_equal(result.log, log);
    free(result.log);
}

static ProgramResult assert_failure(const ProgramCall *call, ErrorKind kind, const char *words) {
    Error error;
    ProgramResult result;
    assert_false(subprocess_run(call, &result, &error));
    assert_int_equal(error.kind, kind);
    assert_non_null(strstr(error.message, words));
    assert_null(result.log);
    return result;
}

static void the_exit_code_and_the_log_come_back(void **state) {
    (void)state;
    assert_log(&(ProgramCall){SCRIPT("cat; pwd; echo b >&2; exit 7"), .folder = "/"}, 7, "/\nb\n");
}

static bool copy_to_both_streams(void *context, int index, Error *error) {
    (void)context;
    enum { SIZE = 3 << 20 }; // more than a pipe holds
    static char inputs[4][SIZE];
    memset(inputs[index], 'a' + index, SIZE);
    Bytes output = {0};
    const ProgramCall call = {SCRIPT("cat /dev/stdin >&2; cat"), .input = inputs[index],
                              .input_size = SIZE, .output = bytes_append,
                              .output_context = &output};
    ProgramResult result;
    const bool ok = subprocess_run(&call, &result, error) && strlen(result.log) == SIZE &&
                    output.count == SIZE && memcmp(output.items, inputs[index], SIZE) == 0;
    free(result.log);
    free(output.items);
    return ok;
}

static void large_streams_pass_on_several_threads_at_once(void **state) {
    (void)state;
    Error error;
    parallel_set_threads(4);
    assert_true(parallel_for(4, copy_to_both_streams, NULL, &error));
}

static void lent_files_may_have_each_others_numbers(void **state) {
    (void)state;
    const int zero = open("/dev/zero", O_RDONLY | O_CLOEXEC);
    const int null = open("/dev/null", O_RDONLY | O_CLOEXEC);
    assert_log(&(ProgramCall){SCRIPT("readlink " LENT_FILE_0 " " LENT_FILE_1),
                              .files = {null, zero}, .file_count = 2},
               0, "/dev/null\n/dev/zero\n");
    close(zero);
    close(null);
}

static void a_missing_program_is_named_with_its_package(void **state) {
    (void)state;
    const ProgramCall call = {(const char *const[]){"sonarfx-absent", NULL},
                              .package = "absent-tools"};
    assert_failure(&call, ERROR_SYSTEM, "sonarfx-absent");
    assert_failure(&call, ERROR_SYSTEM, "absent-tools");
}

static void an_ignored_signal_is_not_handed_down(void **state) {
    (void)state;
    signal(SIGTERM, SIG_IGN);
    assert_failure(&(ProgramCall){SCRIPT("kill $$"), .time_limit = 60}, ERROR_SYSTEM, "Terminated");
    signal(SIGTERM, SIG_DFL);
}

static void the_time_limit_ends_the_child_and_its_children(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    const ProgramCall call = {SCRIPT("(sleep 20; echo alive >&3) & wait"), .files = {ends[1]},
                              .file_count = 1, .time_limit = 0.1};
    assert_true(assert_failure(&call, ERROR_INPUT, "longer than 0.1 seconds").timed_out);
    close(ends[1]);
    assert_int_equal(read(ends[0], &(char){0}, 1), 0);
    close(ends[0]);
}

static bool refuse(void *context, const void *bytes, size_t size, Error *error) {
    (void)context, (void)bytes, (void)size;
    return fail_input(error, "enough");
}

static void a_failing_sink_ends_the_child(void **state) {
    (void)state;
    assert_failure(&(ProgramCall){SCRIPT("yes"), .output = refuse}, ERROR_INPUT, "enough");
}

static void ffmpegs_log_becomes_one_short_line(void **state) {
    (void)state;
    assert_string_equal(ffmpeg_summarize_log("").text, "");
    assert_string_equal(
        ffmpeg_summarize_log("[a @ 0x1] [b @ 0x2] One.\n    Last message repeated 2 "
                             "times\r\n[a @ 0x3] One\n/dev/fd/3: Two\nThree\nFour")
            .text,
        "One; Two; Three");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_exit_code_and_the_log_come_back),
        cmocka_unit_test(large_streams_pass_on_several_threads_at_once),
        cmocka_unit_test(lent_files_may_have_each_others_numbers),
        cmocka_unit_test(a_missing_program_is_named_with_its_package),
        cmocka_unit_test(an_ignored_signal_is_not_handed_down),
        cmocka_unit_test(the_time_limit_ends_the_child_and_its_children),
        cmocka_unit_test(a_failing_sink_ends_the_child),
        cmocka_unit_test(ffmpegs_log_becomes_one_short_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
