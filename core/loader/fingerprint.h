// What a table's values add to a scene's fingerprint.
#pragma once

#include "core/loader/builder.h"

// Adds all that can decide a pixel. Text, paths and PARAM_JSON rows are left to the table's owner.
//
// Stored frames carry fingerprints, so the rows of release 1.0 must stay in their order. A
// PARAM_ADDED row adds nothing while it has its default, and otherwise its name and its value.
void builder_digest(const Loader *loader, Digest *digest, const ParamTable *table, Builder builder);
