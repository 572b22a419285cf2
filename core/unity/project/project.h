// Finding the files of a Unity project: an asset by its GUID, and a shader by its name.
//
// A file's project is the folder that holds the Assets, Packages or Library folder that the file is
// in. Outside any of those, it is the file's own folder.
#pragma once

#include "core/base/memory.h"

// The projects that have been listed, each only once. All zeros is an empty set.
typedef struct {
    LIST(struct Project *) projects;
    Arena arena;
} UnityProjects;

// The project's folder, as a path from the working folder.
const char *project_folder(const char *file, Arena *arena, Error *error);

// Each searches the project of `file`. *found lasts as long as the set, and is NULL if there is
// none.
bool project_find_asset(UnityProjects *projects, const char *file, const char *guid,
                        const char **found, Error *error);
bool project_find_shader(UnityProjects *projects, const char *file, const char *name,
                         const char **found, Error *error);

void unity_projects_free(UnityProjects *projects);
