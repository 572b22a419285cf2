// Draws frames. A frame is a pure function of the scene and the time: what a renderer keeps from
// one frame to the next saves work and changes no pixel.
#pragma once

#include "core/post/picture_output.h"
#include "core/render/shadow_cache.h"
#include "core/scene/scene.h"

// The memory of one frame in flight. It draws one frame at a time, helped by any idle threads.
typedef struct Renderer Renderer;

// The scene's renderers share the cache, which must outlast them.
Renderer *renderer_create(const Scene *scene, ShadowCache *shadow_cache, Error *error);
void renderer_free(Renderer *renderer);

// About how many bytes a renderer comes to hold, for choosing the number of frames in flight.
size_t renderer_memory(const Scene *scene);

// Whether frames build on each other, so that one renderer should draw them all, in rising order.
bool renderer_is_sequential(const Scene *scene);

// Draws the scene's one AOV, with motion blur, a loop's crossfade and post-processing. The bands
// are in the scene's format.
bool renderer_draw(Renderer *renderer, double time, BandSink *sink, void *context, Error *error);

// The same, into an image that was created with the scene's format.
bool renderer_draw_image(Renderer *renderer, double time, Image *image, Error *error);

// Draws all of the scene's AOVs as floats, with the channels of their aov_layers one after another.
// The colour is linear, premultiplied and not tone-mapped. A renderer serves either this or the two
// above, as they differ in whether light is clipped.
bool renderer_draw_layers(Renderer *renderer, double time, FloatBandSink *sink, void *context,
                          Error *error);
