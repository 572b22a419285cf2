// Makes EXPECTED show what ACTUAL does.
#pragma once

#include "core/diff/diff.h"

typedef enum { CHANGE_NONE, CHANGE_ADD, CHANGE_REPLACE, CHANGE_REMOVE, CHANGE_COUNT } Change;

// What an update does to a judged pair. A golden with the same pixels is left as it is, and one
// that ACTUAL lacks is removed only if `clean`.
Change update_change(const Pair *pair, bool clean);

// Every new golden is written in full before the first one takes its name, so a failure or a signal
// changes nothing. Fails if any of ACTUAL is unreadable, or if the overwrite rule forbids a change.
bool update_goldens(const Diff *diff, bool clean, bool force, Ticker ticker, Error *error);
