// The JSON file that lies beside a sheet.
#pragma once

#include <linux/limits.h>

#include "core/base/error.h"

#define SHEET_DESCRIPTION_FORMAT "sonarfx sheet v1"

// NAME.sheet.json, for the sheet NAME.png.
bool sheet_description_path(const char *sheet, char path[PATH_MAX], Error *error);
