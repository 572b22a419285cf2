// Running assimp: loading the library, serving it files, and keeping it within limits.
#include "core/model/import_assimp.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/base/names.h"
#include "core/os/file.h"
#include "core/os/resolve_path.h"

// What assimp may use: a base, and more for each megabyte of the files that it opens.
enum { BASE_SECONDS = 5, SECONDS_A_MEGABYTE = 1, BASE_MEGABYTES = 512, MEGABYTES_A_MEGABYTE = 200 };

typedef struct {
    const char *path;
    const char *alias; // the name under which assimp is given `contents`; it picks the importer
    Bytes contents;
    Names buffers; // the paths of the other files that were opened
    Error trouble; // the first reason to refuse the file that assimp's own message would hide
    struct rlimit time, space; // as the process was started
    size_t space_in_use, bytes_opened;
    Arena arena;
} Import;

static void lower_limit(int resource, struct rlimit original, rlim_t value) {
    if (value < original.rlim_cur)
        original.rlim_cur = value;
    setrlimit(resource, &original);
}

static void allow_for(Import *import, size_t bytes) {
    import->bytes_opened += bytes;
    lower_limit(RLIMIT_CPU, import->time,
                BASE_SECONDS + (SECONDS_A_MEGABYTE * import->bytes_opened >> 20));
    lower_limit(RLIMIT_AS, import->space,
                import->space_in_use + ((size_t)BASE_MEGABYTES << 20) +
                    MEGABYTES_A_MEGABYTE * import->bytes_opened);
}

// The limit on address space starts from what is already mapped: terabytes, under a sanitizer.
static bool start_limits(Import *import, Error *error) {
    Bytes pages = {0};
    if (!file_read("/proc/self/statm", 4096, &pages, error))
        return false;
    import->space_in_use = strtoull((const char *)pages.items, NULL, 10) * sysconf(_SC_PAGESIZE);
    free(pages.items);
    getrlimit(RLIMIT_CPU, &import->time);
    getrlimit(RLIMIT_AS, &import->space);
    allow_for(import, import->contents.count);
    return true;
}

static void end_limits(const Import *import) {
    setrlimit(RLIMIT_CPU, &import->time);
    setrlimit(RLIMIT_AS, &import->space);
}

static size_t served_read(struct aiFile *file, char *bytes, size_t size, size_t count) {
    return fread(bytes, size, count, (FILE *)file->UserData);
}

static size_t served_tell(struct aiFile *file) {
    return ftell((FILE *)file->UserData);
}

static enum aiReturn served_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    const int whence = origin == aiOrigin_SET   ? SEEK_SET
                       : origin == aiOrigin_CUR ? SEEK_CUR
                                                : SEEK_END;
    return fseek((FILE *)file->UserData, (long)offset, whence) ? aiReturn_FAILURE
                                                               : aiReturn_SUCCESS;
}

static size_t served_size(struct aiFile *file) {
    const size_t place = served_tell(file);
    served_seek(file, 0, aiOrigin_END);
    const size_t size = served_tell(file);
    served_seek(file, place, aiOrigin_SET);
    return size;
}

static FILE *open_buffer(Import *import, const char *uri, Error *error) {
    const char *name = gltf_decode_uri(&import->arena, uri, error), *path;
    if (!name || !resolve_path(&import->arena, import->path, name, &path, error))
        return NULL;
    if (!path) {
        error_set(error, ERROR_INPUT, "its buffer \"%s\" was not found", name);
        return NULL;
    }
    return names_add(&import->buffers, path, &(int){0}, error)
               ? file_open_stream(path, LIMIT_MESH_BYTES, error)
               : NULL;
}

static struct aiFile *serve(struct aiFileIO *io, const char *name, const char *mode) {
    (void)mode;
    Import *import = (Import *)io->UserData;
    if (import->trouble.kind != ERROR_NONE)
        return NULL;
    const size_t known = import->buffers.list.count;
    struct aiFile *file = arena_new(&import->arena, 1, sizeof *file, &import->trouble);
    FILE *stream = !file ? NULL
                   : strcmp(name, import->alias) == 0
                       ? fmemopen(import->contents.items, import->contents.count, "r")
                       : open_buffer(import, name, &import->trouble);
    if (!stream)
        return NULL;
    *file = (struct aiFile){.ReadProc = served_read,
                            .TellProc = served_tell,
                            .FileSizeProc = served_size,
                            .SeekProc = served_seek,
                            .UserData = (char *)stream};
    if (import->buffers.list.count > known)
        allow_for(import, served_size(file));
    return file;
}

