// The first error of several threads, for code that runs too often to return one.
#pragma once

#include <stdatomic.h>

#include "core/base/error.h"

// All zeros is none.
typedef struct {
    atomic_bool claimed, raised;
    Error error;
} Failure;

static inline void failure_raise(Failure *failure, const Error *error) {
    if (atomic_exchange(&failure->claimed, true))
        return;
    failure->error = *error;
    atomic_store(&failure->raised, true);
}

static inline bool failure_is_raised(Failure *failure) {
    return atomic_load(&failure->raised);
}

// True if there is none. Otherwise it is copied to `error`.
static inline bool failure_check(Failure *failure, Error *error) {
    if (!failure_is_raised(failure))
        return true;
    *error = failure->error;
    return false;
}
