#include "tests/bench/opengl/gl.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>
#include <string.h>

bool gl_open(Error *error) {
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 0, EGL_NONE};
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return fail_system(error, "cannot start Mesa's EGL (error 0x%x)", eglGetError());
    EGLContext context = eglCreateContext(display, NULL, NULL, version);
    if (!context || !eglMakeCurrent(display, NULL, NULL, context))
        return fail_system(error, "no OpenGL 4.0 context (error 0x%x)", eglGetError());
    const char *driver = (const char *)glGetString(GL_RENDERER);
    return strstr(driver, "llvmpipe") || fail_system(error, "the driver is %s", driver);
}

static void attach_buffer(GLenum attachment, GLenum format, const GlTarget *target, int samples) {
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, format,
                                     target->width, target->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

GlTarget gl_target(int width, int height, int samples, GLuint texture) {
    GlTarget target = {.width = width, .height = height};
    glGenFramebuffers(1, &target.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    attach_buffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, &target, samples);
    if (texture)
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    else
        attach_buffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, &target, samples);
    return target;
}

static void set_sampling(GLint wrap, GLint minify, GLint magnify) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, minify);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, magnify);
}

GLuint gl_texture(GLint format, int width, int height, GLenum type, const void *texels) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, GL_RGBA, type, texels);
    set_sampling(GL_CLAMP_TO_EDGE, GL_LINEAR, GL_LINEAR);
    return texture;
}

GLuint gl_copy_texture(const Texture *texture, Error *error) {
    static const GLint wraps[] = {[WRAP_REPEAT] = GL_REPEAT,
                                  [WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    static const GLint filters[] = {[FILTER_TRILINEAR] = GL_LINEAR_MIPMAP_LINEAR,
                                    [FILTER_BILINEAR] = GL_LINEAR,
                                    [FILTER_NEAREST] = GL_NEAREST};
    const TextureLevel *level = &texture->levels[0];
    uint8_t *bytes = memory_new((size_t)level->width * level->height, 4, error);
    if (!bytes)
        return 0;
    uint8_t *next = bytes;
    for (int y = 0; y < level->height; y++) {
        const Texel *row = level->texels + (size_t)(y + 1) * level->stride + 1;
        for (int x = 0; x < level->width; x++)
            for (int channel = 0; channel < 4; channel++)
                *next++ = (row[x].channel[channel] + TEXEL_BIAS + 128) / 257;
    }
    const GLuint copy = gl_texture(GL_RGBA8, level->width, level->height, GL_UNSIGNED_BYTE, bytes);
    free(bytes);
    if (texture->filter == FILTER_TRILINEAR)
        glGenerateMipmap(GL_TEXTURE_2D);
    set_sampling(wraps[texture->wrap], filters[texture->filter],
                 texture->filter == FILTER_NEAREST ? GL_NEAREST : GL_LINEAR);
    return copy;
}

static void attach_shader(GLuint program, GLenum stage, const char *source) {
    const char *parts[] = {"#version 400 core\n",
                           stage == GL_VERTEX_SHADER ? "#define VERTEX\n" : "", source};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, COUNT_OF(parts), parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

GLuint gl_program(const char *source, Error *error) {
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, source);
    attach_shader(program, GL_FRAGMENT_SHADER, source);
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return program;

    GLuint shaders[2];
    char logs[2][900];
    glGetAttachedShaders(program, 2, NULL, shaders);
    for (int i = 0; i < 2; i++)
        glGetShaderInfoLog(shaders[i], sizeof logs[i], NULL, logs[i]);
    error_set(error, ERROR_INPUT, "the shaders do not build: %s %s", logs[0], logs[1]);
    return 0;
}
