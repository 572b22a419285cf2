// Any text as a scene, through to a tiny picture.
#include <stdlib.h>

#include "tests/support/scene_fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const tiny[] = {"size=[9,5]"};
    char *text = fuzzed_text(data, size);
    if (text)
        fuzz_load_and_draw(
            (SceneSource){"fuzz.json", text, .override_count = 1, .overrides = tiny});
    free(text);
    return 0;
}
