// Running ffmpeg as a child process, without a shell.
#pragma once

#include <sys/types.h>

#include "core/base/error.h"

// What ffmpeg's arguments call the file that it is lent. No user's name ever stands there.
#define FFMPEG_LENT_FILE "/dev/fd/3"

typedef struct {
    pid_t process;
    int input; // the pipe to its standard input
    int log;
} Ffmpeg;

// `arguments` ends with NULL. The child dies with the calling thread. Fails if there is no ffmpeg.
bool ffmpeg_start(Ffmpeg *ffmpeg, const char *const *arguments, int lent_file, Error *error);

// Each successful start ends with one of these. The first closes the pipe and waits for the result;
// its message quotes ffmpeg's. The second kills the child.
bool ffmpeg_finish(Ffmpeg *ffmpeg, Error *error);
void ffmpeg_cancel(Ffmpeg *ffmpeg);
