// Sets of frame numbers, and the text that names them: "7", "0-59", "0..59", "0-119x4", "1,5-9".
#pragma once

#include "core/base/memory.h"

// The number of a picture that was asked for by its time.
enum { FRAME_AT_TIME = -1 };

// Rising, without repeats.
typedef LIST(int) FrameList;

// Replaces the contents with `count` frames from `first` on.
bool frame_list_fill(FrameList *list, int first, int count, Error *error);

// Replaces the contents with what frame_list_text wrote, which ends at a blank or a NUL.
bool frame_list_parse(FrameList *list, const char *text, Error *error);

// Keeps the frames that `text` names. An item that names none of them is an error.
bool frame_list_keep(FrameList *list, const char *text, Error *error);

// Keeps one of `count` contiguous parts, whose lengths differ by at most 1. It may be empty.
void frame_list_keep_shard(FrameList *list, int index, int count);

// Whether a list that is not empty has no gap.
bool frame_list_is_unbroken(const FrameList *list);

bool frame_list_has(const FrameList *list, int frame);

// Puts frames that were appended in any order into rising order.
void frame_list_sort(FrameList *list);

// Text for frame_list_keep, such as "3,5,60-79". Release it with free().
char *frame_list_text(const FrameList *list, Error *error);
