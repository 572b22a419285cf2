// sonarfx hash: prints a hash of each picture's pixels, or checks pictures against such a list.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cmd/command.h"
#include "cmd/picture_options.h"
#include "cmd/progress.h"
#include "core/diff/escape.h"
#include "core/diff/hash_list.h"
#include "core/os/file.h"

enum { LIST_BYTES = 1 << 30 }; // room for the most frames that a scene can have

static const Option check = {"check", "SUMS",
                             "compare with a list that hash printed; - is standard input", 0};

static const char *const mismatch_names[MISMATCH_COUNT] = {"different", "missing", "extra"};

static bool read_list(const char *path, const char *operand, HashList *list, Error *error) {
    const bool piped = strcmp(path, "-") == 0;
    if (piped && strcmp(operand, "-") == 0)
        return fail_input(error, "the scene and the list cannot both come from standard input");
    const char *name = piped ? "standard input" : path;
    Bytes text = {0};
    const bool ok = (piped ? file_read_descriptor(STDIN_FILENO, name, LIST_BYTES, &text, error)
                           : file_read(path, LIST_BYTES, &text, error)) &&
                    (hash_list_parse(list, (const char *)text.items, text.count, error) ||
                     fail_within(error, "%s", name));
    free(text.items);
    return ok;
}

static bool hash_pictures(const Arguments *arguments, PictureSet *set, HashList *list,
                          Error *error) {
    // Against a list, no pictures means that all are missing.
    if (set->kind != SET_SCENE && set->pictures.count == 0)
        return option_given(arguments, &check) ||
               fail_input(error, "nothing to hash: %s has no PNG images", set->operand);
    const bool numbered = set->kind != SET_FOLDER || picture_set_is_sequence(set);
    if (!picture_options_narrow(arguments, set, NULL, error))
        return false;
    Progress progress;
    const Ticker ticker = progress_start(&progress, arguments, "hashing", set->pictures.count);
    const bool ok = hash_list_make(list, set, numbered, ticker, error);
    progress_finish(&progress);
    return ok;
}

static bool is_number(const char *label) {
    return label[strspn(label, "0123456789")] == '\0';
}

static cJSON *label_json(const char *label) {
    return is_number(label) ? cJSON_CreateRaw(label) : cJSON_CreateString(label);
}

static cJSON *list_json(const HashList *list) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "algorithm", HASH_ALGORITHM);
    cJSON *frames = cJSON_AddArrayToObject(json, "frames");
    for (size_t i = 0; frames && i < list->entries.count; i++) {
        cJSON *entry = cJSON_CreateObject();
        if (entry)
            cJSON_AddItemToObjectCS(entry, "frame", label_json(list->entries.items[i].label));
        cJSON_AddStringToObject(entry, "hash", list->entries.items[i].hash.digits);
        cJSON_AddItemToArray(frames, entry);
    }
    return json;
}

static cJSON *check_json(const Mismatches *mismatches, size_t hashed) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddBoolToObject(json, "passed", mismatches->count == 0);
    cJSON_AddNumberToObject(json, "hashed", (double)hashed);
    for (MismatchKind kind = 0; kind < MISMATCH_COUNT; kind++) {
        cJSON *labels = cJSON_AddArrayToObject(json, mismatch_names[kind]);
        for (size_t i = 0; labels && i < mismatches->count; i++)
            if (mismatches->items[i].kind == kind)
                cJSON_AddItemToArray(labels, label_json(mismatches->items[i].label));
    }
    return json;
}

static void print_check(const Mismatches *mismatches, size_t hashed) {
    static const char *const faults[MISMATCH_COUNT] = {
        "the pixels differ", "missing: listed, but not found", "extra: not in the list"};
    size_t total = hashed;
    for (size_t i = 0; i < mismatches->count; i++) {
        const Mismatch mismatch = mismatches->items[i];
        fputs(is_number(mismatch.label) ? "frame " : "", stdout);
        escape_write(stdout, mismatch.label, ESCAPE_LINE);
        printf(": %s\n", faults[mismatch.kind]);
        total += mismatch.kind == MISMATCH_MISSING;
    }
    if (mismatches->count > 0)
        printf("%zu of ", mismatches->count);
    printf("%zu frame%s %s\n", total, plural(total), mismatches->count > 0 ? "failed" : "passed");
}

// `mismatches` is NULL unless a list was checked.
static bool print_result(const Arguments *arguments, const HashList *found,
                         const Mismatches *mismatches, Error *error) {
    const size_t hashed = found->entries.count;
    if (option_given(arguments, &option_json))
        return print_json_result(mismatches ? check_json(mismatches, hashed) : list_json(found),
                                 error);
    if (mismatches)
        print_check(mismatches, hashed);
    else
        hash_list_write(stdout, found);
    return true;
}

static ExitCode run(const Arguments *arguments) {
    const char *operand = arguments->operands[0], *sums = option_value(arguments, &check);
    Error error;
    SceneOperand scene = {0};
    PictureSet set = {0};
    HashList stored = {0}, found = {0};
    Mismatches mismatches = {0};
    const bool ok = (!sums || read_list(sums, operand, &stored, &error)) &&
                    picture_options_open(arguments, operand, &scene, &set, &error) &&
                    hash_pictures(arguments, &set, &found, &error) &&
                    (!sums || hash_list_check(&stored, &found, &mismatches, &error)) &&
                    print_result(arguments, &found, sums ? &mismatches : NULL, &error);
    const ExitCode code = !ok                    ? print_error(&error)
                          : mismatches.count > 0 ? EXIT_DIFFERENT
                                                 : EXIT_DONE;
    free(mismatches.items);
    hash_list_free(&stored);
    hash_list_free(&found);
    picture_set_free(&set);
    picture_options_close(&scene);
    return code;
}

const Command command_hash = {
    .name = "hash",
    .operands = "SCENE|FOLDER|FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "print or check a hash of each frame's pixels",
    .details = "Prints a line for each frame: a hash of its size and pixels, and its number. File "
               "bytes do not count, so a scene and its rendered folder hash alike, and a few lines "
               "of text can stand in for golden images. A pattern such as shot_####.png works too.",
    .example = "sonarfx hash scene.json > scene.sums\n  sonarfx hash scene.json --check scene.sums",
    .options = OPTIONS(&check, SCENE_OPTIONS),
    .run = run,
};
