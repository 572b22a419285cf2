// What commands tell the user: errors with their exit codes, notes, and results as JSON.
#pragma once

#include <cJSON.h>

#include "cmd/options.h"

typedef enum {
    EXIT_DONE,
    EXIT_DIFFERENT, // frames differ, or a sequence is incomplete
    EXIT_INPUT,
    EXIT_SYSTEM,
} ExitCode;

// Prints to standard error, and gives the exit code for the error's kind.
ExitCode print_error(const Error *error);

// A line on standard error, unless --quiet was given, for what --json reports in fields of its own.
void print_status(const Arguments *arguments, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// The same for anything else that the user should know. With --json, it is also kept for "notes".
void print_note(const Arguments *arguments, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// The notes since the last call, as an array that the caller owns.
cJSON *take_notes(void);

// Has json_finish notice cJSON's failed allocations. Called once, before any use of cJSON.
void print_json_watch_memory(void);

// Gives `json` as text to be released with free(), and deletes it. It fails if cJSON ever ran out
// of memory, so the calls that built the value need no checks: they all accept NULL.
char *json_finish(cJSON *json, Error *error);

// Prints `json` as valid UTF-8, whatever bytes its file names have, and deletes it.
bool print_json(cJSON *json, Error *error);

// The same for the object that is a command's result, to which it adds "notes".
bool print_json_result(cJSON *json, Error *error);

// For "%zu frame%s".
static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}
