#include "tests/bench/opengl/shader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/os/file.h"

enum { NAME_SIZE = 64 };

static const void *field(const void *settings, const Param *row) {
    return (const char *)settings + row->offset;
}

// The number of doubles in a row's field, or 0 if it holds something else.
static int part_count(const Param *row) {
    static const int parts[] = {[PARAM_NUMBER] = 1,
                                [PARAM_VEC2] = 2,
                                [PARAM_VEC3] = 3,
                                [PARAM_VEC4] = 4,
                                [PARAM_COLOR] = 4};
    return row->kind < COUNT_OF(parts) ? parts[row->kind] : 0;
}

static bool is_animated(Shader *shader, const Scene *scene, const Param *row) {
    const Material *material = shader->material;
    for (int i = 0; material->animation && i < scene->frame_count; i++) {
        animation_apply(material->animation, scene_frame_time(scene, scene->first_frame + i),
                        shader->settings);
        if (memcmp(field(shader->settings, row), field(material->settings, row),
                   part_count(row) * sizeof(double)) != 0)
            return true;
    }
    return false;
}

static void declare_value(FILE *source, const Param *row, const double *parts, bool animated) {
    static const char *const types[] = {"", "float", "vec2", "vec3", "vec4"};
    static const char *const swizzles[] = {"", "x", "xy", "xyz", "xyzw"};
    const int count = part_count(row);
    if (animated) {
        fprintf(source, "uniform vec4 now_%1$s;\n#define p_%1$s now_%1$s.%2$s\n", row->name,
                swizzles[count]);
        return;
    }
    fprintf(source, "#define p_%s %s", row->name, types[count]);
    for (int i = 0; i < count; i++)
        fprintf(source, "%c%.9e", i ? ',' : '(', parts[i]);
    fputs(")\n", source);
}

static bool declare_texture(FILE *source, Shader *shader, const Param *row, Error *error) {
    const TextureUse *use = field(shader->settings, row);
    if (!use->texture) {
        fprintf(source, "#define %s_%s\n", row->name, row->choices[use->word]);
        return true;
    }
    fprintf(source, "#define %s_tiled(uv) ((uv) * vec2(%.9e, %.9e) + vec2(%.9e, %.9e))\n",
            row->name, use->tiling.x, use->tiling.y, use->offset.x, use->offset.y);
    if (use->texture->solid) {
        const int16_t *texel = use->texture->levels[0].texels->channel;
        fprintf(source, "#define %s_at(q) ((vec4(%d, %d, %d, %d) + %d.0) / 65535.0)\n", row->name,
                texel[0], texel[1], texel[2], texel[3], TEXEL_BIAS);
        return true;
    }
    const int unit = shader->texture_count++;
    fprintf(source, "uniform sampler2D unit%1$d;\n#define %2$s_at(q) texture(unit%1$d, q)\n", unit,
            row->name);
    shader->textures[unit] = gl_copy_texture(use->texture, error);
    return shader->textures[unit] != 0;
}

static bool declare(FILE *source, Shader *shader, const Scene *scene, const Param *row,
                    Error *error) {
    const void *value = field(shader->material->settings, row);
    switch (row->kind) {
    case PARAM_TEXTURE:
        return declare_texture(source, shader, row, error);
    case PARAM_CELLS:
        return ((const CellList *)value)->all ||
               fail_input(error, "the peer does not draw %s", row->name);
    case PARAM_CHOICE:
        fprintf(source, "#define %s_%s\n", row->name, row->choices[*(const int *)value]);
        return true;
    case PARAM_BOOL:
        fprintf(source, "#define p_%s bool(%d)\n", row->name, *(const bool *)value);
        return true;
    case PARAM_INTEGER:
        fprintf(source, "#define p_%s %d\n", row->name, *(const int *)value);
        return true;
    default:
        declare_value(source, row, value, is_animated(shader, scene, row));
        return true;
    }
}

static bool include(FILE *source, const char *folder, const char *name, Error *error) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.glsl", folder, name);
    Bytes text = {0};
    const bool ok = file_read(path, 1 << 20, &text, error);
    if (ok)
        fprintf(source, "#line 1\n%s", text.items);
    free(text.items);
    return ok;
}

static void assign_units(const Shader *shader) {
    glUseProgram(shader->program);
    glUniform1i(glGetUniformLocation(shader->program, "reflection"), UNIT_REFLECTION);
    glUniform1i(glGetUniformLocation(shader->program, "ring_hashes"), UNIT_RING_HASHES);
    for (int unit = 0; unit < shader->texture_count; unit++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "unit%d", unit);
        glUniform1i(glGetUniformLocation(shader->program, name), unit);
    }
}

bool shader_create(Shader *shader, const Scene *scene, const Material *material, const char *folder,
                   const char *defines, Error *error) {
    const ParamTable *table = &material->type->params;
    *shader = (Shader){.material = material, .settings = memory_new(1, table->struct_size, error)};
    char *text;
    size_t size;
    FILE *source = shader->settings ? open_memstream(&text, &size) : NULL;
    if (!source)
        return fail_memory(error);
    memcpy(shader->settings, material->settings, table->struct_size);

    fputs(defines, source);
    bool ok = true;
    for (size_t i = 0; ok && i < table->count; i++)
        ok = declare(source, shader, scene, &table->rows[i], error);
    ok = ok && include(source, folder, "prelude", error) &&
         include(source, folder, material->type->name, error) &&
         include(source, folder, "main", error);
    if (fclose(source) != 0)
        ok = fail_memory(error);
    shader->program = ok ? gl_program(text, error) : 0;
    free(text);
    if (!shader->program)
        return fail_within(error, "%s", material->type->name);
    assign_units(shader);
    return true;
}

void shader_use(Shader *shader, double time) {
    glUseProgram(shader->program);
    for (int unit = 0; unit < shader->texture_count; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, shader->textures[unit]);
    }
    if (!shader->material->animation)
        return;
    animation_apply(shader->material->animation, time, shader->settings);
    const ParamTable *table = &shader->material->type->params;
    for (const Param *row = table->rows; row < table->rows + table->count; row++) {
        const double *parts = field(shader->settings, row);
        float value[4] = {0};
        for (int i = 0; i < part_count(row); i++)
            value[i] = parts[i];
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "now_%s", row->name);
        // A constant has no location, and OpenGL then ignores the call.
        glUniform4fv(glGetUniformLocation(shader->program, name), 1, value);
    }
}

double material_number(const Material *material, const char *name) {
    const Param *row = material->type->params.rows;
    while (strcmp(row->name, name) != 0)
        row++;
    return *(const double *)field(material->settings, row);
}
