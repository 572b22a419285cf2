// From draws to binned geometry.
#pragma once

#include "core/raster/spans.h"
#include "core/simd/isa.h"

// Makes a draw's vertices from `first` to before `end`, with project_vertices and store_varyings
// (project.h). `first` is a multiple of MESH_PADDING.
typedef void VertexStage(const void *context, const BinnedGeometry *geometry, const Draw *draw,
                         int first, int end);

// The stage that only projects the mesh's own positions. It needs no context.
ISA_DECLARE(VertexStage, project_mesh);

// Projects, clips and bins groups of the draws' triangles, for geometry->view. The spans are in the
// order of drawing.
bool geometry_build(BinnedGeometry *geometry, Draw *draws, const DrawSpans *triangles,
                    VertexStage *vertex_stage, const void *context, Error *error);
void geometry_free(BinnedGeometry *geometry);
