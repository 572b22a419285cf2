#include "core/raster/spans.h"

#include "core/os/parallel.h"

// Each job of binning has bins of its own, which are quicker to read the fuller they are.
enum { MIN_JOB_LENGTH = 128, MIN_BIN_JOB_LENGTH = 512 };

typedef struct {
    const SpanJobs *jobs;
    SpanStep *step;
    void *context;
} SpanLoop;

static int span_length(DrawSpan span) {
    return span.end - span.first;
}

static SpanJobs plan(const DrawSpans *spans, int least_length) {
    int64_t total = 0;
    for (size_t i = 0; i < spans->count; i++)
        total += span_length(spans->items[i]);
    SpanJobs jobs = {spans,
                     .count = (int)scalar_clamp((double)total / least_length, 1, MAX_BIN_JOBS)};
    size_t span = 0;
    int64_t before = 0; // the length of the spans before that one
    for (int job = 0; job <= jobs.count; job++) {
        const int64_t start = total * job / jobs.count;
        while (span < spans->count && before + span_length(spans->items[span]) <= start)
            before += span_length(spans->items[span++]);
        jobs.starts[job].span = (int)span;
        jobs.starts[job].offset = (int)(start - before);
    }
    return jobs;
}

SpanJobs span_jobs_plan(const DrawSpans *spans) {
    return plan(spans, MIN_BIN_JOB_LENGTH);
}

static bool run_job(void *context, int job, Error *error) {
    const SpanLoop *loop = context;
    const __auto_type from = loop->jobs->starts[job];
    const __auto_type to = loop->jobs->starts[job + 1];
    for (int i = from.span; i < to.span + (to.offset > 0); i++) {
        DrawSpan span = loop->jobs->spans->items[i];
        span.end = i == to.span ? span.first + to.offset : span.end;
        span.first += i == from.span ? from.offset : 0;
        if (!loop->step(loop->context, job, span, error))
            return false;
    }
    return true;
}

bool span_jobs_run(const SpanJobs *jobs, SpanStep *step, void *context, Error *error) {
    SpanLoop loop = {jobs, step, context};
    return parallel_for(jobs->count, run_job, &loop, error);
}

bool spans_run(const DrawSpans *spans, SpanStep *step, void *context, Error *error) {
    const SpanJobs jobs = plan(spans, MIN_JOB_LENGTH);
    return span_jobs_run(&jobs, step, context, error);
}
