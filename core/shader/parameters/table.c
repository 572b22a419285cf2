// Names such as "lamps[1].color" are put back together into objects and lists.
#include "core/shader/parameters/table.h"

#include <stdlib.h>

typedef struct {
    size_t size; // of the settings so far
    bool decodes;
    Arena *arena;
    Error *error;
} Layout;

// The length of a name's step that begins at `name`: "lamps", "[1]" or ".color".
static size_t step_length(const char *name) {
    return *name ? 1 + strcspn(name + 1, ".[") : 0;
}

// A uniform's own lists, and the scene around it, must still fit within LIMIT_NESTING.
enum { MAX_STEPS = 16 };

static int count_steps(const char *name) {
    int count = 0;
    for (; *name; name += step_length(name))
        count++;
    return count;
}

// How many uniforms, from the first on, share the step that begins `at` characters into them.
static size_t count_sharing(const Uniform *uniforms, size_t count, size_t at) {
    const char *step = uniforms->name + at;
    const size_t length = step_length(step);
    size_t sharing = 1;
    while (step[length] && sharing < count && step_length(uniforms[sharing].name + at) == length &&
           strncmp(uniforms[sharing].name + at, step, length) == 0)
        sharing++;
    return sharing;
}

static bool add_rows(Layout *layout, Uniform *uniforms, size_t count, size_t at, size_t base,
                     ParamTable *table);

// One row for uniforms that share a step. Its offset counts from `base`.
static bool add_row(Layout *layout, Uniform *uniforms, size_t count, size_t at, size_t base,
                    Param *row) {
    const char *step = uniforms->name + at;
    const size_t length = step_length(step), start = layout->size;
    if (step[length]) {
        if (count_steps(uniforms->name) > MAX_STEPS)
            return fail_input(layout->error, "%s: uniforms are nested deeper than the limit of %d",
                              uniforms->place, MAX_STEPS);
        ParamTable members;
        if (!add_rows(layout, uniforms, count, at + length, start, &members) ||
            !uniform_group(row, &members, step[length] == '[', layout->arena, layout->error))
            return false;
    } else {
        size_t size;
        if (!uniform_describe(uniforms, layout->decodes, row, &size, layout->arena, layout->error))
            return false;
        uniforms->offset = start;
        layout->size += size;
    }
    step += strspn(step, ".[");
    row->name = arena_format(layout->arena, layout->error, "%.*s", (int)strcspn(step, ".[]"), step);
    row->offset = start - base;
    row->help = uniforms->annotation.help;
    return row->name != NULL;
}

static bool add_rows(Layout *layout, Uniform *uniforms, size_t count, size_t at, size_t base,
                     ParamTable *table) {
    size_t row_count = 0;
    for (size_t i = 0; i < count; i += count_sharing(uniforms + i, count - i, at))
        row_count++;
    Param *rows = arena_new(layout->arena, row_count, sizeof *rows, layout->error), *row = rows;
    for (size_t i = 0, sharing; rows && i < count; i += sharing) {
        sharing = count_sharing(uniforms + i, count - i, at);
        if (!add_row(layout, uniforms + i, sharing, at, base, row++))
            return false;
    }
    *table = (ParamTable){rows, row_count, layout->size - base};
    return rows != NULL;
}

static bool is_own_key(const ParamTable *own, const char *const *reserved, const char *name) {
    for (; *reserved; reserved++)
        if (strcmp(*reserved, name) == 0)
            return true;
    return param_find(own, name) != NULL;
}

bool shader_table_build(ShaderTable *table, const ParamTable *own, const char *const *reserved,
                        Uniform *uniforms, size_t count, bool decodes, Arena *arena, Error *error) {
    const size_t own_fields = (own->struct_size + sizeof(double) - 1) / sizeof(double);
    Layout layout = {own_fields * sizeof(double), decodes, arena, error};
    if (!add_rows(&layout, uniforms, count, 0, 0, &table->uniforms))
        return false;
    Param *rows = arena_new(arena, table->uniforms.count + own->count, sizeof *rows, error);
    if (!rows)
        return false;
    table->all = (ParamTable){rows, 0, layout.size};
    PARAM_FOR_EACH (uniform, &table->uniforms) {
        Param *row = &rows[table->all.count++];
        *row = *uniform;
        if (is_own_key(own, reserved, row->name) &&
            !(row->name = arena_format(arena, error, "uniforms.%s", row->name)))
            return false;
    }
    PARAM_FOR_EACH (row, own)
        rows[table->all.count++] = *row;
    return true;
}

bool shader_table_is_key(const ShaderTable *table, const char *name) {
    const Param *row = param_find(&table->uniforms, name);
    return row && table->all.rows[row - table->uniforms.rows].name != row->name;
}
