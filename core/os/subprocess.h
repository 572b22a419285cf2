// Starting another program, without a shell. Any thread may do so at any time.
#pragma once

#include <sys/types.h>

#include "core/base/memory.h"

// What a child's arguments call the first and the second of the files that it is lent.
#define LENT_FILE_0 "/dev/fd/3"
#define LENT_FILE_1 "/dev/fd/4"

enum { MAX_LENT_FILES = 4 };

// Only `arguments` and `package` are required.
typedef struct {
    const char *const *arguments; // end with NULL; the first is looked up on the PATH
    const char *package;          // Debian's, for the message when the program is missing
    const char *folder;           // where it runs
    const void *input;            // its standard input, in which it can seek
    size_t input_size;
    ByteSink *output; // takes its standard output, which otherwise joins the log
    void *output_context;
    int files[MAX_LENT_FILES], file_count; // become its descriptors 3, 4 and so on
    double time_limit;                     // seconds by the clock
    size_t memory_limit;                   // bytes of address space
} ProgramCall;

typedef struct {
    int exit_code;  // -1 if it did not exit by itself
    bool timed_out; // it was killed at the time limit
    char *log;      // all of its standard error; NULL on failure, and else the caller frees it
    bool crashed;   // it ended by a fault of its own, which may be want of memory or stack
} ProgramResult;

// Runs the program to its end. True if it exited, with whatever code. False if it could not be
// started, a signal ended it, the sink failed, or it ran out of time, which counts as bad input.
bool subprocess_run(const ProgramCall *call, ProgramResult *result, Error *error);

typedef struct {
    const char *name;
    pid_t id;  // also of its process group
    int input; // the pipe to its standard input
    int log;
} Subprocess;

// For a program that is fed piece by piece. The call has no input, output or time limit.
bool subprocess_start(Subprocess *child, const ProgramCall *call, Error *error);

// Each successful start ends with one of these. The first closes the pipe and waits, with the
// results of subprocess_run. The second kills the child.
bool subprocess_finish(Subprocess *child, ProgramResult *result, Error *error);
void subprocess_cancel(Subprocess *child);

// Kills every child. For a process that is about to end; it may be called from a signal handler.
void subprocesses_abandon(void);
