// Material libraries: of each material, the diffuse colour and texture and the opacity.
#include "core/model/obj.h"
#include "core/model/obj_text.h"
#include "core/os/file.h"

typedef struct {
    Cursor cursor;
    const char *library;
    const Names *materials;
    ModelBuilder *draft;
    Surface *surface; // NULL while the material is not one that the model uses
    Arena arena;
} Parser;

static bool select_material(Parser *parser, Error *error) {
    const Word word = obj_read_rest(&parser->cursor);
    const char *name = arena_format(&parser->arena, error, "%.*s", word.length, word.start);
    if (!name)
        return false;
    const int number = names_find(parser->materials, name);
    parser->surface = number < 0 ? NULL : &parser->draft->surfaces.items[number];
    return true;
}

// One number is a grey. The rare forms "Kd xyz" and "Kd spectral" are passed over.
static bool read_color(Parser *parser, Error *error) {
    obj_has_more(&parser->cursor);
    const Word form = obj_read_word(&(Cursor){parser->cursor.at, 0});
    if (obj_word_is(form, "xyz") || obj_word_is(form, "spectral"))
        return true;
    double v[4];
    int count;
    if (!obj_read_numbers(&parser->cursor, 1, 4, v, &count, error) ||
        !soup_check_coordinates(v, count, error))
        return false;
    if (count == 2)
        return obj_fail_expected(parser->cursor, "a third number", error);
    Color *color = &parser->surface->color;
    color->r = fmax(v[0], 0);
    color->g = fmax(v[count > 1 ? 1 : 0], 0);
    color->b = fmax(v[count > 1 ? 2 : 0], 0);
    return true;
}

static void read_opacity(Parser *parser) {
    double opacity;
    if (obj_has_more(&parser->cursor) && obj_read_number(&parser->cursor, &opacity))
        parser->surface->color.a = scalar_clamp(opacity, 0, 1);
}

// Passes an option's numbers, or else its one word, and keeps the first two numbers.
static void read_option_values(Cursor *cursor, double values[2]) {
    int count = 0;
    for (double value; obj_has_more(cursor) && obj_read_number(cursor, &value); count++)
        if (count < 2)
            values[count] = value;
    if (count == 0)
        obj_read_word(cursor);
}

static bool read_texture(Parser *parser, Error *error) {
    Cursor *cursor = &parser->cursor;
    double scale[2] = {1, 1}, offset[2] = {0, 0}, ignored[2];
    while (obj_has_more(cursor) && *cursor->at == '-') {
        const Word option = obj_read_word(cursor);
        if (obj_word_is(option, "-clamp") && obj_has_more(cursor) &&
            obj_word_is(obj_read_word(&(Cursor){cursor->at, 0}), "on"))
            parser->surface->wrap[0] = parser->surface->wrap[1] = WRAP_CLAMP;
        read_option_values(cursor, obj_word_is(option, "-s")   ? scale
                                   : obj_word_is(option, "-o") ? offset
                                                               : ignored);
    }
    if (!soup_check_coordinates(scale, 2, error) || !soup_check_coordinates(offset, 2, error))
        return false;
    const Word word = obj_read_rest(cursor);
    if (word.length == 0)
        return true;
    parser->surface->uv_map =
        (Affine){.x.x = scale[0], .y.y = scale[1], .origin = {offset[0], offset[1], 0}};
    const char *name = arena_format(&parser->arena, error, "%.*s", word.length, word.start);
    name = name ? path_beside(&parser->arena, parser->library, name, error) : NULL;
    return name && builder_add_blob(parser->draft, name, strlen(name),
                                    &parser->surface->texture_name, error);
}

static bool read_statement(Parser *parser, Error *error) {
    const Word keyword = obj_read_word(&parser->cursor);
    if (obj_word_is(keyword, "newmtl"))
        return select_material(parser, error);
    if (!parser->surface)
        return true;
    if (obj_word_is(keyword, "Kd"))
        return read_color(parser, error);
    if (obj_word_is(keyword, "map_Kd"))
        return read_texture(parser, error);
    if (obj_word_is(keyword, "d"))
        read_opacity(parser);
    return true;
}

bool mtl_parse(Bytes *text, const char *path, const char *library, const Names *materials,
               ModelBuilder *draft, Error *error) {
    const size_t size = text->count;
    if (!list_reserve(text, size + sizeof OBJ_TEXT_END, error))
        return false;
    memcpy(text->items + size, OBJ_TEXT_END, sizeof OBJ_TEXT_END);
    const char *start = (const char *)text->items;
    Parser parser = {{start, 1}, library, materials, .draft = draft};
    bool ok = obj_begin_text(&parser.cursor, size, error) || fail_within(error, "%s", path);
    while (ok && parser.cursor.at < start + size) {
        if (obj_has_more(&parser.cursor) && !read_statement(&parser, error))
            ok = fail_within(error, "%s:%d", path, parser.cursor.line);
        obj_skip_statement(&parser.cursor);
        obj_pass_line_end(&parser.cursor);
    }
    arena_free(&parser.arena);
    return ok;
}
