// Lists of frames: their syntax, their shards and their text.
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "core/output/frame_list.h"

static Error error;

static void assert_text(FrameList *list, const char *expected) {
    char *text = frame_list_text(list, &error);
    assert_string_equal(text, expected);
    free(text);
    free(list->items);
}

static void lists_come_back_in_their_shortest_form(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"7", "7"},
        {"0..59", "1-59"},
        {"9, 3 ,4,5,3", "3-5,9"},
        {"0-20X4", "4-20x4"},
        {"3-7x2", "3,5,7"},
        {"1,3,5,7,8,9\n", "1-7x2,8-9"},
        {"98-99999999999999999999", "98-100"},
        {"5-9x2147483647", "5"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        FrameList list = {0};
        assert_true(frame_list_fill(&list, 1, 100, &error));
        assert_true(frame_list_keep(&list, cases[i][0], &error));
        assert_text(&list, cases[i][1]);
    }
}

static void a_bad_list_is_refused_and_changes_nothing(void **state) {
    (void)state;
    static const char *const cases[] = {"",    "1,",  "-3",  "1-",    "1.5",      "1-5x",
                                        "3x2", "1 2", "101", "1,200", "0-200x200"};
    FrameList list = {0};
    assert_false(frame_list_keep(&list, "1", &error));
    assert_true(frame_list_fill(&list, 1, 100, &error));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(frame_list_keep(&list, cases[i], &error));
        assert_int_equal(error.kind, ERROR_INPUT);
    }
    assert_text(&list, "1-100");
}

static void shards_share_out_every_frame_once_and_evenly(void **state) {
    (void)state;
    FrameList list = {0};
    for (int frames = 0; frames < 30; frames++) {
        for (int shards = 1, next = 5; shards < 12; shards++, next = 5) {
            for (int index = 0; index < shards; index++) {
                assert_true(frame_list_fill(&list, 5, frames, &error));
                frame_list_keep_shard(&list, index, shards);
                assert_in_range(list.count, frames / shards, (frames + shards - 1) / shards);
                for (size_t i = 0; i < list.count; i++)
                    assert_int_equal(list.items[i], next++);
            }
            assert_int_equal(next, 5 + frames);
        }
    }
    free(list.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_come_back_in_their_shortest_form),
        cmocka_unit_test(a_bad_list_is_refused_and_changes_nothing),
        cmocka_unit_test(shards_share_out_every_frame_once_and_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
