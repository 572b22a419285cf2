#include "core/os/parallel.h"

#include <assert.h>
#include <limits.h>
#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "core/math/vector.h"

static int team_size = 1;
// The threads that wait at the parallel region's end, where OpenMP gives them tasks.
static atomic_int idle_threads;

// By default a waiting thread spins for milliseconds, and where threads share a CPU it holds up the
// very thread that it waits for. The runtime reads this when it starts, which is after this
// constructor because libgomp is linked into the program.
__attribute__((constructor(101))) static void wait_without_spinning(void) {
    setenv("OMP_WAIT_POLICY", "passive", false);
}

typedef struct {
    ParallelStep *step;
    void *context;
    int count;
    atomic_int next;
    int first_failure;
    Error *error;
} Loop;

static void take_steps(Loop *loop) {
    Error error;
    for (int index; (index = atomic_fetch_add(&loop->next, 1)) < loop->count;) {
        if (loop->step(loop->context, index, &error))
            continue;
        atomic_store(&loop->next, loop->count);
#pragma omp critical(parallel_failure)
        if (index < loop->first_failure) {
            loop->first_failure = index;
            *loop->error = error;
        }
    }
}

void parallel_set_threads(int threads) {
    assert(threads >= 1);
    team_size = threads;
}

int parallel_threads(void) {
    return team_size;
}

int parallel_thread(void) {
    return omp_get_thread_num();
}

bool parallel_jobs(int count, int in_flight, ParallelStep *job, void *context, Error *error) {
    assert(omp_get_level() == 0);
    Loop loop = {job, context, count, 0, INT_MAX, error};
    const int job_threads = int_max(1, int_min(int_min(in_flight, count), team_size));
    atomic_store(&idle_threads, team_size - job_threads);
#pragma omp parallel num_threads(team_size)
    if (omp_get_thread_num() < job_threads) {
        take_steps(&loop);
        atomic_fetch_add(&idle_threads, 1);
    }
    return loop.first_failure == INT_MAX;
}

// The outer task runs at once. It makes the wait one for these helpers alone: without it, a loop
// within a step would also wait for, or even run, the helpers of the loop around it.
static void take_steps_with_help(Loop *loop, int helpers) {
#pragma omp task if (0)
    {
        for (int i = 0; i < helpers; i++) {
#pragma omp task
            take_steps(loop);
        }
        take_steps(loop);
#pragma omp taskwait
    }
}

bool parallel_for(int count, ParallelStep *step, void *context, Error *error) {
    if (omp_get_level() == 0 && count > 1)
        return parallel_jobs(count, team_size, step, context, error);
    Loop loop = {step, context, count, 0, INT_MAX, error};
    // While every thread has a job of its own, no task is made and OpenMP's queue stays untouched.
    const int helpers = int_min(atomic_load(&idle_threads), count - 1);
    if (helpers > 0)
        take_steps_with_help(&loop, helpers);
    else
        take_steps(&loop);
    return loop.first_failure == INT_MAX;
}
