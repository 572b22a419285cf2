#include "core/output/overwrite.h"

#include <errno.h>
#include <stdlib.h>

#include "core/base/digest.h"
#include "core/os/file.h"
#include "core/os/parallel.h"

bool overwrite_check_create(OverwriteCheck *check, const Scene *scene, bool force, Error *error) {
    *check = (OverwriteCheck){
        .force = force, .memory = memory_new(parallel_threads(), sizeof(InspectMemory), error)};
    for (int i = 0; scene && i < scene->input_count; i++) {
        struct stat status;
        if (stat(scene->inputs[i], &status) == 0 && !list_append(&check->inputs, status, error))
            return false;
    }
    return check->memory != NULL;
}

void overwrite_check_free(OverwriteCheck *check) {
    for (int i = 0; check->memory && i < parallel_threads(); i++)
        inspect_memory_free(&check->memory[i]);
    free(check->memory);
    free(check->inputs.items);
    *check = (OverwriteCheck){0};
}

// ---- The rule

static bool is_single_picture(const Contents *contents) {
    return contents->kind == OUTPUT_STILL || contents->kind == OUTPUT_FRAME;
}

// Its message continues a sentence that begins with the file's name.
static bool apply_rule(const ExistingFile *found, const Contents *next, Error *error) {
    const Contents *old = &found->contents;
    if (found->state == FILE_ABSENT || found->state == FILE_BROKEN)
        return true;
    if (found->state == FILE_FOREIGN)
        return fail_input(error, "is not %s that sonarfx wrote", output_kind_name(next->kind));
    if (found->state == FILE_ALTERED)
        return fail_input(error, "was altered after sonarfx wrote it");
    if (old->is_exr != next->is_exr)
        return fail_input(error, "is %s EXR file, despite its name", old->is_exr ? "an" : "no");
    if (old->kind == OUTPUT_STILL && next->kind == OUTPUT_STILL)
        return true;
    // Between single pictures the number decides, so a frame that was copied to another frame's
    // name is merely stale.
    const bool numbered =
        is_single_picture(old) && is_single_picture(next) && old->frame != FRAME_AT_TIME;
    if (old->kind != next->kind && !numbered)
        return fail_input(error, "is %s, not %s", output_kind_name(old->kind),
                          output_kind_name(next->kind));
    return contents_check_no_loss(old, next, error);
}

bool overwrite_permit(const OverwriteCheck *check, const char *path, const ExistingFile *found,
                      const Contents *next, Error *error) {
    Error reason;
    return check->force || apply_rule(found, next, &reason) ||
           fail_input(error, "%s %s; choose another output, or give --force to lose it", path,
                      reason.message);
}

// ---- Looking at the file

// Also makes the refusals that `force` does not lift.
static bool read_version(const OverwriteCheck *check, const char *path, FileVersion *version,
                         Error *error) {
    struct stat status;
    *version = 0;
    if (stat(path, &status) != 0)
        return errno == ENOENT || errno == ENOTDIR || file_fail_to_read(path, error);
    for (size_t i = 0; i < check->inputs.count; i++) {
        const struct stat *input = &check->inputs.items[i];
        if (status.st_dev == input->st_dev && status.st_ino == input->st_ino)
            return fail_input(error, "%s is one of the scene's inputs; choose another output",
                              path);
    }
    const uint64_t facts[] = {status.st_ino, status.st_size, status.st_ctim.tv_sec,
                              status.st_ctim.tv_nsec};
    Digest digest = {0};
    digest_add(&digest, facts, sizeof facts);
    *version = digest.low | 1;
    return file_check_regular(path, &status, error);
}

bool overwrite_inspect(const OverwriteCheck *check, const char *path, OutputKind kind,
                       ExistingFile *found, FileVersion *version, Error *error) {
    FileVersion unused;
    return read_version(check, path, version ? version : &unused, error) &&
           inspect_file(path, kind, &check->memory[parallel_thread()], found, error);
}

bool overwrite_check(const OverwriteCheck *check, const char *path, const Contents *next,
                     FileVersion *approved, Error *error) {
    FileVersion version;
    ExistingFile found;
    if (!read_version(check, path, &version, error))
        return false;
    if (check->force || version == 0 || (approved && version == *approved))
        return true;
    if (!inspect_file(path, next->kind, &check->memory[parallel_thread()], &found, error) ||
        !overwrite_permit(check, path, &found, next, error))
        return false;
    if (approved)
        *approved = version;
    return true;
}
