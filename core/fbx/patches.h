// Edits to an FBX file in memory, binary or text, that make assimp hand over what it would drop.
// None changes the file's length, and a NUL follows its bytes.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// assimp drops properties of the type "Visibility", so they become numbers.
void fbx_expose_visibility(char *bytes, size_t size);

// From 5.4 on, assimp ignores each skin cluster's Transform, which leads from the mesh to the bone
// at binding, and uses its TransformLink, which takes no account of where the mesh was. This swaps
// their names. False, with nothing changed, if any cluster lacks the usual order of the two.
bool fbx_swap_cluster_matrices(char *bytes, size_t size);
