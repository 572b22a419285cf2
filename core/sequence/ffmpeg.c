// Starting ffmpeg and learning how it ended.
#include "core/sequence/ffmpeg.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LENT_DESCRIPTOR = 3, PIPE_BYTES = 1 << 20 };

// In the child. A successful exec closes `report` unwritten; otherwise it carries the errno.
static _Noreturn void become_ffmpeg(const char *const *arguments, int input, int log, int lent_file,
                                    int report) {
    report = fcntl(report, F_DUPFD_CLOEXEC, LENT_DESCRIPTOR + 1);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && dup2(input, STDIN_FILENO) >= 0 &&
        dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0 &&
        dup2(lent_file, LENT_DESCRIPTOR) >= 0 && fcntl(LENT_DESCRIPTOR, F_SETFD, 0) == 0)
        execvp(arguments[0], (char *const *)arguments);
    const int cause = errno;
    _exit(write(report, &cause, sizeof cause) < 0 ? 126 : 127);
}

// Returns 0 or an errno.
static int launch(Ffmpeg *ffmpeg, const char *const *arguments, int input, int lent_file) {
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return errno;
    ffmpeg->process = fork();
    if (ffmpeg->process == 0)
        become_ffmpeg(arguments, input, ffmpeg->log, lent_file, report[1]);
    int cause = ffmpeg->process < 0 ? errno : 0;
    close(report[1]);
    if (read(report[0], &cause, sizeof cause) > 0)
        waitpid(ffmpeg->process, NULL, 0);
    close(report[0]);
    return cause;
}

bool ffmpeg_start(Ffmpeg *ffmpeg, const char *const *arguments, int lent_file, Error *error) {
    int ends[2] = {-1, -1};
    ffmpeg->log = memfd_create("ffmpeg-log", MFD_CLOEXEC);
    const int cause = ffmpeg->log < 0 || pipe2(ends, O_CLOEXEC) != 0
                          ? errno
                          : launch(ffmpeg, arguments, ends[0], lent_file);
    close(ends[0]);
    ffmpeg->input = ends[1];
    if (!cause) {
        fcntl(ffmpeg->input, F_SETPIPE_SZ, PIPE_BYTES); // fewer switches, where it is allowed
        return true;
    }
    close(ffmpeg->input);
    close(ffmpeg->log);
    return cause == ENOENT
               ? fail_system(error, "video needs the program ffmpeg, which is not on the PATH")
               : fail_system(error, "cannot start ffmpeg: %s", strerror(cause));
}

// The end of the log, as one line.
static void read_log(int log, char *text, size_t size) {
    const off_t start = lseek(log, 0, SEEK_END) - (off_t)size + 1;
    ssize_t length = pread(log, text, size - 1, start > 0 ? start : 0);
    while (length > 0 && text[length - 1] == '\n')
        length--;
    text[length > 0 ? length : 0] = '\0';
    for (char *newline = text; (newline = strchr(newline, '\n'));)
        *newline = ' ';
}

bool ffmpeg_finish(Ffmpeg *ffmpeg, Error *error) {
    int status = -1;
    char log[1024];
    close(ffmpeg->input);
    waitpid(ffmpeg->process, &status, 0);
    read_log(ffmpeg->log, log, sizeof log);
    close(ffmpeg->log);
    if (WIFSIGNALED(status))
        return fail_system(error, "ffmpeg was stopped: %s", strsignal(WTERMSIG(status)));
    // ffmpeg 5 exits with 0 after these two, unless told to give up at any flaw in the audio too.
    if (status != 0 || strstr(log, "Error writing trailer") || strstr(log, "Error closing file"))
        return fail_system(error, "ffmpeg failed: %s", *log ? log : "it gave no reason");
    return true;
}

void ffmpeg_cancel(Ffmpeg *ffmpeg) {
    Error ignored;
    kill(ffmpeg->process, SIGKILL);
    ffmpeg_finish(ffmpeg, &ignored);
}
