// The vector half of mesh_deform.
#pragma once

#include "core/mesh/deformer.h"
#include "core/simd/isa.h"

// Deforms the blocks from `first` up to `end`, and returns their bounds.
typedef Box DeformBlocks(const Mesh *mesh, const Deformer *deformer, const Deformation *deformation,
                         int first, int end, const Mesh *posed);
ISA_DECLARE(DeformBlocks, deform_blocks);
