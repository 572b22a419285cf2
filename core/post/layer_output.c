#include "core/post/layer_output.h"

#include "core/math/vector.h"

static bool changes_light(const PostProcess *post) {
    const ToneMap *map = &post->output->tone_map;
    return post->glow.cells || map->gain != 1 || map->vignette > 0 || map->decode;
}

bool layer_output_band(void *layer_output, int band, Error *error) {
    LayerOutput *output = layer_output;
    if (output->aovs & COLOR_ONLY && changes_light(&output->color) &&
        !ISA_SELECT(post_process_in_place)(&output->color, band, error))
        return false;
    const Grid *first = output->framebuffers[aov_set_first(output->aovs)].grids;
    const int top = band * BAND_ROWS;
    FloatBand rows = {top, int_min(BAND_ROWS, first->height - top), .stride = first->stride};
    const float **channel = rows.channels;
    FOR_EACH_AOV (aov, output->aovs) {
        const Framebuffer *framebuffer = &output->framebuffers[aov];
        for (int c = 0; c < aov_layers[aov].channel_count; c++)
            *channel++ = c < framebuffer->channels ? grid_row(&framebuffer->grids[c], top) : NULL;
    }
    return output->sink(output->sink_context, &rows, error);
}
