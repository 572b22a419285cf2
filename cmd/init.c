// sonarfx init: prints one of the scenes in scenes/starters, which are built into the program, or
// the scene that stands for a file.
#include <stdio.h>
#include <string.h>

#include "cmd/command.h"
#include "cmd/effects.h"
#include "cmd/file_scenes.h"
#include "core/base/embed.h"

EMBED_TEXT(sonar_starter, "scenes/starters/sonar.json");
EMBED_TEXT(ripple_starter, "scenes/starters/ripple.json");
EMBED_TEXT(stage_starter, "scenes/starters/stage.json");
EMBED_TEXT(ocean_starter, "scenes/starters/ocean.json");
EMBED_TEXT(lambert_starter, "scenes/starters/lambert.json");
EMBED_TEXT(unlit_starter, "scenes/starters/unlit.json");
EMBED_TEXT(holdout_starter, "scenes/starters/holdout.json");
EMBED_TEXT(standard_starter, "scenes/starters/standard.json");
EMBED_TEXT(sky_starter, "scenes/starters/sky.json");

static const struct {
    const char *effect, *scene;
} starters[] = {
    {"sonar", sonar_starter},     {"ripple", ripple_starter},     {"stage", stage_starter},
    {"ocean", ocean_starter},     {"lambert", lambert_starter},   {"unlit", unlit_starter},
    {"holdout", holdout_starter}, {"standard", standard_starter}, {"sky", sky_starter},
};

static void print_starter(const EffectType *type) {
    for (size_t i = 0; i < COUNT_OF(starters); i++) {
        if (strcmp(starters[i].effect, type->name) == 0) {
            fputs(starters[i].scene, stdout);
            return;
        }
    }
    // An effect needs no starter of its own.
    printf("{\n  \"objects\": [{\"mesh\": \"sphere\", \"scale\": 8, \"effect\": {\"type\": "
           "\"%s\"}}]\n}\n",
           type->name);
}

static bool print_scene(const char *operand, Arena *arena, Error *error) {
    const char *text;
    if (!file_scene_text(operand, false, arena, &text, error))
        return false;
    if (!text && strchr(operand, '.'))
        return fail_input(error, "%s is neither a model (OBJ, glTF, GLB or FBX) nor a shader",
                          operand);
    const EffectType *type = text ? NULL : effect_operand(operand, error);
    if (text)
        fputs(text, stdout);
    else if (type)
        print_starter(type);
    return text || type;
}

static ExitCode run(const Arguments *arguments) {
    Error error;
    Arena arena = {0};
    const bool printed = print_scene(arguments->operands[0], &arena, &error);
    arena_free(&arena);
    return printed ? EXIT_DONE : print_error(&error);
}

const Command command_init = {
    .name = "init",
    .operands = "EFFECT|FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "print a scene to start from",
    .details = "Prints a small scene that shows an effect and needs no other file. "
               "`sonarfx effects` lists the effects. Given a model or a shader, it prints the "
               "scene that the "
               "other commands use in that file's place.",
    .example = "sonarfx init ocean > sea.json && sonarfx render sea.json",
    .options = OPTIONS(&option_quiet, &option_json),
    .run = run,
};
