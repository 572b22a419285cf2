// Sending a Model from assimp's child process.
#pragma once

#include "core/assimp/channel.h"
#include "core/model/model.h"

// All but its path and sources, which both ends have. After a failure it can still be freed.
bool model_transfer(Channel *channel, Model *model);
