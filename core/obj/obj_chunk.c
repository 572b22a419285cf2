#include "core/obj/obj_chunk.h"

#include <ctype.h>
#include <stdlib.h>

static bool read_position(ObjChunk *chunk, Error *error) {
    double v[7];
    int count;
    if (!obj_read_numbers(&chunk->cursor, 3, 7, v, &count, error) ||
        !check_coordinates(v, count, error))
        return false;
    if (count == 5)
        return fail_input(error, "a vertex has 3 or 4 numbers, or 6 or 7 with a colour, not 5");
    Soup *soup = &chunk->soup;
    if (count >= 6) {
        const Float4 color = {{v[3], v[4], v[5], count == 7 ? v[6] : NAN}};
        if (!soup_add_color(soup, soup->positions.count, color, error))
            return false;
    }
    return list_append(&soup->positions, ((Float3){v[0], v[1], v[2]}), error);
}

static bool read_uv(ObjChunk *chunk, Error *error) {
    double v[3] = {0};
    int count;
    return obj_read_numbers(&chunk->cursor, 1, 3, v, &count, error) &&
           check_coordinates(v, 2, error) &&
           list_append(&chunk->soup.uvs, ((Float2){v[0], v[1]}), error);
}

static bool read_normal(ObjChunk *chunk, Error *error) {
    double v[3];
    int count;
    return obj_read_numbers(&chunk->cursor, 3, 3, v, &count, error) &&
           list_append(&chunk->soup.normals, ((Float3){v[0], v[1], v[2]}), error);
}

// Gives the end of the index, or NULL if there is none.
static inline const char *read_index(ObjChunk *chunk, const char *at, int attribute,
                                     Corner *corner) {
    enum { MAX_DIGITS = 9 };
    const bool relative = *at == '-';
    const char *first = at += relative;
    unsigned number = 0;
    for (unsigned digit; (digit = obj_digit(*at)) < 10; at++)
        number = number * 10 + digit;
    if (number == 0 || at - first > MAX_DIGITS)
        return NULL;
    ObjReach *reach = &chunk->forward[attribute];
    int needs = (int)number;
    corner->index[attribute] = needs - 1;
    if (relative) {
        reach = &chunk->backward[attribute];
        needs -= soup_attribute_count(&chunk->soup, attribute);
        corner->index[attribute] = -needs - OBJ_RELATIVE;
        chunk->has_relative = true;
    }
    if (needs > reach->needs)
        *reach = (ObjReach){needs, relative ? -(int)number : (int)number, chunk->cursor.line};
    return at;
}

// Reads v, v/t, v//n or v/t/n. Some exporters leave an empty place at the end.
static bool read_corner(ObjChunk *chunk, Corner *corner, Error *error) {
    *corner = (Corner){{NO_INDEX, NO_INDEX, NO_INDEX}};
    const char *at = read_index(chunk, chunk->cursor.at, ATTRIBUTE_POSITION, corner);
    if (at && *at == '/' && *++at != '/' && !obj_ends_word(*at))
        at = read_index(chunk, at, ATTRIBUTE_UV, corner);
    if (at && *at == '/' && !obj_ends_word(*++at))
        at = read_index(chunk, at, ATTRIBUTE_NORMAL, corner);
    if (!at || !obj_ends_word(*at))
        return obj_fail_expected(chunk->cursor,
                                 "a corner such as 1, 1/2, 1//3 or 1/2/3, with "
                                 "indices that are not 0 and have at most 9 digits",
                                 error);
    chunk->cursor.at = at;
    return true;
}

static bool same_form(const Corner *a, const Corner *b) {
    return (a->index[ATTRIBUTE_UV] == NO_INDEX) == (b->index[ATTRIBUTE_UV] == NO_INDEX) &&
           (a->index[ATTRIBUTE_NORMAL] == NO_INDEX) == (b->index[ATTRIBUTE_NORMAL] == NO_INDEX);
}

static bool read_face(ObjChunk *chunk, Error *error) {
    int count = 0;
    for (; obj_has_more(&chunk->cursor); count++) {
        if (!list_reserve(&chunk->face, count + 1, error) ||
            !read_corner(chunk, &chunk->face.items[count], error))
            return false;
        if (!same_form(&chunk->face.items[0], &chunk->face.items[count]))
            return fail_input(error, "only some corners of this face have a uv or a normal");
    }
    if (count < 3)
        return fail_input(error, "a face needs at least 3 corners, not %d", count);
    return soup_add_face(&chunk->soup, chunk->face.items, count, error);
}

