#include "cmd/output_options.h"

const Option option_output = {"output", "OUTPUT", "where the pictures go, as described above", 'o'};
const Option option_force = {"force", NULL,
                             "replace a file even if it is another program's, was altered, is of "
                             "another kind, or holds more than the new one",
                             0};
const Option option_grid = {"grid", "CxR", "the columns and rows of a sheet (8x8)", 0};
const Option option_png = {"png", "fast|small", "small takes much longer to make smaller files", 0};

bool output_options_small(const Arguments *arguments, bool *small, Error *error) {
    int choice = 0;
    const bool ok = option_choice(arguments, &option_png, &choice, error);
    *small = choice == 1;
    return ok;
}

bool output_options_grid(const Arguments *arguments, SheetLayout *layout, Error *error) {
    enum { DEFAULT_GRID = 8, MAX_GRID = 256 };
    int grid[2] = {DEFAULT_GRID, DEFAULT_GRID};
    const bool ok = option_pair(arguments, &option_grid, 'x', 1, MAX_GRID, grid, error);
    layout->columns = grid[0];
    layout->rows = grid[1];
    return ok;
}
