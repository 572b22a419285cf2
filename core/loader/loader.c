// The loader's errors, notes and memory.
#include "core/loader/loader.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "core/os/file.h"

enum { MAX_NOTES = 40 };

// Messages quote the user's text, and must stay one line that cannot steer a terminal.
static void replace_controls(char *text) {
    for (; *text; text++)
        if (iscntrl((unsigned char)*text))
            *text = '?';
}

// Objects that share an effect would each repeat its messages. If memory runs out, they do.
static bool was_reported(Loader *loader, const char *message) {
    const Digest key = cache_key("message", message, strlen(message));
    if (digest_map_get(&loader->cache, key))
        return true;
    Error ignored;
    digest_map_put(&loader->cache, key, loader, &ignored);
    return false;
}

bool loader_raise(Loader *loader, const char *place) {
    const SceneSource *source = loader->source;
    Error *error = &loader->error;
    if (loader->stopped)
        return false;
    if (place)
        error_prefix(error, "%s", place);
    replace_controls(error->message);
    if (loader->error_count++ == 0)
        *loader->first_error = *error;
    if (source->report && !was_reported(loader, error->message))
        source->report(source->report_context, error);
    loader->stopped = !source->report || error->kind != ERROR_INPUT;
    return false;
}

bool loader_fail(Loader *loader, const char *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    loader->error.kind = ERROR_INPUT;
    vsnprintf(loader->error.message, sizeof loader->error.message, format, arguments);
    va_end(arguments);
    return loader_raise(loader, place);
}

bool loader_note(Loader *loader, const char *format, ...) {
    char text[sizeof loader->error.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    replace_controls(text);
    if (was_reported(loader, text))
        return true;
    if (loader->store->notes.count == MAX_NOTES) {
        loader->omitted_notes++;
        return true;
    }
    const char *note = loader_format(loader, &loader->store->arena, "%s", text);
    return note && loader_append(loader, &loader->store->notes, note);
}

bool loader_end_notes(Loader *loader) {
    if (loader->omitted_notes == 0)
        return true;
    const char *note =
        loader_format(loader, &loader->store->arena, "and %d more", loader->omitted_notes);
    return note && loader_append(loader, &loader->store->notes, note);
}

bool loader_add_input(Loader *loader, const char *path) {
    if (loader->source->saw_input)
        loader->source->saw_input(loader->source->input_context, path);
    const char *copy = loader_format(loader, &loader->store->arena, "%s", path);
    return copy && loader_append(loader, &loader->store->inputs, copy);
}

bool loader_add_sources(Loader *loader, const Sources *sources) {
    for (size_t i = 0; i < sources->paths.count; i++)
        if (!loader_add_input(loader, sources->paths.items[i]))
            return false;
    return true;
}

void *loader_checked(Loader *loader, void *block) {
    if (!block) {
        (void)fail_memory(&loader->error);
        loader_raise(loader, NULL);
    }
    return block;
}

void *loader_scratch(Loader *loader, size_t count, size_t size) {
    return loader_checked(loader, arena_new(&loader->scratch, count, size, &loader->error));
}

void *loader_lasting(Loader *loader, size_t count, size_t size) {
    return loader_checked(loader, arena_new(&loader->store->arena, count, size, &loader->error));
}

Digest cache_key(const char *kind, const void *bytes, size_t size) {
    Digest key = {0};
    digest_add_text(&key, kind);
    digest_add(&key, bytes, size);
    return key;
}

Digest cache_address_key(const char *kind, const void *address) {
    const uintptr_t identity = (uintptr_t)address;
    return cache_key(kind, &identity, sizeof identity);
}

// The key is the folder's inode and the file's name. Links to one file from two folders get
// different keys, since the relative paths inside it lead to different files.
Digest cache_file_key(const char *kind, const char *path) {
    char folder[PATH_MAX];
    struct stat status;
    if (stat(path_folder(path, folder), &status) != 0)
        return cache_key(kind, path, strlen(path));
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    Digest key = cache_key(kind, identity, sizeof identity);
    digest_add_text(&key, path_file_name(path));
    return key;
}

void *loader_cached(Loader *loader, Digest key, size_t size, bool *is_new) {
    void *block = digest_map_get(&loader->cache, key);
    *is_new = !block;
    if (block)
        return block;
    block = loader_scratch(loader, 1, size);
    if (block && !digest_map_put(&loader->cache, key, block, &loader->error))
        return loader_checked(loader, NULL);
    return block;
}
