// Lets the jobs of parallel_jobs do one part of their work in order, one at a time. Every job that
// begins must wait for its turn and, if it gets it, pass it on.
#pragma once

#include <pthread.h>
#include <stdbool.h>

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t passed;
    int current;
    bool broken;
} Turns;

#define TURNS_START                                                                                \
    { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0, false }

// Sleeps until every lower index has passed. False if one of them failed.
bool turns_wait(Turns *turns, int index);

// Returns `succeeded`.
bool turns_pass(Turns *turns, bool succeeded);
