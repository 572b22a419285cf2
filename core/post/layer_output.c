#include "core/post/layer_output.h"

#include <assert.h>

static FloatRows rows_of(const LayerOutput *output, const Band *band, Aov aov, int channel) {
    if (channel >= aov_drawn_channels(aov, output->format.has_alpha))
        return (FloatRows){0};
    if (aov == aov_set_first(output->aovs))
        return (FloatRows){(const float *)(band->pixels + channel * plane_bytes(output->format)),
                           band->stride / sizeof(float)};
    const Grid *grid = &output->framebuffers[aov].grids[channel];
    return (FloatRows){grid_row(grid, band->top), grid->stride};
}

bool layer_output_add_band(void *layer_output, const Band *band, Error *error) {
    const LayerOutput *output = layer_output;
    assert(output->format.depth == FLOAT_DEPTH);
    FloatBand layers = {.top = band->top, .rows = band->rows};
    FloatRows *channel = layers.channels;
    FOR_EACH_AOV (aov, output->aovs)
        for (int c = 0; c < aov_layers[aov].channel_count; c++)
            *channel++ = rows_of(output, band, aov, c);
    return output->sink(output->sink_context, &layers, error);
}
