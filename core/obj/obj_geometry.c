// Reading an OBJ file in batches. The chunks of a batch are parsed in parallel, then joined.
#include "core/obj/obj_geometry.h"

#include <stdlib.h>

#include "core/obj/obj_chunk.h"
#include "core/os/file.h"
#include "core/os/parallel.h"

// A batch stays in cache from being read to being joined.
enum { BATCH_BYTES = 2 << 20, BATCH_CHUNKS = 16 };

typedef struct {
    _Alignas(CACHE_LINE) ObjChunk chunk;
    const char *start, *end;
    bool parsed;
} ChunkJob;

typedef struct {
    Model *model;
    Soup *soup;
    ObjNames *names;
    LIST(char) text; // what the last batch left over, then the new bytes
    size_t fresh;    // how many are new
    ChunkJob jobs[BATCH_CHUNKS];
    int line;    // of the next chunk's start
    FaceRun run; // the node, material and smoothing in force
    int object;  // the node of the last `o`, which is the parent of groups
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

// Step 0 hashes the batch while the others parse it.
static bool parse_step(void *context, int index, Error *error) {
    Reader *reader = context;
    if (index == 0) {
        digest_add(&reader->model->sources.digest,
                   reader->text.items + reader->text.count - reader->fresh, reader->fresh);
        return true;
    }
    ChunkJob *job = &reader->jobs[index - 1];
    return job->parsed = obj_chunk_parse(&job->chunk, job->start, job->end, error);
}

static bool parse_batch(Reader *reader, const char *start, const char *end, Error *error) {
    int count = 0;
    for (const char *from = start; from < end; count++) {
        const char *to = from;
        // The last job takes all that is left, and a long statement takes a larger part.
        for (size_t share = BATCH_BYTES / BATCH_CHUNKS; to == from; share *= 2)
            to = count == BATCH_CHUNKS - 1 || share >= (size_t)(end - from)
                     ? end
                     : last_statement_end(from, from + share);
        ChunkJob *job = &reader->jobs[count];
        job->start = from;
        job->end = from = to;
        job->parsed = false;
    }
    (void)parallel_for(1 + count, parse_step, reader, error); // the jobs tell which one failed
    for (ChunkJob *job = reader->jobs; job < reader->jobs + count; job++) {
        if (!job->parsed)
            return fail_within(error, "%s:%d", reader->model->path,
                               reader->line + job->chunk.cursor.line);
        if (!join_chunk(reader, &job->chunk, error))
            return false;
    }
    return true;
}

// A statement longer than a batch doubles the text, so that it is scanned only a few times.
static bool read_more(Reader *reader, FILE *file, Error *error) {
    const size_t kept = reader->text.count, wanted = kept > BATCH_BYTES ? kept : BATCH_BYTES;
    if (!list_reserve(&reader->text, kept + wanted + sizeof OBJ_TEXT_END, error))
        return false;
    reader->fresh = fread(reader->text.items + kept, 1, wanted, file);
    reader->text.count += reader->fresh;
    if (feof(file))
        obj_blank_final_nuls(reader->text.items, reader->text.count);
    memcpy(reader->text.items + reader->text.count, OBJ_TEXT_END, sizeof OBJ_TEXT_END);
    return !ferror(file) || file_fail_to_read(reader->model->path, error);
}

static bool read_batches(Reader *reader, FILE *file, Error *error) {
    for (bool first = true; !feof(file); first = false) {
        if (!read_more(reader, file, error))
            return false;
        Cursor start = {reader->text.items, 0};
        if (first && !obj_begin_text(&start, reader->text.count, error))
            return fail_within(error, "%s", reader->model->path);
        const char *limit = reader->text.items + reader->text.count;
        const char *end = feof(file) ? limit : last_statement_end(start.at, limit);
        if (!parse_batch(reader, start.at, end, error))
            return false;
        reader->text.count = limit - end;
        memmove(reader->text.items, end, reader->text.count);
    }
    return true;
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
    Reader reader = {
        model, soup, names, .line = 1, .run.smoothing = SMOOTHING_BY_ANGLE, .object = MODEL_NONE};
    const bool ok = sources_add_path(&model->sources, model->path, error) &&
                    names_add(&names->materials, "", &reader.run.material, error) &&
                    list_append(&model->nodes, model_node_plain("", MODEL_NONE), error) &&
                    list_append(&soup->runs, reader.run, error) &&
                    read_batches(&reader, file, error) && finish(&reader, error);
    fclose(file);
    for (int i = 0; i < BATCH_CHUNKS; i++)
        obj_chunk_free(&reader.jobs[i].chunk);
    free(reader.text.items);
    free(reader.name.items);
    return ok;
}
