// A pass draws a snapshot through one view: the picture itself, or what a mirror shows.
#pragma once

#include "core/os/parallel.h"
#include "core/raster/geometry.h"
#include "core/render/canvas.h"
#include "core/render/record.h"
#include "core/render/renderer.h"
#include "core/render/snapshot.h"
#include "core/simd/isa.h"

// Where colours keep their range, they are still held below this, so that no sum overflows.
enum { MAX_LIGHT = 1 << 24 };

typedef struct {
    const Snapshot *snapshot;
    const Shader *mirror; // whose plane the view is reflected in, or NULL

    // The light is added to `canvas`, times `weight`; or without one, finished and given to `sink`.
    const Canvas *canvas;
    float weight;
    bool replace; // what the canvas held
    Finish finish;
    BandSink *sink;
    void *sink_context;

    // Set by pass_draw.
    const Geometry *geometry;
    Record *records;
} Pass;

typedef struct {
    double order, distance;
    int object;
} SortKey;

// What is kept between passes. All zeros is an empty one.
typedef struct {
    Geometry geometry;
    LIST(Draw) draws;
    LIST(SortKey) blended;
    LIST(Record) records; // one for each band
    int64_t built_at; // the snapshot's number, or 0 if the geometry is of no use at another time
} PassMemory;

bool pass_draw(Pass *pass, const View *view, PassMemory *memory, Error *error);
void pass_memory_free(PassMemory *memory);

// The stages of a pass, whose context it is.
ISA_DECLARE(VertexShader, shade_vertices);
ISA_DECLARE(ParallelStep, draw_band);
