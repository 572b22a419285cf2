#include "core/compiler/tool.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/os/subprocess.h"

// The path is made absolute, since the tool runs in another folder. Links stay, since a program
// may behave by its name.
static bool find_in(Tool *tool, const char *folder, int length, const char *name,
                    struct stat *status) {
    char here[PATH_MAX] = "";
    if (*(length > 0 ? folder : name) != '/' && !getcwd(here, sizeof here))
        return false;
    return snprintf(tool->path, PATH_MAX, "%s%s%.*s%s%s", here, *here ? "/" : "", length, folder,
                    length > 0 ? "/" : "", name) < PATH_MAX &&
           stat(tool->path, status) == 0 && S_ISREG(status->st_mode) &&
           access(tool->path, X_OK) == 0;
}

bool tool_find(Tool *tool, const char *name, const char *package, Digest *key, Error *error) {
    const char *folders = strchr(name, '/') ? "" : getenv("PATH") ?: "/bin:/usr/bin";
    struct stat status;
    for (int length; length = strcspn(folders, ":"), !find_in(tool, folders, length, name, &status);
         folders += length + 1)
        if (!folders[length])
            return fail_system(error,
                               "shaders need the program %s, which is not on the PATH; Debian's "
                               "package is %s",
                               name, package);
    digest_add_text(key, tool->path);
    DIGEST_ADD_NUMBERS(key, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    return true;
}

bool tool_run(const Tool *tool, const char *const *arguments, const char *folder, Bytes *log,
              bool *succeeded, Error *error) {
    const char *command[TOOL_MAX_ARGUMENTS + 2] = {tool->path};
    for (int i = 0; arguments[i]; i++) {
        assert(i < TOOL_MAX_ARGUMENTS);
        command[i + 1] = arguments[i];
    }
    ProgramResult result;
    if (!subprocess_run(&(ProgramCall){command, "unknown", .folder = folder}, &result, error))
        return false;
    free(log->items);
    const size_t length = strlen(result.log);
    *log = (Bytes){(uint8_t *)result.log, length, length + 1};
    *succeeded = result.exit_code == 0;
    return true;
}
