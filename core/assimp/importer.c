#include "core/assimp/importer.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/version.h>
#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/os/file.h"

// What assimp may use: a base, and more for each megabyte of the file.
enum { BASE_SECONDS = 5, SECONDS_A_MEGABYTE = 1, BASE_MEGABYTES = 512, MEGABYTES_A_MEGABYTE = 200 };

typedef struct {
    const AssimpJob *job;
    Error trouble; // the first reason to refuse the file that assimp's own message would hide
    struct rlimit time, space; // as the process was started
    Arena arena;
} Import;

// ---- Limits

static void lower_limit(int resource, struct rlimit *original, rlim_t value) {
    getrlimit(resource, original);
    setrlimit(resource, &(struct rlimit){value < original->rlim_cur ? value : original->rlim_cur,
                                         original->rlim_max});
}

// The limit on address space starts from what is already mapped: terabytes, under a sanitizer.
static bool start_limits(Import *import, Error *error) {
    Bytes pages = {0};
    if (!file_read("/proc/self/statm", 4096, &pages, error))
        return false;
    const size_t mapped = strtoull((const char *)pages.items, NULL, 10) * sysconf(_SC_PAGESIZE);
    free(pages.items);
    const size_t size = import->job->size;
    lower_limit(RLIMIT_CPU, &import->time, BASE_SECONDS + (SECONDS_A_MEGABYTE * size >> 20));
    lower_limit(RLIMIT_AS, &import->space,
                mapped + ((size_t)BASE_MEGABYTES << 20) + MEGABYTES_A_MEGABYTE * size);
    return true;
}

static void end_limits(const Import *import) {
    setrlimit(RLIMIT_CPU, &import->time);
    setrlimit(RLIMIT_AS, &import->space);
}

bool assimp_has_memory(Error *error) {
    void *allowance = memory_aligned(BASE_MEGABYTES, 1 << 20, error);
    const bool granted = allowance != NULL;
    free(allowance);
    return granted;
}

// ---- Serving the file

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

static struct aiFile *serve(struct aiFileIO *io, const char *name, const char *mode) {
    (void)mode;
    Import *import = (Import *)io->UserData;
    const AssimpJob *job = import->job;
    if (import->trouble.kind != ERROR_NONE || strcmp(name, job->alias) != 0)
        return NULL;
    struct aiFile *file = arena_new(&import->arena, 1, sizeof *file, &import->trouble);
    FILE *stream = file ? fmemopen(job->bytes, job->size, "r") : NULL;
    if (!stream)
        return NULL;
    *file = (struct aiFile){.ReadProc = served_read,
                            .TellProc = served_tell,
                            .FileSizeProc = served_size,
                            .SeekProc = served_seek,
                            .UserData = (char *)stream};
    return file;
}

static void close_served(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    fclose((FILE *)file->UserData);
}

// ---- Running

// Some faults show only in the log: assimp drops faces, and it offers a file that the right
// importer turned down to some forty others. Once there is trouble no file is served, so they see
// nothing.
static void watch_log(const char *message, char *context) {
    static const struct {
        const char *sign, *cause;
    } faults[] = {
        {"out-of-range indices", "a face has a vertex index that is out of range"},
        {"Invalid accessor without data",
         "has a Draco mesh of over 65536 vertices, which assimp 5.2 "
         "cannot decode; export it without Draco"},
        {"File extension not known", "is damaged: its header is not valid"},
    };
    Error *trouble = &((Import *)context)->trouble;
    for (size_t i = 0; i < COUNT_OF(faults) && trouble->kind == ERROR_NONE; i++)
        if (strstr(message, faults[i].sign))
            error_set(trouble, ERROR_INPUT, "%s", faults[i].cause);
}

static void explain(const char *message, Error *error) {
    if (strstr(message, "bad_alloc"))
        error_set(error, ERROR_INPUT,
                  "is damaged: reading it took far more memory than its size allows");
    else
        error_set(error, ERROR_INPUT, "is damaged or cut off: %s", message);
    for (char *c = error->message; *c; c++)
        *c = iscntrl((unsigned char)*c) ? ' ' : *c;
}

#define ASSIMP_FUNCTION(library, name) ((__typeof__(name) *)dlsym(library, #name))

// The library is opened here and not linked, which would add to the start of every run.
bool assimp_import(const AssimpJob *job, const struct aiScene **scene, Error *error) {
    static Import import; // the log keeps its address
    void *library = dlopen(ASSIMP_SONAME, RTLD_LAZY);
    if (!library)
        return fail_system(error, "it needs the assimp library: %s", dlerror());
    import.job = job;
    if (!start_limits(&import, error))
        return false;
    const int version = (int)(100 * ASSIMP_FUNCTION(library, aiGetVersionMajor)() +
                              ASSIMP_FUNCTION(library, aiGetVersionMinor)());
    if (job->prepare)
        job->prepare(job->context, version, job->bytes, job->size);
    ASSIMP_FUNCTION(library, aiAttachLogStream)(&(struct aiLogStream){watch_log, (char *)&import});
    struct aiFileIO io = {serve, close_served, (char *)&import};
    *scene =
        ASSIMP_FUNCTION(library, aiImportFileEx)(job->alias, aiProcess_ValidateDataStructure, &io);
    end_limits(&import);
    if (import.trouble.kind != ERROR_NONE) {
        *error = import.trouble;
        return false;
    }
    if (!*scene && assimp_has_memory(error))
        explain(ASSIMP_FUNCTION(library, aiGetErrorString)(), error);
    return *scene != NULL;
}
