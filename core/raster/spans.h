// Stretches of draws, and how work on them is spread over threads.
#pragma once

#include "core/raster/geometry.h"

// A draw's clusters, or its groups of MESH_PADDING vertices or triangles: `first` to before `end`.
typedef struct {
    int32_t draw, first, end;
} DrawSpan;

typedef LIST(DrawSpan) DrawSpans;

// Joins the span to the last one, if it continues that.
static inline bool spans_add(DrawSpans *spans, DrawSpan span, Error *error) {
    if (spans->count == 0 || spans->items[spans->count - 1].draw != span.draw ||
        spans->items[spans->count - 1].end != span.first)
        return list_append(spans, span, error);
    spans->items[spans->count - 1].end = span.end;
    return true;
}

// Spans, cut into jobs of equal length.
typedef struct {
    const DrawSpans *spans;
    int count;
    struct {
        int span, offset;
    } starts[MAX_BIN_JOBS + 1];
} SpanJobs;

// For binning.
SpanJobs span_jobs_plan(const DrawSpans *spans);

// Is given the spans of one job in their order, while other threads do other jobs.
typedef bool SpanStep(void *context, int job, DrawSpan span, Error *error);
bool span_jobs_run(const SpanJobs *jobs, SpanStep *step, void *context, Error *error);

// For other work, in shorter jobs.
bool spans_run(const DrawSpans *spans, SpanStep *step, void *context, Error *error);
