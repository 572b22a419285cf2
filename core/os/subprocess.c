// A child's log and fixed input are files in memory, so at most one pipe joins it to its parent and
// the two cannot deadlock. It leads a process group, so that killing it also kills what it started.
#include "core/os/subprocess.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "core/os/file.h"
#include "core/os/output_file.h"
#include "core/os/thread_count.h"

enum { FIRST_LENT_DESCRIPTOR = 3, PIPE_BYTES = 1 << 20 };

static cpu_set_t allowed_cpus;
static _Atomic pid_t children[MAX_THREADS]; // 0 marks a free entry

static void remember_allowed_cpus(void) {
    sched_getaffinity(0, sizeof allowed_cpus, &allowed_cpus);
}

// Under OMP_PROC_BIND, OpenMP's constructor pins the first thread. This runs before any
// constructor.
static void (*const at_start)(void)
    __attribute__((section(".preinit_array"), used)) = remember_allowed_cpus;

static void replace_child(pid_t before, pid_t after) {
    for (size_t i = 0; i < COUNT_OF(children); i++)
        if (atomic_compare_exchange_strong(&children[i], &(pid_t){before}, after))
            return;
}

void subprocesses_abandon(void) {
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        const pid_t child = atomic_load(&children[i]);
        if (child)
            kill(-child, SIGKILL);
    }
}

static bool pins_threads(const char *variable) {
    static const char *const names[] = {
        "OMP_PROC_BIND=", "OMP_PLACES=", "GOMP_CPU_AFFINITY=", "KMP_AFFINITY="};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strncmp(variable, names[i], strlen(names[i])) == 0)
            return true;
    return false;
}

// A child that links OpenMP, as ffmpeg does, would obey these and pin all its threads to one CPU.
static char **environment_without_pinning(Error *error) {
    size_t count = 0;
    while (environ[count])
        count++;
    char **kept = memory_new(count + 1, sizeof *kept, error);
    for (size_t i = 0, next = 0; kept && i < count; i++)
        if (!pins_threads(environ[i]))
            kept[next++] = environ[i];
    return kept;
}

// Returns 0 or an errno. A child inherits the affinity of the thread that starts it.
static int spawn_unpinned(pid_t *id, const ProgramCall *call,
                          const posix_spawn_file_actions_t *actions, char **environment) {
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETPGROUP);
    cpu_set_t own_cpus;
    const bool widened = sched_getaffinity(0, sizeof own_cpus, &own_cpus) == 0 &&
                         sched_setaffinity(0, sizeof allowed_cpus, &allowed_cpus) == 0;
    const int cause = posix_spawnp(id, call->arguments[0], actions, &attributes,
                                   (char *const *)call->arguments, environment);
    if (widened)
        sched_setaffinity(0, sizeof own_cpus, &own_cpus);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

// Returns 0 or an errno. Descriptor i of the child is a copy of sources[i]. They go by way of
// numbers above all the targets, so that none is overwritten before it has been copied.
static int spawn_with(pid_t *id, const ProgramCall *call, const int *sources, int count,
                      char **environment) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int copies[FIRST_LENT_DESCRIPTOR + MAX_LENT_FILES], copied = 0;
    int cause = call->folder ? posix_spawn_file_actions_addchdir_np(&actions, call->folder) : 0;
    for (; !cause && copied < count; copied++) {
        copies[copied] = fcntl(sources[copied], F_DUPFD_CLOEXEC, count);
        cause = copies[copied] < 0
                    ? errno
                    : posix_spawn_file_actions_adddup2(&actions, copies[copied], copied);
    }
    if (!cause)
        cause = spawn_unpinned(id, call, &actions, environment);
    while (copied > 0)
        close(copies[--copied]);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static bool fail_to_start(const ProgramCall *call, int cause, Error *error) {
    if (cause == ENOENT)
        return fail_system(
            error, "the program %s is needed, but is not on the PATH; Debian's package is %s",
            call->arguments[0], call->package);
    return fail_system(error, "cannot start %s: %s", call->arguments[0], strerror(cause));
}

// Without an `output`, which is then -1, the child's standard output goes to its log.
static bool spawn(Subprocess *child, const ProgramCall *call, int input, int output, Error *error) {
    assert(call->package && call->file_count <= MAX_LENT_FILES);
    *child = (Subprocess){call->arguments[0], .input = -1, .log = memfd_create("log", MFD_CLOEXEC)};
    if (child->log < 0)
        return fail_to_start(call, errno, error);
    int sources[FIRST_LENT_DESCRIPTOR + MAX_LENT_FILES] = {input, output < 0 ? child->log : output,
                                                           child->log};
    memcpy(sources + FIRST_LENT_DESCRIPTOR, call->files, sizeof call->files);
    char **environment = environment_without_pinning(error);
    const int cause = environment
                          ? spawn_with(&child->id, call, sources,
                                       FIRST_LENT_DESCRIPTOR + call->file_count, environment)
                          : ENOMEM;
    free(environment);
    if (cause) {
        close(child->log);
        return fail_to_start(call, cause, error);
    }
    replace_child(0, child->id);
    if (call->memory_limit > 0)
        prlimit(child->id, RLIMIT_AS, &(struct rlimit){call->memory_limit, call->memory_limit},
                NULL);
    return true;
}

