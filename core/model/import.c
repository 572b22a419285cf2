#include "core/model/import.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/model/import_assimp.h"

// One end of the pipe. Both ends run the same code, so they cannot disagree about the order.
typedef struct {
    FILE *stream;
    bool sending;
} Channel;

static bool transfer(Channel *channel, void *bytes, size_t size) {
    return size == 0 || (channel->sending ? fwrite(bytes, size, 1, channel->stream)
                                          : fread(bytes, size, 1, channel->stream));
}

#define transfer_list(channel, list, error)                                                        \
    (transfer(channel, &(list)->count, sizeof(list)->count) &&                                     \
     list_reserve(list, (list)->count, error) &&                                                   \
     transfer(channel, (list)->items, (list)->count * sizeof *(list)->items))

// `outcome` goes first, and the draft follows if it holds no error.
static bool transfer_draft(Channel *channel, ModelBuilder *draft, Error *outcome) {
    Soup *soup = &draft->soup;
    return transfer(channel, outcome, sizeof *outcome) && outcome->kind == ERROR_NONE &&
           transfer_list(channel, &soup->positions, outcome) &&
           transfer_list(channel, &soup->colors, outcome) &&
           transfer_list(channel, &soup->uvs, outcome) &&
           transfer_list(channel, &soup->normals, outcome) &&
           transfer_list(channel, &soup->triangles, outcome) &&
           transfer_list(channel, &soup->polygons, outcome) &&
           transfer_list(channel, &soup->runs, outcome) &&
           transfer_list(channel, &draft->surfaces, outcome) &&
           transfer_list(channel, &draft->buffer_paths, outcome) &&
           transfer_list(channel, &draft->data, outcome);
}

// Linked only when coverage is measured. _exit would lose the child's counts.
void __gcov_dump(void) __attribute__((weak));

// The child has none of the parent's threads, so it starts no parallel loop. It ends with _exit,
// which leaves the parent's buffered output and exit handlers alone.
static _Noreturn void run_child(int descriptor, const char *path, ImportFormat format) {
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    signal(SIGXCPU, SIG_DFL);
    ModelBuilder draft = {0};
    Error outcome = {0};
    if (import_with_assimp(path, format, &draft, &outcome))
        outcome.kind = ERROR_NONE;
    Channel channel = {fdopen(descriptor, "w"), true};
    if (channel.stream) {
        transfer_draft(&channel, &draft, &outcome);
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
    return import_has_memory(error) &&
           fail_input(error, "is damaged: it crashed the process that read it");
}

static bool receive(int descriptor, pid_t child, ModelBuilder *draft, Error *error) {
    Channel channel = {fdopen(descriptor, "r"), false};
    error->kind = ERROR_NONE;
    const bool ok = channel.stream ? transfer_draft(&channel, draft, error) : fail_memory(error);
    if (channel.stream)
        fclose(channel.stream);
    else
        close(descriptor);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return ok || (error->kind == ERROR_NONE && fail_for_status(status, error));
}

static bool read_in_child(const char *path, ImportFormat format, ModelBuilder *draft,
                          Error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_system(error, "cannot make a pipe: %s", strerror(errno));
    const pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        run_child(ends[1], path, format);
    }
    if (child < 0) {
        error_set(error, ERROR_SYSTEM, "cannot start a process: %s", strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    return child > 0 && receive(ends[0], child, draft, error);
}

bool import_read(const char *path, ImportFormat format, ModelBuilder *draft, Sources *sources,
                 Error *error) {
    if (!sources_add_file(sources, path, LIMIT_MESH_BYTES, error))
        return false;
    if (!read_in_child(path, format, draft, error))
        return fail_within(error, "%s", path);
    for (size_t i = 0; i < draft->buffer_paths.count; i++)
        if (!sources_add_file(sources, builder_text(draft, draft->buffer_paths.items[i]),
                              LIMIT_MESH_BYTES, error))
            return false;
    return true;
}
