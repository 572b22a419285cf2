#include "core/unity/project/project.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "core/math/vector.h"
#include "core/os/file.h"
#include "core/os/parallel.h"
#include "core/shader/text/source.h"
#include "core/unity/project/material.h"
#include "core/unity/shaderlab/parse.h"

enum { MAX_PROJECT_FILES = 2000000, METAS_TO_A_STEP = 512 };

typedef struct {
    const char *path;
    char guid[GUID_LENGTH + 1]; // "" if it cannot be read
} MetaFile;

typedef struct {
    const char *path;
    const char *name; // NULL until it has been read
} ShaderFile;

typedef struct Project {
    const char *folder;
    LIST(MetaFile) metas;
    LIST(ShaderFile) shaders;
    int file_count;
    bool has_guids;
} Project;

// ---- The project's folder

// Packages and Library are common names, so they count only beside Assets.
static bool is_top_folder(const char *path) {
    char beside[PATH_MAX + 16];
    snprintf(beside, sizeof beside, "%s/../Assets", path);
    const char *name = path_file_name(path);
    return strcasecmp(name, "Assets") == 0 ||
           ((strcmp(name, "Packages") == 0 || strcmp(name, "Library") == 0) &&
            access(beside, F_OK) == 0);
}

// How many folders above the file's own its project is. The outermost Assets counts, since a
// project often has more within it, unless an inner one has ProjectSettings beside it.
static int project_height(const char *folder) {
    char path[PATH_MAX], settings[PATH_MAX + 32];
    int height = 0, steps = 1;
    for (char *slash = realpath(folder, path); slash && (slash = strrchr(path, '/')); steps++) {
        snprintf(settings, sizeof settings, "%s/../ProjectSettings", path);
        if (is_top_folder(path) && (height = steps) && access(settings, F_OK) == 0)
            break;
        *slash = 0;
    }
    return height;
}

// Takes the last name off a path where that leads to the same folder as "..".
static const char *parent_folder(const char *folder, Arena *arena, Error *error) {
    const char *name = path_file_name(folder);
    struct stat status;
    if (name[0] == '.' || lstat(folder, &status) != 0 || !S_ISDIR(status.st_mode))
        return strcmp(folder, ".") == 0 ? ".." : arena_format(arena, error, "%s/..", folder);
    return name == folder
               ? "."
               : arena_format(arena, error, "%.*s", int_max(1, (int)(name - folder) - 1), folder);
}

const char *project_folder(const char *file, Arena *arena, Error *error) {
    const char *folder = path_beside(arena, file, ".", error);
    if (folder && strlen(folder) > 2)
        folder = arena_format(arena, error, "%.*s", (int)strlen(folder) - 2, folder);
    for (int height = folder ? project_height(folder) : 0; folder && height > 0; height--)
        folder = parent_folder(folder, arena, error);
    return folder;
}

// ---- Listing it

// A folder that is being listed, and those that it is in.
typedef struct Walk {
    const char *path;
    struct stat status;
    const struct Walk *outer;
} Walk;

// Unity imports nothing that is hidden, and keeps its own work in these.
static bool is_left_out(const Walk *walk, const char *name) {
    static const char *const work[] = {"Library", "Temp", "Logs", "obj"};
    for (size_t i = 0; !walk->outer && i < COUNT_OF(work); i++)
        if (strcmp(name, work[i]) == 0)
            return true;
    return name[0] == '.' || name[strlen(name) - 1] == '~';
}

// Links are followed, unless they lead back to a folder on the way.
static bool is_new_folder(Walk *walk) {
    if (stat(walk->path, &walk->status) != 0 || !S_ISDIR(walk->status.st_mode))
        return false;
    const Walk *outer = walk->outer;
    while (outer && (outer->status.st_ino != walk->status.st_ino ||
                     outer->status.st_dev != walk->status.st_dev))
        outer = outer->outer;
    return !outer;
}

static bool add_file(Project *project, const char *path, Arena *arena, Error *error) {
    const bool is_meta = path_has_extension(path, ".meta");
    if (!is_meta && !path_has_extension(path, ".shader"))
        return true;
    path = arena_format(arena, error, "%s", strncmp(path, "./", 2) == 0 ? path + 2 : path);
    return path && (is_meta ? list_append(&project->metas, (MetaFile){.path = path}, error)
                            : list_append(&project->shaders, (ShaderFile){.path = path}, error));
}

static int compare_shaders(const void *a, const void *b) {
    return strcmp(((const ShaderFile *)a)->path, ((const ShaderFile *)b)->path);
}

