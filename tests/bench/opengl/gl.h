// OpenGL 4.0 without a window, and the few kinds of object that the peer makes. The peer is a
// short-lived tool: it leaves OpenGL's objects and its own memory to the end of the process.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include "core/texture/texture.h"

// Fails unless the driver is llvmpipe.
bool gl_open(Error *error);

typedef struct {
    GLuint framebuffer;
    int width, height;
} GlTarget;

// 8-bit colour and float depth. If `texture` is not 0, the colour goes there.
GlTarget gl_target(int width, int height, int samples, GLuint texture);

// A clamped, bilinear RGBA texture, left bound to the active unit. `texels` may be NULL.
GLuint gl_texture(GLint format, int width, int height, GLenum type, const void *texels);

// A copy at 8 bits, which llvmpipe samples fastest, with OpenGL's own mipmaps. 0 on failure.
GLuint gl_copy_texture(const Texture *texture, Error *error);

// Compiles one source twice, with VERTEX defined and without, and links the two. 0 on failure.
GLuint gl_program(const char *source, Error *error);
