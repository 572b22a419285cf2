// Printing errors, notes and JSON.
#include "cmd/print.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/diff/escape.h"

static atomic_bool json_is_incomplete;

ExitCode print_error(const Error *error) {
    fprintf(stderr, "sonarfx: %s\n", error->message);
    return error->kind == ERROR_INPUT ? EXIT_INPUT : EXIT_SYSTEM;
}

void print_note(const Arguments *arguments, const char *format, ...) {
    if (option_given(arguments, &option_quiet))
        return;
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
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

void print_json_text(const char *text) {
    escape_write(stdout, text, ESCAPE_STRAY_BYTES);
    putchar('\n');
}

bool print_json(cJSON *json, Error *error) {
    char *text = json_finish(json, error);
    if (!text)
        return false;
    print_json_text(text);
    free(text);
    return true;
}
