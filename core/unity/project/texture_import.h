// What a texture's .meta file says about how Unity imports it.
#pragma once

#include <cJSON.h>

#include "core/os/sources.h"

// Adds to `texture`, a texture object of a scene, the keys that have the same effect. A setting
// that sonarfx has nothing for is an ERROR_INPUT that names it.
bool texture_import_read(cJSON *texture, const char *picture_path, bool is_cube, Sources *sources,
                         Error *error);
