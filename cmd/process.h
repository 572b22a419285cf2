// How the process ends when it does not end by itself, and the streams that it starts with.
#pragma once

#include "cmd/print.h"

// From here on a signal removes the temporary files and stops the process at once, a closed pipe
// or a file size limit is an error like any other, and a library's exit() gives EXIT_SYSTEM.
void process_start(void);

// Checks that all of standard output was written, and gives the code for main to return.
ExitCode process_finish(ExitCode code);
