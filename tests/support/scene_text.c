// Loads scenes from text, and looks into their materials by the names of parameters.
#include "tests/support/scene_text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/effects/registry.h"
#include "tests/support/test_effects.h"

#include <cmocka.h>

RenderState paint_states[4];

Scene *scene_from(const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *at = text; *at; at++)
        *at = *at == '\'' ? '"' : *at;
    Error error;
    EffectRegistry effects = {0};
    assert_true(effect_registry_add(&effects, ISA_SELECT(shear_effect), &error));
    assert_true(effect_registry_add(&effects, ISA_SELECT(lens_effect), &error));
    assert_true(effect_registry_add(&effects, ISA_SELECT(paint_effect), &error));
    Scene *scene =
        scene_load(&(SceneSource){.path = "test.json", .text = text, .effects = &effects}, &error);
    effect_registry_free(&effects);
    if (!scene)
        fail_msg("%s", error.message);
    return scene;
}

static void copy_field(const Scene *scene, int object, const char *name, double time, void *to) {
    const Material *material = &scene->materials[scene->objects[object].material];
    const ParamTable *table = &material->type->params;
    double settings[256];
    assert_true(table->struct_size <= sizeof settings);
    memcpy(settings, material->settings, table->struct_size);
    animation_apply(material->animation, time, settings);
    PARAM_FOR_EACH (row, table) {
        if (strcmp(row->name, name) == 0) {
            memcpy(to, (const char *)settings + row->offset,
                   row->kind == PARAM_TEXTURE ? sizeof(TextureUse)
                                              : param_components(row) * sizeof(double));
            return;
        }
    }
    fail_msg("there is no parameter %s", name);
}

Vec4 parameter_at(const Scene *scene, int object, const char *name, double time) {
    Vec4 value = {0};
    copy_field(scene, object, name, time, &value);
    return value;
}

TextureUse texture_at(const Scene *scene, int object, const char *name, double time) {
    TextureUse use = {0};
    copy_field(scene, object, name, time, &use);
    return use;
}

void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%.17g is not %.17g\n", actual, expected);
        _fail(file, line);
    }
}

void check_vec3(Vec3 actual, Vec3 expected, const char *file, int line) {
    check_near(actual.x, expected.x, 1e-12, file, line);
    check_near(actual.y, expected.y, 1e-12, file, line);
    check_near(actual.z, expected.z, 1e-12, file, line);
}
