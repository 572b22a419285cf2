// From draws to binned geometry.
#pragma once

#include "core/raster/geometry.h"

// Makes a draw's vertices from `first` to before `end`, with project_vertices and store_varyings
// (project.h). `first` is a multiple of MESH_PADDING.
typedef void VertexStage(const void *context, const BinnedGeometry *geometry, const Draw *draw,
                         int first, int end);

// Projects, clips and bins the draws, in their order, for geometry->view.
bool geometry_build(BinnedGeometry *geometry, Draw *draws, int count, VertexStage *vertex_stage,
                    const void *context, Error *error);
void geometry_free(BinnedGeometry *geometry);
