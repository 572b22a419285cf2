#include "core/compiler/validate.h"

#include <stdlib.h>

#include "core/compiler/cache.h"
#include "core/compiler/tool.h"
#include "core/os/subprocess.h"

// Unoptimised HLSL keeps textures in variables, and the layout of blocks is nothing to us.
static bool run_validator(const Tool *tool, const void *spirv, size_t size, Error *error) {
    const char *const arguments[] = {tool->path, "--before-hlsl-legalization",
                                     "--skip-block-layout", "-", NULL};
    ProgramResult result;
    if (!subprocess_run(
            &(ProgramCall){arguments, "spirv-tools", .input = spirv, .input_size = size}, &result,
            error))
        return false;
    if (result.exit_code != 0)
        error_set(error, ERROR_INPUT, "glslang made invalid SPIR-V of the shader (%.*s)",
                  (int)strcspn(result.log, "\n"), result.log);
    free(result.log);
    return result.exit_code == 0;
}

bool spirv_validate(const void *spirv, size_t size, Error *error) {
    Tool tool;
    Digest key = {0};
    if (!tool_find(&tool, "spirv-val", "spirv-tools", &key, error))
        return false;
    digest_add(&key, spirv, size);
    Bytes entry = {0};
    const bool known = cache_get(key, &entry);
    free(entry.items);
    if (!known && !run_validator(&tool, spirv, size, error))
        return false;
    if (!known)
        cache_put(key, "", 0);
    return true;
}
