// What all parts of loading share: memory, the cache, and the errors so far.
//
// A function that takes a Loader has already recorded its error when it returns false or NULL.
// Its caller goes on with whatever does not depend on it, until `stopped` is set.
#pragma once

#include "core/loader/source.h"
#include "core/scene/scene.h"
#include "core/scene/store.h"
#include "core/unity/project/project.h"

// A "did you mean" among the scene's own names takes linear time, so only the first errors get one.
enum { ERRORS_WITH_SUGGESTIONS = 10 };

typedef struct {
    const SceneSource *source;
    Scene *scene; // its frame_count is 0 until its times are known
    SceneStore *store;
    Arena scratch;   // for what is not needed once the scene is loaded
    DigestMap cache; // everything that is read, built or reported only once

    Error error; // for calls outside core/loader to fill in, before loader_raise
    Error *first_error;
    int error_count;
    bool stopped;
    int omitted_notes;

    LIST(cJSON *) documents;
    DigestMap origins; // see origin.h
    const struct Node *named_effects;
    bool has_audio;      // the scene names a track, even if it failed to load
    bool reads_waveform; // a shader that is drawn has the audio as a channel
    LIST(struct TextureSource *) texture_sources;
    LIST(struct MaterialBuilder *) materials;
    UnityProjects unity_projects;

    // The rate that is furthest from closing an exact loop, and the factor that it would need.
    const char *slowest_rate;
    double slowest_rate_factor;
} Loader;

// Records loader->error, with `place` in front unless that is NULL. Returns false.
bool loader_raise(Loader *loader, const char *place);

// Records an input error. Returns false.
bool loader_fail(Loader *loader, const char *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Adds a line to Scene.notes, unless it is there already.
bool loader_note(Loader *loader, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Adds "and N more" if some notes were left out.
bool loader_end_notes(Loader *loader);

bool loader_add_input(Loader *loader, const char *path);
bool loader_add_sources(Loader *loader, const Sources *sources);

// Zeroed memory: scratch is freed when loading ends, and lasting with the scene.
void *loader_scratch(Loader *loader, size_t count, size_t size);
void *loader_lasting(Loader *loader, size_t count, size_t size);

// Records that an allocation failed. Returns false.
#define loader_fail_memory(loader) ((void)loader_checked(loader, NULL), false)

// Returns the result of an allocation, and records "out of memory" if it is NULL.
void *loader_checked(Loader *loader, void *block);

#define loader_format(loader, arena, ...)                                                          \
    ((char *)loader_checked(loader, arena_format(arena, &(loader)->error, __VA_ARGS__)))
#define loader_append(loader, list, item)                                                          \
    (list_append(list, item, &(loader)->error) || loader_raise(loader, NULL))

// A key for the cache. Keys of different kinds never collide.
Digest cache_key(const char *kind, const void *bytes, size_t size);

// The same for the identity of something in memory.
Digest cache_address_key(const char *kind, const void *address);

// The same for a file, however the path to its folder is spelt.
Digest cache_file_key(const char *kind, const char *path);

// The scratch block of `size` bytes that belongs to a key. It is zeroed when *is_new is set.
void *loader_cached(Loader *loader, Digest key, size_t size, bool *is_new);