static void close_served(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    fclose((FILE *)file->UserData);
}

// Some faults show only in the log: assimp drops faces, and it offers a file that the right
// importer turned down to some forty others. Once there is trouble no file is served, so they see
// nothing.
static void watch_log(const char *message, char *context) {
    static const struct {
        const char *sign, *cause;
    } faults[] = {
        {"out-of-range indices", "a face has a vertex index that is out of range"},
        {"not compatible with the TRIANGLES mode", "is damaged: its last triangle lacks a corner"},
        {"File extension not known", "is damaged: its header or its JSON is not valid"},
    };
    Error *trouble = &((Import *)context)->trouble;
    for (size_t i = 0; i < COUNT_OF(faults) && trouble->kind == ERROR_NONE; i++)
        if (strstr(message, faults[i].sign))
            error_set(trouble, ERROR_INPUT, "%s", faults[i].cause);
}

static bool choose_importer(Import *import, ImportFormat format, Gltf *gltf, Error *error) {
    Bytes *contents = &import->contents;
    const size_t mark_size = text_byte_order_mark_size(contents->items, contents->count);
    contents->count -= mark_size;
    memmove(contents->items, contents->items + mark_size, contents->count + 1);
    if (format == IMPORT_GLTF) {
        if (!gltf_parse(gltf, contents, error))
            return false;
        import->alias = gltf->binary ? "model.glb" : "model.gltf";
        return true;
    }
    import->alias = "model.fbx";
    return memmem(contents->items, contents->count < 4096 ? contents->count : 4096, "FBX", 3) ||
           fail_input(error, "is not an FBX file");
}

bool import_has_memory(Error *error) {
    void *allowance = memory_aligned(BASE_MEGABYTES, 1 << 20, error);
    const bool granted = allowance != NULL;
    free(allowance);
    return granted;
}

static bool fail_with_message(const char *message, Error *error) {
    if (strstr(message, "bad_alloc"))
        return fail_input(error,
                          "is damaged: reading it took far more memory than its size allows");
    error_set(error, ERROR_INPUT, "is damaged or cut off: %s", message);
    for (char *c = error->message; *c; c++)
        *c = iscntrl((unsigned char)*c) ? ' ' : *c;
    return false;
}

#define ASSIMP_FUNCTION(library, name) ((__typeof__(name) *)dlsym(library, #name))

// The library is loaded here and not linked, which would add to the start of every run.
static bool run_assimp(Import *import, void *library, const struct aiScene **scene, Error *error) {
    ASSIMP_FUNCTION(library, aiAttachLogStream)(&(struct aiLogStream){watch_log, (char *)import});
    struct aiFileIO io = {serve, close_served, (char *)import};
    *scene = ASSIMP_FUNCTION(library, aiImportFileEx)(import->alias,
                                                      aiProcess_ValidateDataStructure, &io);
    if (import->trouble.kind != ERROR_NONE) {
        *error = import->trouble;
        return false;
    }
    if (*scene)
        return true;
    end_limits(import);
    return import_has_memory(error) &&
           fail_with_message(ASSIMP_FUNCTION(library, aiGetErrorString)(), error);
}

bool import_with_assimp(const char *path, ImportFormat format, ModelBuilder *draft, Error *error) {
    void *library = dlopen(ASSIMP_SONAME, RTLD_LAZY);
    if (!library)
        return fail_system(error, "glTF and FBX need the assimp library: %s", dlerror());
    Import import = {.path = path};
    Gltf gltf;
    const struct aiScene *scene;
    if (!file_read(path, LIMIT_MESH_BYTES, &import.contents, error) ||
        !start_limits(&import, error) || !choose_importer(&import, format, &gltf, error) ||
        !run_assimp(&import, library, &scene, error))
        return false;
    // Instances may make far more than the file holds; LIMIT_TRIANGLES bounds them.
    end_limits(&import);
    for (size_t i = 0; i < import.buffers.list.count; i++) {
        const char *buffer = import.buffers.list.items[i];
        Blob blob;
        if (!builder_add_blob(draft, buffer, strlen(buffer), &blob, error) ||
            !list_append(&draft->buffer_paths, blob, error))
            return false;
    }
    return import_convert(scene, format == IMPORT_GLTF ? &gltf : NULL, draft, error);
}
