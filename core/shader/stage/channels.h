// What a shader's textures read: an image, the audio, a buffer, or what the renderer has drawn.
#pragma once

#include "core/compiler/program.h"
#include "core/pipeline/pipeline.h"
#include "core/shader/stage/inputs.h"

// Whether a texture of this name is the picture in a post effect, unless it is given another.
bool channel_defaults_to_picture(const char *name);

// Pixels; zeros if it has nothing.
Vec2 channel_size(const char *name, const TextureUse *use, const PipelineContext *context);

// `name` is a parameter's, or that of one of the prelude's own textures.
void channel_describe(const char *name, const StageInputs *inputs, const void *settings,
                      bool reads_mipmaps, Pipeline *pipeline);
bool channel_bind(const char *name, const StageInputs *inputs, const void *settings,
                  const PipelineContext *context, TextureBinding *binding);
