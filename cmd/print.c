// Printing errors, notes and JSON.
#include "cmd/print.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/diff/escape.h"

static atomic_bool json_is_incomplete;
static cJSON *notes;

ExitCode print_error(const Error *error) {
    fprintf(stderr, "sonarfx: %s\n", error->message);
    return error->kind == ERROR_INPUT ? EXIT_INPUT : EXIT_SYSTEM;
}

__attribute__((format(printf, 2, 0))) static void print_line(const Arguments *arguments,
                                                             const char *format, va_list values) {
    if (option_given(arguments, &option_quiet))
        return;
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
}

void print_status(const Arguments *arguments, const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_line(arguments, format, values);
    va_end(values);
}

__attribute__((format(printf, 1, 0))) static void keep_note(const char *format, va_list values) {
    char *text;
    if (vasprintf(&text, format, values) < 0) {
        json_is_incomplete = true;
        return;
    }
    if (!notes)
        notes = cJSON_CreateArray();
    if (notes)
        cJSON_AddItemToArray(notes, cJSON_CreateString(text));
    free(text);
}

void print_note(const Arguments *arguments, const char *format, ...) {
    va_list values, again;
    va_start(values, format);
    va_copy(again, values);
    print_line(arguments, format, values);
    if (option_given(arguments, &option_json))
        keep_note(format, again);
    va_end(again);
    va_end(values);
}

cJSON *take_notes(void) {
    cJSON *taken = notes ? notes : cJSON_CreateArray();
    notes = NULL;
    return taken;
}

static void *watched_malloc(size_t size) {
    void *block = malloc(size);
    if (!block)
        json_is_incomplete = true;
    return block;
}

void print_json_watch_memory(void) {
    cJSON_InitHooks(&(cJSON_Hooks){watched_malloc, free});
}

char *json_finish(cJSON *json, Error *error) {
    char *text = json_is_incomplete ? NULL : cJSON_Print(json);
    cJSON_Delete(json);
    if (!text)
        (void)fail_memory(error);
    return text;
}

bool print_json(cJSON *json, Error *error) {
    char *text = json_finish(json, error);
    if (!text)
        return false;
    escape_write(stdout, text, ESCAPE_STRAY_BYTES);
    putchar('\n');
    free(text);
    return true;
}

bool print_json_result(cJSON *json, Error *error) {
    if (json)
        cJSON_AddItemToObjectCS(json, "notes", take_notes());
    return print_json(json, error);
}
