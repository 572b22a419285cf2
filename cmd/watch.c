// Files are polled, which also works where no events arrive: on network drives and in containers.
#include "cmd/watch.h"

#include <stdlib.h>
#include <time.h>

#include "core/base/names.h"
#include "core/os/file.h"

const Option option_watch = {
    "watch", NULL, "draw again whenever the scene or one of its files is saved, until Ctrl-C", 0};

static const struct timespec poll_interval = {.tv_nsec = 100L * 1000 * 1000};

typedef struct {
    Names paths;
    bool is_complete; // no path was lost for lack of memory
    Error error;
} Watched;

static void add_path(void *context, const char *path) {
    Watched *watched = context;
    int number;
    watched->is_complete &= names_add(&watched->paths, path, &number, &watched->error);
}

// A file that a failed run did not find may yet appear beside the others.
static void add_file(Watched *watched, const char *path, bool with_folder) {
    char folder[PATH_MAX];
    add_path(watched, path);
    if (with_folder)
        add_path(watched, path_folder(path, folder));
}

static bool is_later(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

// Changes whenever one of the files does. `latest` is the time of the last change.
static Digest survey(const Names *paths, struct timespec *latest) {
    Digest digest = {0};
    *latest = (struct timespec){0};
    for (size_t i = 0; i < paths->list.count; i++) {
        struct stat status;
        if (stat(paths->list.items[i], &status) != 0)
            status = (struct stat){0};
        DIGEST_ADD_NUMBERS(&digest, (double)status.st_ino, (double)status.st_size,
                           (double)status.st_ctim.tv_sec, (double)status.st_ctim.tv_nsec);
        if (is_later(status.st_ctim, *latest))
            *latest = status.st_ctim;
    }
    return digest;
}

// An editor may save in several steps, so this waits until the files have come to rest again.
static void await_change(const Names *paths, Digest before, bool has_changed) {
    for (struct timespec latest;;) {
        nanosleep(&poll_interval, NULL);
        const Digest now = survey(paths, &latest);
        const bool is_same = memcmp(&now, &before, sizeof now) == 0;
        if (is_same && has_changed)
            return;
        has_changed |= !is_same;
        before = now;
    }
}

// A run that fails may not come to all the files, so those of earlier runs stay watched.
static bool run_and_wait(const Arguments *arguments, SceneSource source, SceneWork *work,
                         Watched *files) {
    struct timespec start, latest, end;
    clock_gettime(CLOCK_REALTIME_COARSE, &start); // the clock that files are stamped by
    source.saw_input = add_path;
    source.input_context = files;
    add_path(files, source.path);
    const bool failed = scene_options_run(arguments, source, work) != EXIT_DONE;
    fflush(stdout);

    Watched watched = {.is_complete = files->is_complete, .error = files->error};
    const size_t count = files->paths.list.count;
    for (size_t i = 0; i < count; i++)
        add_file(&watched, files->paths.list.items[i], failed);
    const Digest now = survey(&watched.paths, &latest);
    survey(&files->paths, &latest);
    clock_gettime(CLOCK_REALTIME, &end);
    if (watched.is_complete) {
        print_status(arguments, "watching %zu file%s; Ctrl-C ends this", count, plural(count));
        await_change(&watched.paths, now, is_later(latest, start) && !is_later(latest, end));
    }
    files->error = watched.error;
    names_free(&watched.paths);
    return watched.is_complete;
}

ExitCode watch_scene(const Arguments *arguments, SceneSource source, SceneWork *work) {
    Watched files = {.is_complete = true};
    if (strcmp(source.path, "-") == 0)
        error_set(&files.error, ERROR_INPUT, "--watch needs a file, and not standard input");
    else
        while (run_and_wait(arguments, source, work, &files))
            continue;
    names_free(&files.paths);
    return print_error(&files.error);
}
