// The textures that only shaders have. None waits for library_build_textures.
#pragma once

#include "core/loader/read_texture.h"

const StoredTexture *library_cube_map(Loader *loader, const TextureChoice *choice, bool decodes);

// These have no texels: they say how a buffer is sampled, and stand for the audio in a fingerprint.
const StoredTexture *library_buffer(Loader *loader, const TextureChoice *choice);
const StoredTexture *library_audio(Loader *loader);
