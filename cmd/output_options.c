// What render, verify and sheet share.
#include "cmd/output_options.h"

const Option option_output = {"output", "OUTPUT", "where the pictures go, as described above", 'o'};
const Option option_force = {"force", NULL,
                             "replace an image or video that sonarfx did not write, or the larger "
                             "frames of a sequence",
                             0};
const Option option_png = {"png", "fast|small", "small takes much longer to make smaller files", 0};

bool output_options_small(const Arguments *arguments, bool *small, Error *error) {
    int choice = 0;
    const bool ok = option_choice(arguments, &option_png, &choice, error);
    *small = choice == 1;
    return ok;
}
