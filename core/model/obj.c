// Reading an OBJ file in batches. The chunks of a batch are parsed in parallel, then joined.
#include "core/model/obj.h"

#include <stdlib.h>

#include "core/model/obj_chunk.h"
#include "core/os/file.h"
#include "core/os/parallel.h"

// A batch stays in cache from being read to being joined.
enum { BATCH_BYTES = 2 << 20, BATCH_CHUNKS = 16 };

typedef struct {
    _Alignas(CACHE_LINE) ObjChunk chunk;
    const char *start, *end;
    bool parsed;
} Slot;

typedef struct {
    const char *path;
    ModelBuilder *draft;
    ObjNames *names;
    Sources *sources;
    LIST(char) text; // what the last batch left over, then the new bytes
    size_t fresh;    // how many are new
    Slot slots[BATCH_CHUNKS];
    int line; // of the next chunk's start
    Run run;  // the material and smoothing in force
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
                      reader->path, reach.line, kinds[attribute], reach.written, count,
                      reach.written < 0 ? " in the lines before" : "");
}

// Indices that count back are checked and resolved. The others may still point ahead.
static bool resolve_indices(Reader *reader, ObjChunk *chunk, Error *error) {
    for (int attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        const int before = soup_attribute_count(&reader->draft->soup, attribute);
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

static bool follow_directive(Reader *reader, const ObjDirective *directive, Error *error) {
    Soup *soup = &reader->draft->soup;
    if (directive->kind == OBJ_LIBRARY)
        return add_name(reader, &reader->names->libraries, directive->name, &(int){0}, error);
    if (directive->kind == OBJ_SMOOTHING)
        reader->run.smoothing = directive->group;
    else if (!add_name(reader, &reader->names->materials, directive->name, &reader->run.surface,
                       error))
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
    Soup *soup = &reader->draft->soup;
    if (!soup_check_triangle_count(soup->triangles.count + chunk->soup.triangles.count, error))
        return fail_within(error, "%s", reader->path);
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
        digest_add(&reader->sources->digest,
                   reader->text.items + reader->text.count - reader->fresh, reader->fresh);
        return true;
    }
    Slot *slot = &reader->slots[index - 1];
    return slot->parsed = obj_chunk_parse(&slot->chunk, slot->start, slot->end, error);
}

static bool parse_batch(Reader *reader, const char *start, const char *end, Error *error) {
    int count = 0;
    for (const char *from = start; from < end; count++) {
        const char *to = from;
        // The last slot takes all that is left, and a long statement takes several shares.
        for (size_t share = BATCH_BYTES / BATCH_CHUNKS; to == from; share *= 2)
            to = count == BATCH_CHUNKS - 1 || share >= (size_t)(end - from)
                     ? end
                     : last_statement_end(from, from + share);
        Slot *slot = &reader->slots[count];
        slot->start = from;
        slot->end = from = to;
        slot->parsed = false;
    }
    (void)parallel_for(1 + count, parse_step, reader, error); // the slots tell which one failed
    for (Slot *slot = reader->slots; slot < reader->slots + count; slot++) {
        if (!slot->parsed)
            return fail_within(error, "%s:%d", reader->path,
                               reader->line + slot->chunk.cursor.line);
        if (!join_chunk(reader, &slot->chunk, error))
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
    memcpy(reader->text.items + reader->text.count, OBJ_TEXT_END, sizeof OBJ_TEXT_END);
    return !ferror(file) || file_fail_to_read(reader->path, error);
}

static bool read_batches(Reader *reader, FILE *file, Error *error) {
    for (bool first = true; !feof(file); first = false) {
        if (!read_more(reader, file, error))
            return false;
        Cursor start = {reader->text.items, 0};
        if (first && !obj_begin_text(&start, reader->text.count, error))
            return fail_within(error, "%s", reader->path);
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
            full = soup->colors.items[i].channel[k] > 2 ? 255 : full;
    for (size_t i = 0; i < soup->colors.count; i++)
        for (int k = 0; k < 4; k++)
            soup->colors.items[i].channel[k] /= full;
}

static bool finish(Reader *reader, Error *error) {
    ModelBuilder *draft = reader->draft;
    for (int attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        const int count = soup_attribute_count(&draft->soup, attribute);
        if (reader->forward[attribute].needs > count)
            return fail_reach(reader, reader->forward[attribute], attribute, count, error);
    }
    scale_colors(&draft->soup);
    while (draft->surfaces.count < reader->names->materials.list.count)
        if (!list_append(&draft->surfaces, surface_plain(), error))
            return false;
    return true;
}

bool obj_read(const char *path, ModelBuilder *draft, ObjNames *names, Sources *sources,
              Error *error) {
    FILE *file = file_open_stream(path, LIMIT_MESH_BYTES, error);
    if (!file)
        return false;
    Reader reader = {path, draft, names, sources, .line = 1, .run.smoothing = SMOOTHING_BY_ANGLE};
    const bool ok = sources_add_path(sources, path, error) &&
                    names_add(&names->materials, "", &reader.run.surface, error) &&
                    list_append(&draft->soup.runs, reader.run, error) &&
                    read_batches(&reader, file, error) && finish(&reader, error);
    fclose(file);
    for (int i = 0; i < BATCH_CHUNKS; i++)
        obj_chunk_free(&reader.slots[i].chunk);
    free(reader.text.items);
    free(reader.name.items);
    return ok;
}
