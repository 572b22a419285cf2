// Blended objects are sorted by the distances of their origins, which says nothing about a sheet of
// water. This puts those beyond the water before it, and those on the camera's side after it.
#pragma once

#include "core/pass/linked_pipeline.h"
#include "core/render/queued_draw.h"

// `draws` is sorted. Draws that are already in their right place stay there.
bool order_around_water(QueuedDraws *draws, const Snapshot *snapshot, const View *view,
                        Error *error);

// Adds the stage that a treatment other than WATER_IGNORED needs.
bool link_water_treatment(Variant variant, Snapshot *snapshot, const View *view,
                          LinkedPipeline *linked, Error *error);
