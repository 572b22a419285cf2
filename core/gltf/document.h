// A glTF file while it is being read: its JSON, and what has been made of each numbered item.
//
// Failure is sticky. The first one is kept, and from then on functions give harmless values (a
// default, an absent item, NULL), so callers check gltf_ok only before they rely on a result.
#pragma once

#include <cJSON.h>

#include "core/model/model.h"

typedef enum {
    GLTF_ACCESSORS,
    GLTF_ANIMATIONS,
    GLTF_BUFFERS,
    GLTF_BUFFER_VIEWS,
    GLTF_CAMERAS,
    GLTF_IMAGES,
    GLTF_MATERIALS,
    GLTF_MESHES,
    GLTF_NODES,
    GLTF_SAMPLERS,
    GLTF_SCENES,
    GLTF_SKINS,
    GLTF_TEXTURES,
    GLTF_LIST_COUNT,
} GltfList;

typedef struct {
    const uint8_t *bytes; // NULL if there are none
    size_t size;
} ByteSpan;

// An entry of one of the top-level lists. Each is read when it is first needed.
typedef struct {
    const cJSON *json;
    GltfList list;
    int number;
    int index;                      // of what it became in the model, or MODEL_NONE
    ByteSpan data;                  // a buffer's or a view's
    struct AccessorCache *accessor; // an accessor's
} GltfItem;

typedef struct {
    Model *model;
    Error *error;
    bool failed;
    cJSON *root;
    struct {
        GltfItem *items;
        int count;
    } lists[GLTF_LIST_COUNT];
    ByteSpan binary_chunk;
    LIST(Bytes) files;    // the model's own, then those of its buffers
    size_t memory_left;   // bytes: a small file may not expand without bound
    int default_material; // MODEL_NONE until a primitive needs it
    void *meshopt;        // the library, once it is open
    Arena arena;
} Gltf;

// Reads the file and its JSON. Call gltf_close whatever the result.
bool gltf_open(Gltf *gltf, Model *model, Error *error);
void gltf_close(Gltf *gltf);

// Reads another of the model's files, which lasts until gltf_close.
ByteSpan gltf_read_file(Gltf *gltf, const char *path);

// ---- Failure

static inline bool gltf_ok(const Gltf *gltf) {
    return !gltf->failed;
}

// "is damaged: nodes[3]: ...". `item` may be NULL. Returns false.
bool gltf_fail(Gltf *gltf, const GltfItem *item, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Runs `call`, which may set gltf->error, unless something has already failed.
#define GLTF_TRY(gltf, call) (gltf_ok(gltf) && ((call) || ((gltf)->failed = true, false)))

// ---- Memory

// Charges `count` things of `size` bytes against what the file may expand to.
bool gltf_charge(Gltf *gltf, size_t count, size_t size);

// Zeroed and charged memory, or NULL.
void *gltf_allocate(Gltf *gltf, Arena *arena, size_t count, size_t size);

// ---- JSON. `json` may be NULL, and `item` is the one that it lies in, for messages.

static inline const cJSON *gltf_member(const cJSON *json, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(json, key);
}

static inline const cJSON *gltf_extension(const cJSON *json, const char *name) {
    return gltf_member(gltf_member(json, "extensions"), name);
}

bool gltf_text_is(const cJSON *json, const char *key, const char *text);

// A copy of the item's name that lasts as long as the model; "" if it has none.
const char *gltf_name(Gltf *gltf, const GltfItem *item);

// A whole number from 0 up to INT32_MAX.
int gltf_integer(Gltf *gltf, const GltfItem *item, const cJSON *json, const char *key, int absent);

// A finite number.
double gltf_number(Gltf *gltf, const GltfItem *item, const cJSON *json, const char *key,
                   double absent);

// Exactly `count` finite numbers. If the member is absent, `values` stay and the result is false.
bool gltf_numbers(Gltf *gltf, const GltfItem *item, const cJSON *json, const char *key,
                  double *values, int count);

// The entry of a top-level list that `number` refers to. NULL if `number` is.
GltfItem *gltf_item(Gltf *gltf, const GltfItem *item, const cJSON *number, GltfList list);

// The same for a member that must be there.
GltfItem *gltf_required(Gltf *gltf, const GltfItem *item, const cJSON *json, const char *key,
                        GltfList list);
