// Each line of the input as a --set, on a scene that has a bit of everything.
#include <stdlib.h>
#include <string.h>

#include "tests/support/scene_fuzzing.h"

static const char scene[] =
    "{\"size\": [9, 5], \"duration\": 2, \"fog\": \"none\", \"background\": \"#102030\","
    "\"effects\": {\"wave\": {\"type\": \"sonar\", \"speed\": {\"keys\": [[0, 1], [1, 2]]}},"
    "              \"slow\": {\"extends\": \"wave\", \"interval\": {\"per_second\": 1}}},"
    "\"objects\": [{\"name\": \"box\", \"mesh\": \"cube\", \"scale\": 4, \"effect\": \"slow\"},"
    "  {\"mesh\": {\"type\": \"quad\"}, \"position\": [1, 2, 3], \"repeat\": {\"count\": [2, 1, "
    "1]},"
    "   \"effect\": {\"type\": \"unlit\", \"texture\": \"gray\"}}]}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzzed_text(data, size), *rest = text;
    const char *overrides[16];
    int count = 0;
    while (rest && count < (int)COUNT_OF(overrides))
        overrides[count++] = strsep(&rest, "\n");
    if (text)
        fuzz_load_and_draw(
            (SceneSource){"fuzz.json", scene, .override_count = count, .overrides = overrides});
    free(text);
    return 0;
}
