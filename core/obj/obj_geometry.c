// Reading an OBJ file in batches. While the chunks of one are parsed in parallel, the batch before
// is joined and the next is read.
#include "core/obj/obj_geometry.h"

#include <stdlib.h>

#include "core/obj/obj_chunk.h"
#include "core/os/file.h"
#include "core/os/parallel.h"

// A batch stays in cache from being read to being joined.
enum { BATCH_BYTES = 2 << 20, BATCH_CHUNKS = 16, MIN_CHUNK_BYTES = 32 << 10, BATCHES = 3 };

typedef struct {
    _Alignas(CACHE_LINE) ObjChunk chunk;
    const char *start, *end;
    bool parsed;
} ChunkJob;

typedef struct {
    LIST(char) text; // what the last batch left over, then the new bytes
    size_t whole;    // how many of them are whole statements, which the jobs share
    int job_count;
    ChunkJob jobs[BATCH_CHUNKS];
} Batch;

typedef struct {
    Model *model;
    Soup *soup;
    ObjNames *names;
    FILE *file;
    Batch *joined, *parsed, *read; // what is being done with each; they take turns
    int line;                      // of the next chunk's start
    FaceRun run;                   // the node, material and smoothing in force
    int object;                    // the node of the last `o`, which is the parent of groups
    ObjReach forward[ATTRIBUTE_COUNT];
    LIST(char) name;
} Reader;

// The last place after `start` and before `limit` where a statement is sure to end, or `start`.
static const char *last_statement_end(const char *start, const char *limit) {
    const char *line_end = NULL;
    for (const char *at = limit - 1; at >= start; at--) {
        if (obj_is_line_end(*at))
            line_end = at;
        else if (*at == '\\')
            line_end = NULL;
        else if (line_end && !obj_is_blank(*at))
            return line_end;
    }
    return start;
}

static bool fail_reach(const Reader *reader, ObjReach reach, int attribute, int count,
                       Error *error) {
    static const char *const kinds[] = {"vertex", "uv", "normal"};
    return fail_input(error, "%s:%d: the %s index %d is out of range: the file has %d%s",
                      reader->model->path, reach.line, kinds[attribute], reach.written, count,
                      reach.written < 0 ? " in the lines before" : "");
}

// Indices that count back are checked and resolved. The others may still point ahead.
static bool resolve_indices(Reader *reader, ObjChunk *chunk, Error *error) {
    for (int attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        const int before = soup_attribute_count(reader->soup, attribute);
        ObjReach forward = chunk->forward[attribute], backward = chunk->backward[attribute];
        forward.line += reader->line;
        backward.line += reader->line;
        if (backward.needs > before)
            return fail_reach(reader, backward, attribute,
                              before - backward.written - backward.needs, error);
        if (forward.needs > reader->forward[attribute].needs)
            reader->forward[attribute] = forward;
        for (size_t i = 0; chunk->has_relative && i < chunk->soup.triangles.count; i++)
            for (int k = 0; k < 3; k++) {
                int32_t *index = &chunk->soup.triangles.items[i].corner[k].index[attribute];
                *index += *index < NO_INDEX ? OBJ_RELATIVE + before : 0;
            }
    }
    return true;
}

static bool add_name(Reader *reader, Names *names, Word word, int *number, Error *error) {
    reader->name.count = 0;
    return list_extend(&reader->name, word.start, (size_t)word.length, error) &&
           list_append(&reader->name, 0, error) &&
           names_add(names, reader->name.items, number, error);
}

static bool begin_node(Reader *reader, const ObjDirective *directive, Error *error) {
    Model *model = reader->model;
    const bool is_object = directive->kind == OBJ_OBJECT;
    const char *name =
        arena_format(&model->arena, error, "%.*s", directive->name.length, directive->name.start);
    if (!name)
        return false;
    if (strcmp(name, model->nodes.items[reader->run.node].name) == 0)
        return true;
    reader->run.node = (int)model->nodes.count;
    const ModelNode node = model_node_plain(name, is_object ? MODEL_NONE : reader->object);
    reader->object = is_object ? reader->run.node : reader->object;
    return list_append(&model->nodes, node, error);
}