static bool read_smoothing_group(Cursor *cursor, int *group, Error *error) {
    obj_has_more(cursor);
    double number;
    if (obj_read_number(cursor, &number)) {
        // Some modellers write a 32-bit mask.
        *group =
            number >= 1 && number <= UINT32_MAX ? 1 + (int)fmod(number, INT32_MAX) : SMOOTHING_OFF;
        return true;
    }
    const Cursor start = *cursor;
    const Word word = obj_read_word(cursor);
    *group = obj_word_is(word, "on") ? 1 : SMOOTHING_OFF;
    return *group || obj_word_is(word, "off") || word.length == 0 ||
           obj_fail_expected(start, "a smoothing group's number or \"off\"", error);
}

static bool read_directive(ObjChunk *chunk, ObjDirectiveKind kind, Error *error) {
    ObjDirective directive = {kind, .first_triangle = (int)chunk->soup.triangles.count};
    if (kind == OBJ_OBJECT || kind == OBJ_GROUP) {
        // Unlike a file's name, a list of groups may be continued on the next line.
        Cursor first_line = chunk->cursor;
        directive.name = obj_read_rest(&first_line);
    } else if (kind != OBJ_SMOOTHING)
        directive.name = obj_read_rest(&chunk->cursor);
    else if (!read_smoothing_group(&chunk->cursor, &directive.group, error))
        return false;
    return list_append(&chunk->directives, directive, error);
}

// Statements that draw nothing here, such as lines and curves, are passed over. A word that
// could not be a keyword is refused, as losing a damaged vertex would shift every index after it.
static bool read_rare_statement(ObjChunk *chunk, Error *error) {
    const Cursor start = chunk->cursor;
    const Word keyword = obj_read_word(&chunk->cursor);
    static const char *const directives[] = {[OBJ_MATERIAL] = "usemtl",
                                             [OBJ_LIBRARY] = "mtllib",
                                             [OBJ_SMOOTHING] = "s",
                                             [OBJ_OBJECT] = "o",
                                             [OBJ_GROUP] = "g"};
    for (size_t kind = 0; kind < COUNT_OF(directives); kind++)
        if (obj_word_is(keyword, directives[kind]))
            return read_directive(chunk, kind, error);
    for (int i = 0; i < keyword.length && !obj_word_is(keyword, "curv2"); i++)
        if (!isalpha((unsigned char)keyword.start[i]) && keyword.start[i] != '_')
            return obj_fail_expected(start, "an OBJ keyword such as v or f", error);
    return true;
}

static bool read_statement(ObjChunk *chunk, Error *error) {
    enum { LOWER_CASE = 0x20 };
    const char *at = chunk->cursor.at;
    const int first = at[0] | LOWER_CASE, second = at[1] | LOWER_CASE;
    if ((first == 'f' || first == 'v') && obj_ends_word(at[1])) {
        chunk->cursor.at += 1;
        return first == 'f' ? read_face(chunk, error) : read_position(chunk, error);
    }
    if (first == 'v' && (second == 't' || second == 'n') && obj_ends_word(at[2])) {
        chunk->cursor.at += 2;
        return second == 't' ? read_uv(chunk, error) : read_normal(chunk, error);
    }
    return read_rare_statement(chunk, error);
}

bool obj_chunk_parse(ObjChunk *chunk, const char *start, const char *end, Error *error) {
    Soup *soup = &chunk->soup;
    soup->positions.count = soup->colors.count = soup->uvs.count = soup->normals.count = 0;
    soup->triangles.count = soup->polygons.count = chunk->directives.count = 0;
    memset(chunk->forward, 0, sizeof chunk->forward);
    memset(chunk->backward, 0, sizeof chunk->backward);
    chunk->has_relative = false;
    for (chunk->cursor = (Cursor){start, 0};; obj_pass_line_end(&chunk->cursor)) {
        if (obj_has_more(&chunk->cursor) && !read_statement(chunk, error))
            return false;
        if (!obj_is_line_end(*chunk->cursor.at))
            obj_skip_statement(&chunk->cursor);
        if (chunk->cursor.at >= end)
            return true;
    }
}

void obj_chunk_free(ObjChunk *chunk) {
    soup_free(&chunk->soup);
    free(chunk->directives.items);
    free(chunk->face.items);
}
