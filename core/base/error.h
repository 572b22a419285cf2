// How core reports failure: a function returns false or NULL and fills in the caller's Error.
#pragma once

#include <stdbool.h>

typedef enum {
    ERROR_NONE,
    ERROR_INPUT,  // bad usage or input: trying again will not help
    ERROR_SYSTEM, // disk, memory, a pipe, a child process: trying again may help
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char message[2048]; // one line, without a full stop
} Error;

void error_set(Error *error, ErrorKind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Puts "context: " in front of the message.
void error_prefix(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

// For `return fail_input(error, ...)`. As macros, they let the analyser see the false.
#define fail_input(error, ...) (error_set(error, ERROR_INPUT, __VA_ARGS__), false)
#define fail_system(error, ...) (error_set(error, ERROR_SYSTEM, __VA_ARGS__), false)
#define fail_within(error, ...) (error_prefix(error, __VA_ARGS__), false)
#define fail_memory(error) fail_system(error, "out of memory")
