// OpenEXRCore. It is opened when first needed, so that runs without EXR do not pay for loading it.
#pragma once

#include <openexr.h>

#include "core/base/error.h"

// The functions that are used, without their prefix "exr_".
#define EXR_FUNCTIONS(X)                                                                           \
    X(add_channel)                                                                                 \
    X(add_part)                                                                                    \
    X(attr_get_string)                                                                             \
    X(attr_set_rational)                                                                           \
    X(attr_set_string)                                                                             \
    X(decoding_choose_default_routines)                                                            \
    X(decoding_destroy)                                                                            \
    X(decoding_initialize)                                                                         \
    X(decoding_run)                                                                                \
    X(finish)                                                                                      \
    X(get_channels)                                                                                \
    X(get_compression)                                                                             \
    X(get_count)                                                                                   \
    X(get_data_window)                                                                             \
    X(get_default_error_message)                                                                   \
    X(get_storage)                                                                                 \
    X(initialize_required_attr_simple)                                                             \
    X(read_scanline_chunk_info)                                                                    \
    X(start_read)                                                                                  \
    X(start_write)                                                                                 \
    X(write_header)                                                                                \
    X(write_scanline_chunk)

typedef struct ExrLibrary {
#define EXR_POINTER(name) __typeof__(exr_##name) *name; // NOLINT(bugprone-macro-parentheses)
    EXR_FUNCTIONS(EXR_POINTER)
} ExrLibrary;

// NULL is failure.
const ExrLibrary *exr_library(Error *error);

// The settings of a context whose stream functions get `user_data`, and which prints nothing.
exr_context_initializer_t exr_quiet_settings(void *user_data);
