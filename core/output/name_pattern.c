// From frame numbers to file names and back.
#include "core/output/name_pattern.h"

#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/file.h"

enum { MAX_DIGITS = 32, MAX_TEXT = PATH_MAX - MAX_DIGITS };

static const char decimal[] = "0123456789";

static bool fail_too_long(Error *error) {
    return fail_input(error, "a path is longer than %d bytes", MAX_TEXT - 1);
}

// The length of the token at the start of `text`, or 0. Like ffmpeg, "%4d" pads with zeros.
static size_t measure_token(const char *text, long *digits) {
    if (*text == '#')
        return *digits = (long)strspn(text, "#");
    if (*text != '%')
        return 0;
    const size_t width_length = strspn(text + 1, decimal);
    const long width = width_length ? strtol(text + 1, NULL, 10) : 0;
    *digits = width > 0 ? width : 1;
    return text[1 + width_length] == 'd' ? width_length + 2 : 0;
}

bool name_pattern_parse(NamePattern *pattern, const char *text, Error *error) {
    *pattern = (NamePattern){0};
    if (snprintf(pattern->text, MAX_TEXT, "%s", text) >= MAX_TEXT)
        return fail_too_long(error);
    bool tied = false;
    for (const char *cursor = path_file_name(text); *cursor;) {
        long digits;
        const size_t length = measure_token(cursor, &digits);
        if (length > 0 && digits > MAX_DIGITS)
            return fail_input(error, "%s: a frame number has at most %d digits", text, MAX_DIGITS);
        if (length > 0 && digits >= pattern->digits) {
            tied = digits == pattern->digits;
            pattern->digits = (int)digits;
            pattern->token_start = (int)(cursor - text);
            pattern->token_end = pattern->token_start + (int)length;
        }
        cursor += length > 0 ? length : 1;
    }
    return !tied || fail_input(error, "%s: has two places for the frame number", text);
}

bool name_pattern_in_folder(NamePattern *pattern, const char *folder, const char *stem,
                            bool numbered, Error *error) {
    const char *slash = *path_file_name(folder) ? "/" : "", *token = numbered ? "_####" : "";
    *pattern = (NamePattern){0};
    const int length =
        snprintf(pattern->text, MAX_TEXT, "%s%s%s%s.png", folder, slash, stem, token);
    if (length >= MAX_TEXT)
        return fail_too_long(error);
    if (numbered) {
        pattern->digits = 4;
        pattern->token_end = length - (int)strlen(".png");
        pattern->token_start = pattern->token_end - pattern->digits;
    }
    return true;
}

char *name_pattern_path(const NamePattern *pattern, int frame, char path[PATH_MAX]) {
    assert(frame >= 0 || pattern->digits == 0);
    char *end = mempcpy(path, pattern->text, pattern->token_start);
    if (pattern->digits > 0)
        end += snprintf(end, MAX_DIGITS + 1, "%0*d", pattern->digits, frame);
    const char *tail = pattern->text + pattern->token_end;
    memcpy(end, tail, strlen(tail) + 1);
    return path;
}

bool name_pattern_match(const NamePattern *pattern, const char *file_name, int *frame) {
    if (pattern->digits == 0)
        return false;
    const size_t head = pattern->text + pattern->token_start - path_file_name(pattern->text);
    const size_t tail = strlen(pattern->text + pattern->token_end), length = strlen(file_name);
    if (length <= head + tail || length - head - tail > MAX_DIGITS)
        return false;
    char digits[MAX_DIGITS + 1] = "", path[PATH_MAX];
    memcpy(digits, file_name + head, length - head - tail);
    const long long number = strtoll(digits, NULL, 10);
    if (number < 0 || number > INT_MAX)
        return false;
    *frame = (int)number;
    return strcmp(path_file_name(name_pattern_path(pattern, *frame, path)), file_name) == 0;
}

static bool exists_with_number(const char *path, const char *digits, int length, long long number) {
    char other[PATH_MAX];
    return snprintf(other, sizeof other, "%.*s%0*lld%s", (int)(digits - path), path, length, number,
                    digits + length) < PATH_MAX &&
           access(other, F_OK) == 0;
}

bool name_is_of_frame(const char *path, int frame) {
    if (frame < 0)
        return false;
    char padded[16];
    const int padded_length = snprintf(padded, sizeof padded, "%04d", frame);
    for (const char *digits = path_file_name(path); (digits = strpbrk(digits, decimal));) {
        const int length = (int)strspn(digits, decimal);
        // A stem may end in a digit, as in "shot2####.png".
        if (length >= padded_length &&
            memcmp(digits + length - padded_length, padded, padded_length) == 0)
            return true;
        if (strtoll(digits, NULL, 10) == frame &&
            (exists_with_number(path, digits, length, frame - 1LL) ||
             exists_with_number(path, digits, length, frame + 1LL)))
            return true;
        digits += length;
    }
    return false;
}

static bool fail_to_list(const NamePattern *pattern, Error *error) {
    error_set(error, errno == EACCES ? ERROR_INPUT : ERROR_SYSTEM, "cannot look for %s: %s",
              pattern->text, strerror(errno));
    return false;
}

static bool list_matches(const NamePattern *pattern, DIR *folder, FrameList *frames, Error *error) {
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry)
            return errno == 0 || fail_to_list(pattern, error);
        int frame;
        if (name_pattern_match(pattern, entry->d_name, &frame) &&
            !list_append(frames, frame, error))
            return false;
    }
}

bool name_pattern_find(const NamePattern *pattern, FrameList *frames, Error *error) {
    char name[PATH_MAX];
    frames->count = 0;
    DIR *folder = opendir(path_folder(pattern->text, name));
    if (!folder)
        return errno == ENOENT || errno == ENOTDIR || fail_to_list(pattern, error);
    const bool ok = list_matches(pattern, folder, frames, error);
    closedir(folder);
    frame_list_sort(frames);
    return ok;
}