static bool follow_directive(Reader *reader, const ObjDirective *directive, Error *error) {
    Soup *soup = reader->soup;
    if (directive->kind == OBJ_LIBRARY)
        return add_name(reader, &reader->names->libraries, directive->name, &(int){0}, error);
    if (directive->kind == OBJ_SMOOTHING)
        reader->run.smoothing = directive->group;
    else if (directive->kind == OBJ_MATERIAL
                 ? !add_name(reader, &reader->names->materials, directive->name,
                             &reader->run.material, error)
                 : !begin_node(reader, directive, error))
        return false;
    reader->run.first_triangle = (int)soup->triangles.count + directive->first_triangle;
    return list_append(&soup->runs, reader->run, error);
}

static bool join_soup(Soup *soup, Soup *more, Error *error) {
    for (size_t i = 0; i < more->polygons.count; i++)
        more->polygons.items[i].first_triangle += (int)soup->triangles.count;
    for (size_t i = 0; i < more->colors.count; i++)
        if (!soup_add_color(soup, soup->positions.count + i, more->colors.items[i], error))
            return false;
    return list_extend(&soup->positions, more->positions.items, more->positions.count, error) &&
           list_extend(&soup->uvs, more->uvs.items, more->uvs.count, error) &&
           list_extend(&soup->normals, more->normals.items, more->normals.count, error) &&
           list_extend(&soup->triangles, more->triangles.items, more->triangles.count, error) &&
           list_extend(&soup->polygons, more->polygons.items, more->polygons.count, error);
}

static bool join_chunk(Reader *reader, ObjChunk *chunk, Error *error) {
    Soup *soup = reader->soup;
    if (!check_triangle_count(soup->triangles.count + chunk->soup.triangles.count, error))
        return fail_within(error, "%s", reader->model->path);
    for (size_t i = 0; i < chunk->directives.count; i++)
        if (!follow_directive(reader, &chunk->directives.items[i], error))
            return false;
    if (!resolve_indices(reader, chunk, error))
        return false;
    reader->line += chunk->cursor.line;
    return join_soup(soup, &chunk->soup, error);
}

// A chunk that has not been parsed, or has failed, is parsed here, where its line is known.
static bool join_batch(Reader *reader, Batch *batch, Error *error) {
    for (ChunkJob *job = batch->jobs; job < batch->jobs + batch->job_count; job++) {
        if (!job->parsed && !obj_chunk_parse(&job->chunk, job->start, job->end, error))
            return fail_within(error, "%s:%d", reader->model->path,
                               reader->line + job->chunk.cursor.line);
        if (!join_chunk(reader, &job->chunk, error))
            return false;
    }
    return true;
}

static void cut_into_jobs(Batch *batch, const char *start, const char *end) {
    const size_t even_share = (end - start) / BATCH_CHUNKS;
    for (const char *from = start; from < end; batch->job_count++) {
        const char *to = from;
        // The last job takes all that is left, and a long statement takes a larger part.
        for (size_t share = even_share > MIN_CHUNK_BYTES ? even_share : MIN_CHUNK_BYTES; to == from;
             share *= 2)
            to = batch->job_count == BATCH_CHUNKS - 1 || share >= (size_t)(end - from)
                     ? end
                     : last_statement_end(from, from + share);
        ChunkJob *job = &batch->jobs[batch->job_count];
        job->start = from;
        job->end = from = to;
        job->parsed = false;
    }
}

// A statement longer than a batch doubles the text, so that it is scanned only a few times.
static bool read_text(Reader *reader, Batch *batch, const Batch *before, Error *error) {
    const size_t kept = before->text.count - before->whole;
    const size_t wanted = kept > BATCH_BYTES ? kept : BATCH_BYTES;
    batch->text.count = 0;
    if (!list_reserve(&batch->text, kept + wanted + sizeof OBJ_TEXT_END, error) ||
        !list_extend(&batch->text, before->text.items + before->whole, kept, error))
        return false;
    const size_t fresh = fread(batch->text.items + kept, 1, wanted, reader->file);
    batch->text.count += fresh;
    if (feof(reader->file))
        obj_blank_final_nuls(batch->text.items, batch->text.count);
    memcpy(batch->text.items + batch->text.count, OBJ_TEXT_END, sizeof OBJ_TEXT_END);
    digest_add(&reader->model->sources.digest, batch->text.items + kept, fresh);
    return !ferror(reader->file) || file_fail_to_read(reader->model->path, error);
}

