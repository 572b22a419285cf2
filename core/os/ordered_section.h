// Lets the jobs of parallel_jobs do one part of their work in order, one at a time. Every job that
// begins must enter the section and, if that succeeds, leave it.
#pragma once

#include <pthread.h>
#include <stdbool.h>

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t passed;
    int current;
    bool broken;
} OrderedSection;

#define ORDERED_SECTION_INIT                                                                       \
    { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0, false }

// Sleeps until every lower index has left. False if one of them failed.
bool ordered_section_enter(OrderedSection *section, int index);

// Returns `succeeded`.
bool ordered_section_leave(OrderedSection *section, bool succeeded);
