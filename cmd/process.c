// Signals, unexpected exits and the standard streams.
#include "cmd/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/output_file.h"
#include "core/os/subprocess.h"

static bool finished;

// Dying of the signal tells a shell to stop its loop too. A container's first process cannot.
static void stop(int number) {
    subprocesses_abandon();
    output_files_abandon();
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &own, NULL);
    raise(number);
    _exit(128 + number);
}

// libgomp calls exit(1) when it cannot start a thread, and 1 would mean that frames differ.
static void catch_library_exit(void) {
    if (finished)
        return;
    subprocesses_abandon();
    output_files_abandon();
    fputs("sonarfx: the system has too few resources; try fewer --threads\n", stderr);
    _exit(EXIT_SYSTEM);
}

// Otherwise a frame could be opened as descriptor 2 and have messages written into it.
static void occupy_closed_streams(void) {
    int descriptor;
    do
        descriptor = open("/dev/null", O_RDONLY);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        close(descriptor);
}

void process_start(void) {
    static const int stopping[] = {SIGINT, SIGTERM, SIGHUP, SIGXCPU};
    occupy_closed_streams();
    for (size_t i = 0; i < COUNT_OF(stopping); i++) {
        struct sigaction before, action = {.sa_handler = stop};
        sigfillset(&action.sa_mask);
        // What nohup or a shell has set to be ignored stays so.
        if (sigaction(stopping[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(stopping[i], &action, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); // if it were ignored, a child's exit status would be lost
    atexit(catch_library_exit);
}

ExitCode process_finish(ExitCode code) {
    finished = true;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return code;
    if (errno != EPIPE) // as with `| head`, which needs no remark
        fprintf(stderr, "sonarfx: cannot write standard output: %s\n", strerror(errno));
    return EXIT_SYSTEM;
}
