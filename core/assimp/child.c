#include "core/assimp/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/assimp/importer.h"

// The child's error goes first, and the result follows if there is none.
static bool transfer_outcome(Channel *channel, const AssimpJob *job) {
    return channel_transfer(channel, channel->error, sizeof *channel->error) &&
           channel->error->kind == ERROR_NONE && job->transfer(job->context, channel);
}

// Linked only when coverage is measured. _exit would lose the child's counts.
void __gcov_dump(void) __attribute__((weak));

// It ends with _exit, which leaves the parent's buffered output and exit handlers alone.
static _Noreturn void run_child(int descriptor, const AssimpJob *job) {
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    signal(SIGXCPU, SIG_DFL);
    Error outcome = {0};
    const struct aiScene *scene;
    if (assimp_import(job, &scene, &outcome) && job->convert(job->context, scene, &outcome))
        outcome.kind = ERROR_NONE;
    Channel channel = {fdopen(descriptor, "w"), true, &outcome};
    if (channel.stream) {
        transfer_outcome(&channel, job);
        fflush(channel.stream);
    }
    if (__gcov_dump)
        __gcov_dump();
    _exit(0);
}

static bool fail_for_status(int status, Error *error) {
    const int stop = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (stop == SIGXCPU)
        return fail_input(error, "is damaged: reading it took far longer than its size allows");
    if (stop == SIGKILL || stop == SIGTERM || stop == SIGINT)
        return fail_system(error, "the process that read it was stopped: %s", strsignal(stop));
    return assimp_has_memory(error) &&
           fail_input(error, "is damaged: it crashed the process that read it");
}

static bool receive(int descriptor, pid_t child, const AssimpJob *job, Error *error) {
    Channel channel = {fdopen(descriptor, "r"), false, error};
    error->kind = ERROR_NONE;
    const bool ok = channel.stream ? transfer_outcome(&channel, job) : fail_memory(error);
    if (channel.stream)
        fclose(channel.stream);
    else
        close(descriptor);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return ok || (error->kind == ERROR_NONE && fail_for_status(status, error));
}

bool assimp_run(const AssimpJob *job, Error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_system(error, "cannot make a pipe: %s", strerror(errno));
    const pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        run_child(ends[1], job);
    }
    if (child < 0) {
        error_set(error, ERROR_SYSTEM, "cannot start a process: %s", strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    return child > 0 && receive(ends[0], child, job, error);
}
