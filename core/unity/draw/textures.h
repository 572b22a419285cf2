// A Unity shader's textures: its parameters, and those that the renderer supplies.
#pragma once

#include "core/unity/draw/supply.h"

// Whether it is the depth texture or the like, in every shader. A GrabPass's is not.
bool texture_is_supplied(const char *name);

unsigned texture_uses(const char *name, const UnityPass *pass); // PipelineUse

// Fails into the context's error.
bool texture_bind(const char *name, const Supply *supply, TextureBinding *binding);

// For the uniforms NAME_ST, NAME_TexelSize and NAME_HDR.
bool describes_texture(const char *name);
Numbers texture_description(const char *name, const Supply *supply);
