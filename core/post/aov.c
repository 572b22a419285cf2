#include "core/post/aov.h"

#include <string.h>

const char *const aov_names[] = {"color", "depth", "normal", "id", "motion", NULL};

// An id is a float and not an integer, which compositors would scale into 0 to 1.
const AovLayer aov_layers[AOV_COUNT] = {
    [AOV_COLOR] = {{"R", "G", "B", "A"}, 4, true},
    [AOV_DEPTH] = {{"Z"}, 1, false},
    [AOV_NORMAL] = {{"normal.X", "normal.Y", "normal.Z"}, 3, true},
    [AOV_ID] = {{"id"}, 1, false},
    [AOV_MOTION] = {{"motion.X", "motion.Y"}, 2, false},
};

AovNames aov_set_names(AovSet set) {
    AovNames names = {""};
    char *end = names.text;
    FOR_EACH_AOV (aov, set)
        end = stpcpy(end == names.text ? end : stpcpy(end, ","), aov_names[aov]);
    return names;
}

AovSet aov_set_parse(const char *names) {
    AovSet set = 0;
    for (;; names++) {
        const size_t length = strcspn(names, ", ");
        for (Aov aov = 0; aov < AOV_COUNT; aov++)
            if (strlen(aov_names[aov]) == length && memcmp(aov_names[aov], names, length) == 0)
                set |= 1U << aov;
        names += length;
        if (*names != ',')
            return set;
    }
}
