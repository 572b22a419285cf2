// Chooses the passes that a SubShader is drawn with, as Unity's forward rendering does, and
// follows UsePass and Fallback.
#pragma once

#include "core/unity/build.h"

// Fills in build->passes, compiled.
bool passes_build(Build *build, const LabSubShader *subshader);
