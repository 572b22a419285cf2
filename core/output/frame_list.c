// Reading and writing lists of frames.
#include "core/output/frame_list.h"

#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/limits.h"

typedef struct {
    int first, last, step;
} Range;

bool frame_list_fill(FrameList *list, int first, int count, Error *error) {
    if (!list_reserve(list, count, error))
        return false;
    for (int i = 0; i < count; i++)
        list->items[i] = first + i;
    list->count = count;
    return true;
}

bool frame_list_is_unbroken(const FrameList *list) {
    assert(list->count > 0);
    return (size_t)(list->items[list->count - 1] - list->items[0]) + 1 == list->count;
}

static bool take_word(const char **cursor, const char *word) {
    if (strncasecmp(*cursor, word, strlen(word)) != 0)
        return false;
    *cursor += strlen(word);
    return true;
}

// Blanks around it are skipped. A number too large for an int is past any frame, as INT_MAX is.
static bool take_number(const char **cursor, int *number) {
    const char *digits = *cursor + strspn(*cursor, " \t\r\n");
    if (*digits < '0' || *digits > '9')
        return false;
    char *end;
    const long long value = strtoll(digits, &end, 10);
    *number = value < INT_MAX ? (int)value : INT_MAX;
    *cursor = end + strspn(end, " \t\r\n");
    return true;
}

static bool take_range(const char **cursor, Range *range) {
    if (!take_number(cursor, &range->first))
        return false;
    range->last = range->first;
    range->step = 1;
    if (!take_word(cursor, "-") && !take_word(cursor, ".."))
        return true;
    return take_number(cursor, &range->last) &&
           (!take_word(cursor, "x") || take_number(cursor, &range->step));
}

static bool parse_range(const char *text, int length, Range *range, Error *error) {
    const char *cursor = text;
    if (memchr(text, ':', length))
        return fail_input(error,
                          "\"%.*s\": schedulers disagree on what \":\" means; write 0-59 for a "
                          "range and 0-59x4 for every fourth frame",
                          length, text);
    if (!take_range(&cursor, range) || cursor != text + length)
        return fail_input(error, "\"%.*s\" is not a frame or a range such as 7, 0-59 or 0-119x4",
                          length, text);
    if (range->step == 0)
        return fail_input(error, "\"%.*s\": the step must be at least 1", length, text);
    if (range->last < range->first)
        return fail_input(error, "\"%.*s\" ends before it starts", length, text);
    return true;
}

bool frame_list_parse(FrameList *list, const char *text, Error *error) {
    list->count = 0;
    for (Range range; take_range(&text, &range); text += *text == ',') {
        const bool rises = list->count == 0 || range.first > list->items[list->count - 1];
        if (!rises || range.step == 0 || range.last < range.first ||
            list->count + (range.last - range.first) / range.step >= LIMIT_FRAMES)
            return fail_input(error, "a list of frames is out of order or too long");
        for (long long frame = range.first; frame <= range.last; frame += range.step)
            if (!list_append(list, (int)frame, error))
                return false;
    }
    return true;
}

// The index of the first frame that is not below `frame`.
static size_t lower_bound(const FrameList *list, int frame) {
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (list->items[middle] < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool frame_list_has(const FrameList *list, int frame) {
    const size_t index = lower_bound(list, frame);
    return index < list->count && list->items[index] == frame;
}

static bool mark_range(const FrameList *list, Range range, bool *marks) {
    bool any = false;
    for (size_t i = lower_bound(list, range.first); i < list->count && list->items[i] <= range.last;
         i++)
        if ((list->items[i] - range.first) % range.step == 0)
            any = marks[i] = true;
    return any;
}

static bool mark_ranges(const FrameList *list, const char *text, bool *marks, Error *error) {
    const int first = list->items[0], last = list->items[list->count - 1];
    for (int length;; text += length + 1) {
        length = (int)strcspn(text, ",");
        Range range;
        if (!parse_range(text, length, &range, error))
            return false;
        if (!mark_range(list, range, marks))
            return fail_input(error, "\"%.*s\" is %s the frames %d-%d", length, text,
                              range.first > first && range.last < last ? "in a gap of" : "outside",
                              first, last);
        if (!text[length])
            return true;
    }
}

bool frame_list_keep(FrameList *list, const char *text, Error *error) {
    if (list->count == 0)
        return fail_input(error, "there are no frames to choose from");
    bool *marks = memory_new(list->count, sizeof *marks, error);
    const bool ok = marks && mark_ranges(list, text, marks, error);
    if (ok) {
        size_t kept = 0;
        for (size_t i = 0; i < list->count; i++)
            if (marks[i])
                list->items[kept++] = list->items[i];
        list->count = kept;
    }
    free(marks);
    return ok;
}

void frame_list_keep_shard(FrameList *list, int index, int count) {
    assert(index >= 0 && index < count);
    // Rounding up gives the first shard a frame, however few there are.
    const size_t start = (list->count * index + count - 1) / count;
    const size_t end = (list->count * (index + 1) + count - 1) / count;
    for (size_t i = start; i < end; i++)
        list->items[i - start] = list->items[i];
    list->count = end - start;
}

static int compare_frames(const void *left, const void *right) {
    const int a = *(const int *)left, b = *(const int *)right;
    return (a > b) - (a < b);
}

void frame_list_sort(FrameList *list) {
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, compare_frames);
}

// The longest range that starts at `index`. One with a step needs four frames to be worth reading.
static Range range_at(const FrameList *list, size_t index) {
    const int *frames = list->items + index;
    const size_t left = list->count - index;
    const int step = left > 1 ? frames[1] - frames[0] : 1;
    size_t length = 1;
    while (length < left && frames[length] - frames[length - 1] == step)
        length++;
    return step == 1 || length >= 4 ? (Range){frames[0], frames[length - 1], step}
                                    : (Range){frames[0], frames[0], 1};
}

char *frame_list_text(const FrameList *list, Error *error) {
    enum { FRAME_CHARACTERS = sizeof "2147483647," };
    char *text = memory_new(list->count + 1, FRAME_CHARACTERS, error), *end = text;
    for (size_t index = 0; text && index < list->count;) {
        const Range range = range_at(list, index);
        end += sprintf(end, index > 0 ? ",%d" : "%d", range.first);
        if (range.last > range.first)
            end += sprintf(end, "-%d", range.last);
        if (range.step > 1)
            end += sprintf(end, "x%d", range.step);
        index += (size_t)(range.last - range.first) / range.step + 1;
    }
    return text;
}
