// sonarfx's parallel loops, on OpenMP. Long jobs (frames) each get a thread, and the threads
// that have no job help with the loops (bands) inside the others.
#pragma once

#include "core/base/error.h"

// One index of a loop. Returning false stops the loop: indices that have not begun are skipped.
typedef bool ParallelStep(void *context, int index, Error *error);

// Sets the team's size for the rest of the process. It is 1 until this is called.
void parallel_set_threads(int threads);
int parallel_threads(void);

// The calling thread's number, below parallel_threads(): an index for per-thread scratch memory.
// A step that starts no loop of its own has its thread to itself until it returns, and one that
// does shares it only with that loop's steps.
int parallel_thread(void);

// Runs the steps 0 to count - 1, begun in rising order, on the caller and on idle threads. It may
// be called anywhere, also from a step. Of several failures, the lowest index is reported.
bool parallel_for(int count, ParallelStep *step, void *context, Error *error);

// The same for long jobs, outside any other loop. They run only on the threads numbered below
// `in_flight`, so parallel_thread() also indexes the memory that a job in flight needs.
bool parallel_jobs(int count, int in_flight, ParallelStep *job, void *context, Error *error);
