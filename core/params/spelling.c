// Nearness of words, by the number of edits between them.
#include "core/params/spelling.h"

#include <ctype.h>
#include <string.h>

#include "core/math/vector.h"

enum { MAX_WORD = 48 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Letters added, dropped, changed, or swapped with their neighbour. Letter case is ignored.
static int edits_between(const char *a, int a_length, const char *b, int b_length) {
    unsigned char edits[MAX_WORD + 1][MAX_WORD + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            int least = i + j;
            if (i > 0 && j > 0)
                least = int_min(int_min(edits[i - 1][j], edits[i][j - 1]) + 1,
                                edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                least = int_min(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = least;
        }
    }
    return edits[a_length][b_length];
}

void spelling_offer(Spelling *spelling, const char *candidate) {
    const int length = (int)strnlen(spelling->word, MAX_WORD);
    const int other_length = (int)strnlen(candidate, MAX_WORD);
    const int distance = edits_between(spelling->word, length, candidate, other_length);
    const bool is_piece =
        int_min(length, other_length) >= 3 && (strcasestr(candidate, spelling->word) != NULL ||
                                               strcasestr(spelling->word, candidate) != NULL);
    const bool is_close = is_piece || distance <= (int_max(length, other_length) + 1) / 3;
    if (is_close && (!spelling->nearest || distance < spelling->distance)) {
        spelling->nearest = candidate;
        spelling->distance = distance;
    }
}

void spelling_offer_all(Spelling *spelling, const char *const *candidates) {
    for (; candidates && *candidates; candidates++)
        spelling_offer(spelling, *candidates);
}
