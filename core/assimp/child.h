// Reading a file with assimp. A damaged file can make it hang, crash or take all memory, so it runs
// in a child process with limits, which sends back what was made of its scene.
#pragma once

#include "core/assimp/job.h"

// assimp is shown no other file. Messages do not name the file.
bool assimp_run(const AssimpJob *job, Error *error);
