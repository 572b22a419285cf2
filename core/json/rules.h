// What one kind of JSON file allows.
#pragma once

#include "core/base/error.h"

// All zeros sets no limit but cJSON's own, and ignores no key.
typedef struct {
    int max_depth;
    double max_number; // either side of 0; at least 1e9

    // The list under this top-level key may have `max_items`. They are counted before the tree is
    // built, which would take seconds and gigabytes.
    const char *counted_key;
    int max_items;

    // The value of a member with this key is skipped unread, and becomes null.
    const char *ignored_key;
} JsonRules;
