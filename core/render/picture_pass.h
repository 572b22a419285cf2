// A pass without objects: one instance shades the centre of every pixel of the camera's view. If it
// has a vertex function, it is drawn on a quad, over the linker's picture.
#pragma once

#include "core/render/link.h"

// `pass` needs its attachments, its alpha and its ranges. `linker` needs all but its view and pass.
bool picture_pass_draw(Pass pass, Linker linker, const Instance *instance, Error *error);
