#include "core/shader/glsl/glslang.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/limits.h"
#include "core/compiler/cache.h"
#include "core/compiler/spirv/interface.h"
#include "core/compiler/tool.h"
#include "core/os/file.h"
#include "core/os/subprocess.h"
#include "core/shader/glsl/glslang_log.h"

static const char program[] = "glslangValidator", package[] = "glslang-tools";

// OpenGL's rules (-G) are the only ones that keep uniforms' initialisers.
#define GLSL_OPTIONS "-G", "--auto-map-locations", "--auto-map-bindings", "--stdin", "-S", "frag"

enum { MAX_MEMORY = 1 << 30 }; // bytes; the largest real shaders need under a tenth of it

static bool is_module(const Bytes *answer) {
    static const uint32_t magic = 0x07230203;
    return answer->count >= sizeof magic && memcmp(answer->items, &magic, sizeof magic) == 0;
}

// The answer is the module, or else what glslang printed, with a NUL.
static bool run(const Tool *tool, const Listing *listing, int output, Bytes *answer, Error *error) {
    const ProgramCall call = {
        .arguments = (const char *[]){tool->path, GLSL_OPTIONS, "-Od", "-o", LENT_FILE_0, NULL},
        .package = package,
        .input = listing->text.items,
        .input_size = listing->text.count,
        .files = {output},
        .file_count = 1,
        .time_limit = LIMIT_SHADER_SECONDS,
        .memory_limit = MAX_MEMORY};
    ProgramResult result;
    if (!subprocess_run(&call, &result, error))
        return (result.crashed || result.timed_out) &&
               fail_input(error,
                          "is too complex for glslang, whose limits are %d seconds and %d GiB",
                          LIMIT_SHADER_SECONDS, MAX_MEMORY >> 30);
    answer->count = 0;
    const bool ok = result.exit_code == 0
                        ? file_read_descriptor(output, "the compiled shader",
                                               SHADER_MAX_MODULE_BYTES, answer, error)
                        : bytes_append(answer, result.log, strlen(result.log) + 1, error);
    free(result.log);
    return ok;
}

static bool ask(const Listing *listing, Bytes *answer, Error *error) {
    static const char *const options[] = {GLSL_OPTIONS};
    Tool tool;
    Digest key = {0};
    if (!tool_find(&tool, program, package, &key, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(options); i++)
        digest_add_text(&key, options[i]);
    digest_add(&key, listing->text.items, listing->text.count);
    if (cache_get(key, answer))
        return true;
    const int output = memfd_create("spirv", MFD_CLOEXEC);
    if (output < 0)
        return fail_system(error, "cannot run %s: %s", program, strerror(errno));
    const bool ok = run(&tool, listing, output, answer, error);
    close(output);
    if (ok && (is_module(answer) || glslang_log_has_fault((const char *)answer->items)))
        cache_put(key, answer->items, answer->count);
    return ok;
}

bool glslang_compile(const Listing *listing, const char *name, Bytes *spirv, Rejection *rejection,
                     Error *error) {
    *rejection = (Rejection){0};
    if (!ask(listing, spirv, error))
        return fail_within(error, "%s", name);
    if (is_module(spirv))
        return true;
    if (list_append(spirv, 0, error))
        glslang_log_explain((const char *)spirv->items, listing, name, rejection, error);
    return false;
}