static bool open_pipe(const ProgramCall *call, int ends[2], Error *error) {
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_to_start(call, errno, error);
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES); // fewer context switches, where it is allowed
    return true;
}

bool subprocess_start(Subprocess *child, const ProgramCall *call, Error *error) {
    assert(!call->input && !call->output && call->time_limit == 0);
    int ends[2];
    if (!open_pipe(call, ends, error))
        return false;
    const bool started = spawn(child, call, ends[0], -1, error);
    close(ends[0]);
    if (started)
        child->input = ends[1];
    else
        close(ends[1]);
    return started;
}

// Waits without reaping, so that the id cannot pass to another process while it is still listed.
static bool has_ended(const Subprocess *child, int flags) {
    siginfo_t info = {0};
    while (waitid(P_PID, child->id, &info, WEXITED | WNOWAIT | flags) != 0)
        if (errno != EINTR)
            return true;
    return info.si_pid != 0;
}

// Returns the wait status.
static int reap(const Subprocess *child) {
    if (child->input >= 0)
        close(child->input);
    has_ended(child, 0);
    replace_child(child->id, 0);
    int status = -1;
    waitpid(child->id, &status, 0);
    return status;
}

bool subprocess_finish(Subprocess *child, ProgramResult *result, Error *error) {
    const int status = reap(child);
    Bytes log = {0};
    lseek(child->log, 0, SEEK_SET);
    const bool ok =
        WIFEXITED(status)
            ? file_read_descriptor(child->log, child->name, SIZE_MAX / 2, &log, error)
            : fail_system(error, "%s was stopped: %s", child->name, strsignal(WTERMSIG(status)));
    close(child->log);
    *result = ok ? (ProgramResult){WEXITSTATUS(status), .log = (char *)log.items}
                 : (ProgramResult){.exit_code = -1};
    result->crashed =
        WIFSIGNALED(status) && (WTERMSIG(status) == SIGSEGV || WTERMSIG(status) == SIGABRT);
    if (!ok)
        free(log.items);
    return ok;
}

void subprocess_cancel(Subprocess *child) {
    kill(-child->id, SIGKILL);
    reap(child);
    close(child->log);
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// Passes the child's output on until it has ended. `output` is the pipe, or -1.
static bool follow(const Subprocess *child, const ProgramCall *call, int output, bool *timed_out,
                   Error *error) {
    const double deadline = call->time_limit > 0 ? seconds_now() + call->time_limit : INFINITY;
    while (output >= 0 || !has_ended(child, isfinite(deadline) ? WNOHANG : 0)) {
        *timed_out = seconds_now() > deadline;
        if (*timed_out)
            return fail_input(error, "%s took longer than %g seconds", child->name,
                              call->time_limit);
        // Once the pipe has closed, this only sleeps.
        if (poll(&(struct pollfd){output, POLLIN, 0}, 1, output >= 0 ? 50 : 1) <= 0 || output < 0)
            continue;
        uint8_t piece[64 * 1024];
        const ssize_t size = read(output, piece, sizeof piece);
        if (size < 0 && errno != EINTR)
            return fail_system(error, "cannot read from %s: %s", child->name, strerror(errno));
        if (size > 0 && !call->output(call->output_context, piece, size, error))
            return false;
        if (size == 0)
            output = -1;
    }
    return true;
}

static bool run_on(const ProgramCall *call, int input, ProgramResult *result, Error *error) {
    int ends[2] = {-1, -1};
    if (call->output && !open_pipe(call, ends, error))
        return false;
    Subprocess child;
    const bool started = spawn(&child, call, input, ends[1], error);
    if (call->output)
        close(ends[1]);
    const bool ended = started && follow(&child, call, ends[0], &result->timed_out, error);
    if (started && !ended)
        subprocess_cancel(&child);
    if (call->output)
        close(ends[0]);
    return ended && subprocess_finish(&child, result, error);
}

bool subprocess_run(const ProgramCall *call, ProgramResult *result, Error *error) {
    *result = (ProgramResult){.exit_code = -1};
    const int input = memfd_create("input", MFD_CLOEXEC);
    if (input < 0)
        return fail_to_start(call, errno, error);
    const bool ok =
        output_stream_write(input, "a program's input", call->input, call->input_size, error) &&
        lseek(input, 0, SEEK_SET) == 0 && run_on(call, input, result, error);
    close(input);
    return ok;
}