// Something that cannot be read, or whose path is too long, is passed over.
static bool list_entry(Project *project, Walk walk, bool may_be_folder, Arena *arena,
                       Error *error) {
    if (++project->file_count > MAX_PROJECT_FILES)
        return fail_input(error, "%s: over the limit of %d files in a Unity project",
                          project->folder, MAX_PROJECT_FILES);
    if (!may_be_folder || !is_new_folder(&walk))
        return add_file(project, walk.path, arena, error);
    DIR *folder = opendir(walk.path);
    if (!folder)
        return errno != ENOMEM || fail_memory(error);
    char *path = memory_new(PATH_MAX, 1, error);
    bool ok = path != NULL;
    for (const struct dirent *entry; ok && (entry = readdir(folder));)
        if (!is_left_out(&walk, entry->d_name) &&
            snprintf(path, PATH_MAX, "%s/%s", walk.path, entry->d_name) < PATH_MAX)
            ok = list_entry(project, (Walk){path, .outer = &walk}, entry->d_type != DT_REG, arena,
                            error);
    free(path);
    closedir(folder);
    return ok;
}

static bool list_files(Project *project, Arena *arena, Error *error) {
    const char *packages = arena_format(arena, error, "%s/Library/PackageCache", project->folder);
    const bool ok = packages &&
                    list_entry(project, (Walk){.path = project->folder}, true, arena, error) &&
                    list_entry(project, (Walk){.path = packages}, true, arena, error);
    if (project->shaders.count > 0)
        qsort(project->shaders.items, project->shaders.count, sizeof(ShaderFile), compare_shaders);
    return ok;
}

static Project *project_of(UnityProjects *projects, const char *file, Error *error) {
    const char *folder = project_folder(file, &projects->arena, error);
    if (!folder)
        return NULL;
    for (size_t i = 0; i < projects->projects.count; i++)
        if (strcmp(projects->projects.items[i]->folder, folder) == 0)
            return projects->projects.items[i];
    if (!list_append_new(&projects->projects, error))
        return NULL;
    Project *project = projects->projects.items[projects->projects.count - 1];
    project->folder = folder;
    return list_files(project, &projects->arena, error) ? project : NULL;
}

// ---- GUIDs

// It is on the second line.
static void read_guid(MetaFile *meta) {
    char start[256] = "";
    const int file = open(meta->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return;
    const char *key = read(file, start, sizeof start - 1) > 0 ? strstr(start, "guid:") : NULL;
    close(file);
    if (key)
        sscanf(key, "guid: %32[0-9a-fA-F]", meta->guid);
}

static bool read_some_guids(void *context, int step, Error *error) {
    (void)error;
    const Project *project = context;
    const int end = int_min((step + 1) * METAS_TO_A_STEP, (int)project->metas.count);
    for (int i = step * METAS_TO_A_STEP; i < end; i++)
        read_guid(&project->metas.items[i]);
    return true;
}

// Of two assets with one GUID, the first by its path counts, on every machine.
bool project_find_asset(UnityProjects *projects, const char *file, const char *guid,
                        const char **found, Error *error) {
    Project *project = project_of(projects, file, error);
    if (!project ||
        (!project->has_guids && !parallel_for(divide_up((int)project->metas.count, METAS_TO_A_STEP),
                                              read_some_guids, project, error)))
        return false;
    project->has_guids = true;
    const char *meta = NULL;
    for (size_t i = 0; *guid && i < project->metas.count; i++) {
        const MetaFile *each = &project->metas.items[i];
        if (strcasecmp(each->guid, guid) == 0 && (!meta || strcmp(each->path, meta) < 0))
            meta = each->path;
    }
    *found = meta ? arena_format(&projects->arena, error, "%.*s",
                                 (int)(strlen(meta) - strlen(".meta")), meta)
                  : NULL;
    return !meta || *found;
}

// ---- Shaders' names

// A file that cannot be read, or is no shader, has an empty one.
static bool read_name(ShaderFile *shader, Arena *arena, Error *error) {
    Arena scratch = {0};
    Sources sources = {0};
    const char *text = source_read_file(&scratch, &sources, shader->path, error);
    const char *name = text ? shaderlab_name(text, arena, error) : NULL;
    shader->name = name ? name : "";
    sources_free(&sources);
    arena_free(&scratch);
    return name || error->kind == ERROR_INPUT;
}

bool project_find_shader(UnityProjects *projects, const char *file, const char *name,
                         const char **found, Error *error) {
    const Project *project = project_of(projects, file, error);
    *found = NULL;
    for (size_t i = 0; project && !*found && i < project->shaders.count; i++) {
        ShaderFile *shader = &project->shaders.items[i];
        if (!shader->name && !read_name(shader, &projects->arena, error))
            return false;
        *found = *name && strcmp(shader->name, name) == 0 ? shader->path : NULL;
    }
    return project != NULL;
}

void unity_projects_free(UnityProjects *projects) {
    for (size_t i = 0; i < projects->projects.count; i++) {
        Project *project = projects->projects.items[i];
        free(project->metas.items);
        free(project->shaders.items);
        free(project);
    }
    free(projects->projects.items);
    arena_free(&projects->arena);
}
