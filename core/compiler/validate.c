#include "core/compiler/validate.h"

#include <spirv/unified1/spirv.h>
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

// OpenGL allows `uniform bool`, which the validator takes for memory that the host can see. So it
// is shown a copy in which such plain uniforms are private variables.
static void make_uniforms_private(uint32_t *words, size_t count) {
    enum { HEADER_WORDS = 5 };
    for (size_t at = HEADER_WORDS, length; at < count; at += length) {
        const SpvOp op = words[at] & SpvOpCodeMask;
        const size_t storage = op == SpvOpTypePointer ? 2 : op == SpvOpVariable ? 3 : SIZE_MAX;
        length = words[at] >> SpvWordCountShift;
        if (length == 0 || length > count - at)
            return;
        if (storage < length && words[at + storage] == SpvStorageClassUniformConstant)
            words[at + storage] = SpvStorageClassPrivate;
    }
}

static bool validate_copy(const Tool *tool, const void *spirv, size_t size, Error *error) {
    uint32_t *words = memory_new(size, 1, error);
    if (!words)
        return false;
    make_uniforms_private(memcpy(words, spirv, size), size / sizeof *words);
    const bool ok = run_validator(tool, words, size, error);
    free(words);
    return ok;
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
    if (!known && !validate_copy(&tool, spirv, size, error))
        return false;
    if (!known)
        cache_put(key, "", 0);
    return true;
}
