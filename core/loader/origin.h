// Where each JSON value was written. --set moves values between documents, and their errors and
// relative paths must still refer to the place that they came from.
//
// Only the top of a document, or of a tree that was put into one, is recorded. The values below it
// have the same origin. No recorded value is freed before the loader is, as its address is the key.
#pragma once

#include "core/json/node.h"
#include "core/loader/loader.h"

typedef struct Origin {
    enum {
        ORIGIN_SCENE, // the scene's text, a table's default or the VALUE of a --set
        ORIGIN_PATCH, // an object that the PATH of a --set made; see below
        ORIGIN_EFFECT_FILE,
    } kind;
    const char *name; // a file's path; any other name has no slash, so leads to the working folder
} Origin;

extern const Origin origin_default, origin_set, origin_patch;

// `origin` must outlive the loader's scratch memory, and `json` must have none yet.
bool origin_record(Loader *loader, const cJSON *json, const Origin *origin);

// NULL unless this very value was recorded.
const Origin *origin_recorded(const Loader *loader, const cJSON *json);

const Origin *node_origin(const Loader *loader, const Node *node);

// Where the PATH of a --set goes on beyond what the scene spells out (into a default, an effect's
// name or file, a texture's path, a colour's string), it makes a patch: an object of the changes,
// with any value that stood there as its member "extends". Whoever reads that place applies it.
#define PATCH_BASE_KEY "extends"

bool is_patch(const Loader *loader, const cJSON *json);

// The value that a patch displaced; NULL if there was none, or if this is no patch.
const cJSON *patch_base(const Loader *loader, const cJSON *json);