static bool read_batch(Reader *reader, Batch *batch, const Batch *before, Error *error) {
    batch->job_count = 0;
    if (feof(reader->file))
        return true;
    if (!read_text(reader, batch, before, error))
        return false;
    Cursor start = {batch->text.items, 0};
    const bool is_first = !before->text.items;
    if (is_first && !obj_begin_text(&start, batch->text.count, error))
        return fail_within(error, "%s", reader->model->path);
    const char *limit = batch->text.items + batch->text.count;
    const char *end = feof(reader->file) ? limit : last_statement_end(start.at, limit);
    batch->whole = end - batch->text.items;
    cut_into_jobs(batch, start.at, end);
    return true;
}

enum { JOIN_STEP, READ_STEP, FIRST_PARSE_STEP };

static bool take_step(void *context, int step, Error *error) {
    Reader *reader = context;
    if (step == JOIN_STEP)
        return join_batch(reader, reader->joined, error);
    if (step == READ_STEP)
        return read_batch(reader, reader->read, reader->parsed, error);
    ChunkJob *job = &reader->parsed->jobs[step - FIRST_PARSE_STEP];
    job->parsed = obj_chunk_parse(&job->chunk, job->start, job->end, &(Error){0});
    return true;
}

static bool read_batches(Reader *reader, Error *error) {
    if (!read_batch(reader, reader->parsed, reader->joined, error))
        return false;
    if (feof(reader->file) && reader->parsed->job_count == 1) // too small to wake a thread for
        return join_batch(reader, reader->parsed, error);
    while (reader->parsed->job_count > 0 || !feof(reader->file)) {
        if (!parallel_for(FIRST_PARSE_STEP + reader->parsed->job_count, take_step, reader, error))
            return false;
        Batch *done = reader->joined;
        reader->joined = reader->parsed;
        reader->parsed = reader->read;
        reader->read = done;
    }
    return join_batch(reader, reader->joined, error);
}

static void batch_free(Batch *batch) {
    for (int i = 0; i < BATCH_CHUNKS; i++)
        obj_chunk_free(&batch->jobs[i].chunk);
    free(batch->text.items);
}

// Colours run to 1, but scanners write them up to 255.
static void scale_colors(Soup *soup) {
    float full = 1;
    for (size_t i = 0; i < soup->colors.count; i++)
        for (int k = 0; k < 3; k++)
            full = soup->colors.items[i].part[k] > 2 ? 255 : full;
    for (size_t i = 0; i < soup->colors.count; i++)
        for (int k = 0; k < 4; k++)
            soup->colors.items[i].part[k] /= full;
}

static bool finish(Reader *reader, Error *error) {
    for (int attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        const int count = soup_attribute_count(reader->soup, attribute);
        if (reader->forward[attribute].needs > count)
            return fail_reach(reader, reader->forward[attribute], attribute, count, error);
    }
    scale_colors(reader->soup);
    return true;
}

bool obj_read_geometry(Model *model, Soup *soup, ObjNames *names, Error *error) {
    FILE *file = file_open_stream(model->path, LIMIT_MESH_BYTES, error);
    if (!file)
        return false;
    Batch batches[BATCHES] = {0};
    Reader reader = {model,
                     soup,
                     names,
                     file,
                     &batches[0],
                     &batches[1],
                     &batches[2],
                     .line = 1,
                     .run.smoothing = SMOOTHING_BY_ANGLE,
                     .object = MODEL_NONE};
    const bool ok = sources_add_path(&model->sources, model->path, error) &&
                    names_add(&names->materials, "", &reader.run.material, error) &&
                    list_append(&model->nodes, model_node_plain("", MODEL_NONE), error) &&
                    list_append(&soup->runs, reader.run, error) && read_batches(&reader, error) &&
                    finish(&reader, error);
    fclose(file);
    for (int i = 0; i < BATCHES; i++)
        batch_free(&batches[i]);
    free(reader.name.items);
    return ok;
}
