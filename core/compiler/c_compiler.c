// A library is loaded from a file in memory, so it does not matter if the cache is trimmed
// meanwhile or lies on a file system that forbids execution.
#include "core/compiler/c_compiler.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/embed.h"
#include "core/compiler/cache.h"
#include "core/compiler/tool.h"
#include "core/os/file.h"
#include "core/simd/isa.h"

EMBED_TEXT(header_prelude, "core/compiler/runtime/prelude.h");
EMBED_TEXT(header_abi, "core/compiler/runtime/abi.h");
EMBED_TEXT(header_lookup_kind, "core/compiler/runtime/lookup_kind.h");
EMBED_TEXT(header_operations, "core/compiler/runtime/operations.h");
EMBED_TEXT(header_elementary, "core/compiler/runtime/elementary.h");
EMBED_TEXT(header_block, "core/simd/block.h");
EMBED_TEXT(header_gather, "core/simd/gather.h");
EMBED_TEXT(header_intrinsics, "core/simd/intrinsics.h");
EMBED_TEXT(header_lanes, "core/simd/lanes.h");
EMBED_TEXT(header_lanes_math, "core/simd/lanes_math.h");

static const struct {
    const char *name, *text;
} headers[] = {
    {"core/compiler/runtime/prelude.h", header_prelude},
    {"core/compiler/runtime/abi.h", header_abi},
    {"core/compiler/runtime/lookup_kind.h", header_lookup_kind},
    {"core/compiler/runtime/operations.h", header_operations},
    {"core/compiler/runtime/elementary.h", header_elementary},
    {"core/simd/block.h", header_block},
    {"core/simd/gather.h", header_gather},
    {"core/simd/intrinsics.h", header_intrinsics},
    {"core/simd/lanes.h", header_lanes},
    {"core/simd/lanes_math.h", header_lanes_math},
};

enum { MAX_LIBRARY_BYTES = 256 << 20 };

// The user's flags come between these. Equal pixels depend on the second set.
#define DEFAULT_FLAGS "-std=gnu11 -pipe -shared -fPIC -nostartfiles -fno-stack-protector"
#define REQUIRED_FLAGS                                                                             \
    "-ffp-contract=off -fno-fast-math -fno-math-errno -fno-strict-aliasing -I. -o shader.so "      \
    "shader.c"

// The caller is AVX code too, so nothing is gained by clearing the registers' upper halves.
static const char *const isa_flags[ISA_COUNT] = {
    [ISA_BASELINE] = "-DLANES_BASELINE",
    [ISA_AVX2] = "-DLANES_AVX2 -mno-vzeroupper -mavx2 -mfma -mbmi -mbmi2 -mpopcnt",
    [ISA_AVX512] = ("-DLANES_AVX512 -mno-vzeroupper -mavx512f -mavx512bw -mavx512dq -mavx512vl "
                    "-mbmi -mbmi2 -mpopcnt"),
};

typedef struct {
    char text[2048];
    const char *words[TOOL_MAX_ARGUMENTS + 2]; // the program, its arguments and NULL
    Tool tool;
    Digest key;
} Command;

static bool make_command(Command *command, CompileOptions options, Error *error) {
    const char *chosen = getenv("SONARFX_CC") ?: "";
    chosen += strspn(chosen, " ");
    chosen = *chosen ? chosen : "cc";
    const int name_length = strcspn(chosen, " ");
    const size_t length = snprintf(
        command->text, sizeof command->text, "%.*s -O%d %s %s %s -Werror=frame-larger-than=%zu %s",
        name_length, chosen, options.optimisation, DEFAULT_FLAGS, chosen + name_length,
        isa_flags[isa_current()], options.max_frame_bytes, REQUIRED_FLAGS);
    digest_add_text(&command->key, command->text);
    int count = 0;
    for (char *rest = command->text, *word; (word = strtok_r(rest, " ", &rest));)
        if (count++ <= TOOL_MAX_ARGUMENTS)
            command->words[count - 1] = word;
    if (length >= sizeof command->text || count > TOOL_MAX_ARGUMENTS)
        return fail_input(error, "SONARFX_CC is too long");
    return tool_find(&command->tool, command->words[0], "gcc", &command->key, error);
}

static bool fail_to_compile(const Command *command, const char *log, Error *error) {
    if (strstr(log, "frame-larger-than"))
        return fail_input(error, "the shader is too large: it holds too many values at once");
    const char *cause = strstr(log, "error") ?: log;
    return fail_system(error, "the C compiler %s failed: %.*s", command->tool.path,
                       (int)strcspn(cause, "\n"), cause);
}

static bool compile_in(const char *folder, const Command *command, const Bytes *source,
                       Bytes *binary, Error *error) {
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        if (!cache_write_file(folder, headers[i].name, headers[i].text, strlen(headers[i].text),
                              error))
            return false;
    bool succeeded;
    if (!cache_write_file(folder, "shader.c", source->items, source->count, error) ||
        !tool_run(&command->tool, command->words + 1, folder, binary, &succeeded, error))
        return false;
    if (!succeeded)
        return fail_to_compile(command, (const char *)binary->items, error);
    char path[PATH_MAX + sizeof "/shader.so"];
    snprintf(path, sizeof path, "%s/shader.so", folder);
    return file_read(path, MAX_LIBRARY_BYTES, binary, error);
}

static bool find_or_compile(const Bytes *source, CompileOptions options, Bytes *binary,
                            Error *error) {
    Command command = {0};
    if (!make_command(&command, options, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        digest_add_text(&command.key, headers[i].text);
    digest_add(&command.key, source->items, source->count);
    if (cache_get(command.key, binary))
        return true;
    char folder[PATH_MAX];
    if (!cache_make_workspace(folder, error))
        return false;
    const bool compiled = compile_in(folder, &command, source, binary, error);
    cache_remove_workspace(folder);
    if (compiled)
        cache_put(command.key, binary->items, binary->count);
    return compiled;
}

static bool fail_to_load(const char *cause, Error *error) {
    return fail_system(error, "cannot load compiled code: %s", cause);
}

static bool open_binary(Library *library, const Bytes *binary, Error *error) {
    const int file = memfd_create("shader", MFD_CLOEXEC);
    if (file < 0)
        return fail_to_load(strerror(errno), error);
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    const bool written = write(file, binary->items, binary->count) == (ssize_t)binary->count;
    *library = (Library){written ? dlopen(path, RTLD_NOW) : NULL, file};
    if (!library->handle)
        close(file);
    return library->handle || fail_to_load(written ? dlerror() : "out of memory", error);
}

bool library_load(Library *library, const Bytes *source, CompileOptions options, Error *error) {
    Bytes binary = {0};
    const bool loaded =
        find_or_compile(source, options, &binary, error) && open_binary(library, &binary, error);
    free(binary.items);
    return loaded;
}

void *library_symbol(const Library *library, const char *name, Error *error) {
    void *symbol = dlsym(library->handle, name);
    if (!symbol)
        fail_to_load(dlerror(), error);
    return symbol;
}

void library_close(Library *library) {
    if (library->handle) {
        dlclose(library->handle);
        close(library->file);
    }
    *library = (Library){0};
}
