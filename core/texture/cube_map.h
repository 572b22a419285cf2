// Cube maps, as OpenGL lays them out: the faces +x, -x, +y, -y, +z and -z.
#pragma once

#include "core/texture/texture.h"

// Each face is an image as a file of it would show it: upright, and as seen from inside. Release
// them with image_free, after a failure too.
//
// The panorama is equirectangular, with +z in its middle, +x to the right of that and +y at its
// top.
bool cube_faces_from_panorama(Image faces[CUBE_FACES], const Image *panorama, Error *error);

// Fails unless they are squares of one size.
bool cube_faces_check(const Image faces[CUBE_FACES], Error *error);

// As texture_from_image. `flip` turns each face upside down.
bool cube_map_from_faces(Texture *cube, const Image faces[CUBE_FACES], TextureFilter filter,
                         bool decode_srgb, bool flip, Error *error);
