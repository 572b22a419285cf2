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

#define TO_SPIRV "--auto-map-locations", "--auto-map-bindings", "-Od", "-o", LENT_FILE_0
#define HLSL                                                                                       \
    "-D", "-V", "-e", entry_point, "--hlsl-dx9-compatible", "--keep-uncalled",                     \
        "-fhlsl_functionality1"

static const char entry_point[] = HLSL_ENTRY_POINT;

// OpenGL's rules (-G) are the only ones that keep uniforms' initialisers.
static const char *const options[][20] = {
    [GLSLANG_GLSL] = {"-G", TO_SPIRV, "--stdin", "-S", "frag"},
    [GLSLANG_HLSL_VERTEX] = {HLSL, TO_SPIRV, "--stdin", "-S", "vert"},
    [GLSLANG_HLSL_FRAGMENT] = {HLSL, TO_SPIRV, "--stdin", "-S", "frag"},
    [GLSLANG_PREPROCESS_HLSL] = {"-D", "-E", "--stdin", "-S", "frag"}};

enum { MAX_MEMORY = 1 << 30 }; // bytes; the largest real shaders need under a tenth of it

// An answer is the output and then SUCCEEDED, or else what glslang printed and then a NUL.
enum { SUCCEEDED = 1 };

static bool succeeded(const Bytes *answer) {
    return answer->count > 0 && answer->items[answer->count - 1] == SUCCEEDED;
}

static bool take_text(void *answer, const void *bytes, size_t size, Error *error) {
    if (((const Bytes *)answer)->count + size > SHADER_MAX_MODULE_BYTES)
        return fail_input(error, "its macros expand to over %d MiB", SHADER_MAX_MODULE_BYTES >> 20);
    return bytes_append(answer, bytes, size, error);
}

static bool run(const Tool *tool, GlslangJob job, const Listing *listing, int output, Bytes *answer,
                Error *error) {
    const char *arguments[COUNT_OF(*options) + 2] = {tool->path};
    memcpy(arguments + 1, options[job], sizeof options[job]);
    const bool prints = job == GLSLANG_PREPROCESS_HLSL;
    const ProgramCall call = {.arguments = arguments,
                              .package = package,
                              .input = listing->text.items,
                              .input_size = listing->text.count,
                              .output = prints ? take_text : NULL,
                              .output_context = answer,
                              .files = {output},
                              .file_count = 1,
                              .time_limit = LIMIT_SHADER_SECONDS,
                              .memory_limit = MAX_MEMORY};
    ProgramResult result;
    answer->count = 0;
    if (!subprocess_run(&call, &result, error))
        return (result.crashed || result.timed_out) &&
               fail_input(error,
                          "is too complex for glslang, whose limits are %d seconds and %d GiB",
                          LIMIT_SHADER_SECONDS, MAX_MEMORY >> 30);
    if (result.exit_code != 0)
        answer->count = 0;
    const bool ok =
        result.exit_code == 0
            ? (prints || file_read_descriptor(output, "the compiled shader",
                                              SHADER_MAX_MODULE_BYTES, answer, error)) &&
                  list_append(answer, SUCCEEDED, error)
            : bytes_append(answer, result.log, strlen(result.log) + 1, error);
    free(result.log);
    return ok;
}

static bool ask(GlslangJob job, const Listing *listing, Bytes *answer, Error *error) {
    Tool tool;
    Digest key = {0};
    if (!tool_find(&tool, program, package, &key, error))
        return false;
    for (const char *const *option = options[job]; *option; option++)
        digest_add_text(&key, *option);
    digest_add(&key, listing->text.items, listing->text.count);
    if (cache_get(key, answer))
        return true;
    const int output = memfd_create("spirv", MFD_CLOEXEC);
    if (output < 0)
        return fail_system(error, "cannot run %s: %s", program, strerror(errno));
    const bool ok = run(&tool, job, listing, output, answer, error);
    close(output);
    if (ok && (succeeded(answer) || glslang_log_has_fault((const char *)answer->items)))
        cache_put(key, answer->items, answer->count);
    return ok;
}

bool glslang_run(GlslangJob job, const Listing *listing, const char *name, Bytes *output,
                 Rejection *rejection, Error *error) {
    *rejection = (Rejection){0};
    if (!ask(job, listing, output, error))
        return fail_within(error, "%s", name);
    if (succeeded(output)) {
        output->count--;
        return true;
    }
    if (list_append(output, 0, error))
        glslang_log_explain((const char *)output->items, listing, name, rejection, error);
    return false;
}
