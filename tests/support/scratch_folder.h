// An empty working folder for a group of unit tests, which is removed afterwards.
#pragma once

#include <stddef.h>

// cmocka's group set-up and tear-down.
int scratch_enter(void **state);
int scratch_leave(void **state);

void scratch_write(const char *name, const void *bytes, size_t size);
void scratch_write_text(const char *name, const char *text);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);
