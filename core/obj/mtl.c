#include "core/obj/mtl.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/obj/obj_text.h"
#include "core/os/file.h"

// Where each material's statements begin, by its name.
typedef struct {
    Names names;
    LIST(Cursor) starts;
} Index;

typedef struct {
    MtlTarget *target;
    const char *path;
    const char *end; // of the text
    Cursor cursor;
    Index exact, lower_case;
    Arena arena;
} Parser;

// ---- Statements

// One number is a grey. The rare forms "Kd xyz" and "Kd spectral" are passed over.
static bool read_color(Cursor *cursor, Color *color, Error *error) {
    obj_has_more(cursor);
    const Word form = obj_read_word(&(Cursor){cursor->at, 0});
    if (obj_word_is(form, "xyz") || obj_word_is(form, "spectral"))
        return true;
    double v[4];
    int count;
    if (!obj_read_numbers(cursor, 1, 4, v, &count, error) || !check_coordinates(v, count, error))
        return false;
    if (count == 2)
        return obj_fail_expected(*cursor, "a third number", error);
    color->r = fmax(v[0], 0);
    color->g = fmax(v[count > 1 ? 1 : 0], 0);
    color->b = fmax(v[count > 1 ? 2 : 0], 0);
    return true;
}

// From 0 to 1, where `full` is the number that means 1.
static double read_fraction(Cursor *cursor, double full, double otherwise) {
    double value;
    return obj_has_more(cursor) && obj_read_number(cursor, &value)
               ? scalar_clamp(value / full, 0, 1)
               : otherwise;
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

// The library names its images from its own folder, and the model from the model's.
static bool find_image(Parser *parser, Word word, int *image, Error *error) {
    Model *model = parser->target->model;
    const size_t folder = path_file_name(model->path) - model->path;
    const char *library =
        strncmp(parser->path, model->path, folder) == 0 ? parser->path + folder : parser->path;
    const char *name = arena_format(&parser->arena, error, "%.*s", word.length, word.start);
    name = name ? path_beside(&parser->arena, library, name, error) : NULL;
    return name && names_add(&parser->target->image_names, name, image, error) &&
           ((size_t)*image < model->images.count || model_add_image_file(model, name, error));
}

static bool read_map(Parser *parser, MaterialMap *map, Error *error) {
    Cursor *cursor = &parser->cursor;
    double scale[2] = {1, 1}, offset[2] = {0, 0}, ignored[2];
    while (obj_has_more(cursor) && *cursor->at == '-') {
        const Word option = obj_read_word(cursor);
        if (obj_word_is(option, "-clamp") && obj_has_more(cursor) &&
            obj_word_is(obj_read_word(&(Cursor){cursor->at, 0}), "on"))
            map->wrap[0] = map->wrap[1] = WRAP_CLAMP;
        read_option_values(cursor, obj_word_is(option, "-s")   ? scale
                                   : obj_word_is(option, "-o") ? offset
                                                               : ignored);
    }
    if (!check_coordinates(scale, 2, error) || !check_coordinates(offset, 2, error))
        return false;
    const Word word = obj_unquote(obj_read_rest(cursor));
    if (word.length == 0)
        return true;
    map->transform =
        (Affine){.x.x = scale[0], .y.y = scale[1], .z.z = 1, .origin = {offset[0], offset[1], 0}};
    return find_image(parser, word, &map->image, error);
}

static bool read_statement(Parser *parser, Word keyword, ModelMaterial *material, Error *error) {
    Cursor *cursor = &parser->cursor;
    if (obj_word_is(keyword, "Kd"))
        return read_color(cursor, &material->base_color, error);
    if (obj_word_is(keyword, "Ke"))
        return read_color(cursor, &material->emission, error);
    if (obj_word_is(keyword, "map_Kd"))
        return read_map(parser, &material->maps[MAP_BASE_COLOR], error);
    if (obj_word_is(keyword, "map_Ke"))
        return read_map(parser, &material->maps[MAP_EMISSION], error);
    if (obj_word_is(keyword, "norm"))
        return read_map(parser, &material->maps[MAP_NORMAL], error);
    if (obj_word_is(keyword, "map_d")) // taken to be the alpha of map_Kd, as it usually is
        material->alpha_mode = MATERIAL_MASK;
    else if (obj_word_is(keyword, "d"))
        material->base_color.a = read_fraction(cursor, 1, material->base_color.a);
    else if (obj_word_is(keyword, "Ns"))
        material->roughness = 1 - sqrt(read_fraction(cursor, 1000, 0));
    else if (obj_word_is(keyword, "Pr"))
        material->roughness = read_fraction(cursor, 1, 1);
    else if (obj_word_is(keyword, "Pm"))
        material->metallic = read_fraction(cursor, 1, 0);
    return true;
}

// ---- Materials

// Moves to the next statement and reads its keyword. False at the end of the text.
static bool next_statement(Parser *parser, Word *keyword) {
    for (; parser->cursor.at < parser->end; obj_pass_line_end(&parser->cursor)) {
        if (obj_has_more(&parser->cursor)) {
            *keyword = obj_read_word(&parser->cursor);
            return true;
        }
        obj_skip_statement(&parser->cursor);
    }
    return false;
}

// Maya writes black for a colour that a map replaces.
static void whiten_under_map(Color *color, const MaterialMap *map) {
    if (map->image != MODEL_NONE && color->r + color->g + color->b == 0)
        *color = (Color){1, 1, 1, color->a};
}

static bool read_material(Parser *parser, Cursor start, ModelMaterial *material, Error *error) {
    *material = material_plain(material->name);
    parser->cursor = start;
    for (Word keyword; next_statement(parser, &keyword) && !obj_word_is(keyword, "newmtl");
         obj_skip_statement(&parser->cursor))
        if (!read_statement(parser, keyword, material, error))
            return fail_within(error, "%s:%d", parser->path, parser->cursor.line);
    whiten_under_map(&material->base_color, &material->maps[MAP_BASE_COLOR]);
    whiten_under_map(&material->emission, &material->maps[MAP_EMISSION]);
    material_infer_blending(material);
    material_assign_uv_sets(material);
    return true;
}

static char *lower_case(Parser *parser, const char *name, Error *error) {
    char *copy = arena_format(&parser->arena, error, "%s", name);
    for (char *c = copy; c && *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return copy;
}

// Of two definitions with one name, the later one counts.
static bool index_add(Index *index, const char *name, Cursor start, Error *error) {
    int number;
    if (!name || !names_add(&index->names, name, &number, error) ||
        ((size_t)number == index->starts.count && !list_append(&index->starts, start, error)))
        return false;
    index->starts.items[number] = start;
    return true;
}

static bool index_materials(Parser *parser, Error *error) {
    for (Word keyword; next_statement(parser, &keyword); obj_skip_statement(&parser->cursor)) {
        if (!obj_word_is(keyword, "newmtl"))
            continue;
        const Word word = obj_read_rest(&parser->cursor);
        const char *name = arena_format(&parser->arena, error, "%.*s", word.length, word.start);
        if (!index_add(&parser->exact, name, parser->cursor, error) ||
            !index_add(&parser->lower_case, lower_case(parser, name, error), parser->cursor, error))
            return false;
    }
    return true;
}

static bool define_materials(Parser *parser, Error *error) {
    const MtlTarget *target = parser->target;
    for (size_t i = 0; i < target->model->materials.count; i++) {
        ModelMaterial *material = &target->model->materials.items[i];
        const char *folded = lower_case(parser, material->name, error);
        if (!folded)
            return false;
        const bool exact = names_find(&parser->exact.names, material->name) >= 0;
        const Index *index = exact ? &parser->exact : &parser->lower_case;
        const int number = names_find(&index->names, exact ? material->name : folded);
        if (number < 0 || (!exact && target->matches[i] == MATCH_EXACT))
            continue;
        target->matches[i] = exact ? MATCH_EXACT : MATCH_ANY_CASE;
        if (!read_material(parser, index->starts.items[number], material, error))
            return false;
    }
    return true;
}

static void index_free(Index *index) {
    names_free(&index->names);
    free(index->starts.items);
}

bool mtl_parse(MtlTarget *target, Bytes *text, const char *path, Error *error) {
    const size_t size = text->count;
    if (!list_reserve(text, size + sizeof OBJ_TEXT_END, error))
        return false;
    char *start = (char *)text->items;
    obj_blank_final_nuls(start, size);
    memcpy(start + size, OBJ_TEXT_END, sizeof OBJ_TEXT_END);
    Parser parser = {target, path, start + size, .cursor = {start, 1}};
    const bool ok =
        (obj_begin_text(&parser.cursor, size, error) || fail_within(error, "%s", path)) &&
        index_materials(&parser, error) && define_materials(&parser, error);
    index_free(&parser.exact);
    index_free(&parser.lower_case);
    arena_free(&parser.arena);
    return ok;
}
