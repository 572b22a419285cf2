// against_opengl FIRST-LAST: the same GLSL through our compiler and through llvmpipe.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "tests/bench/opengl/gl.h"
#include "tests/support/random_shader.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/shader_rig.h"

static long first_seed, last_seed;
static RigPicture picture;
static float theirs[RIG_PIXELS][4];

static void attach(GLuint program, GLenum stage, const char *source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, (const char *[]){RIG_HEADER, source}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

// Discarded pixels stay zeros, as in the rig.
static void draw_with_opengl(const char *glsl) {
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER,
           "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, "
           "gl_VertexID == 2 ? 3 : -1, 0, 1); }");
    attach(program, GL_FRAGMENT_SHADER, glsl);
    glLinkProgram(program);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "knob"), picture.uniforms[0].integer);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glReadPixels(0, 0, RIG_WIDTH, RIG_HEIGHT, GL_RGBA, GL_FLOAT, theirs);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

// How many pixels differ by more than the tolerance, which is relative above 1.
static int count_differing(int first, int count, double tolerance) {
    int differing = 0;
    for (int i = first; i < first + count; i++) {
        bool close = true;
        for (int c = 0; c < 4; c++)
            close &= fabs((double)picture.color[i][c].real - theirs[i][c]) <=
                     tolerance * fmax(1, fabs((double)theirs[i][c]));
        differing += !close;
    }
    return differing;
}

static void random_shaders_give_the_same_numbers(void **state) {
    (void)state;
    int failures = 0;
    for (long seed = first_seed; seed <= last_seed; seed++) {
        char *glsl = random_shader(seed, false);
        picture.uniforms[0].integer = 2 + seed % 3;
        rig_draw_every_way(glsl, &picture);
        draw_with_opengl(glsl);
        const int differing = count_differing(0, RIG_PIXELS, 0);
        if (differing > 0)
            print_error("seed %ld: %d pixels differ\n", seed, differing);
        failures += differing > 0;
        free(glsl);
    }
    assert_int_equal(failures, 0);
}

// Draws each expression on a pair of rows. `a`, `b` and `c` are vec4s between -1 and 1 that change
// smoothly, and `n` is a uvec4 of any bits.
static void compare_expressions(const char *declarations, const char *const *expressions, int count,
                                double tolerance, int spared_pixels) {
    enum { AT_ONCE = RIG_HEIGHT / 2, PIXELS_EACH = 2 * RIG_WIDTH };
    for (int first = 0; first < count; first += AT_ONCE) {
        char *glsl;
        size_t size;
        FILE *out = open_memstream(&glsl, &size);
        fprintf(
            out,
            "%s\nvoid main() { vec2 p = vec2(pixel.x, pixel.y & 1);\n"
            "vec4 a = p.x * vec4(.059, -.031, .017, .043) + p.y * .023 + vec4(-.93, .7, .1, -.6);\n"
            "vec4 b = a.wzxy * .9 + .05, c = a.zxwy * -.8 + p.y * .1;\n"
            "uvec4 n = uint(pixel.x + 32 * pixel.y) * uvec4(2654435761u, 40503u, 97u, 3u);\n",
            declarations);
        for (int i = 0; i < AT_ONCE && first + i < count; i++)
            fprintf(out, "if (pixel.y / 2 == %d) color = vec4(%s);\n", i, expressions[first + i]);
        fputs("}\n", out);
        fclose(out);
        rig_draw(glsl, &picture);
        draw_with_opengl(glsl);
        for (int i = 0; i < AT_ONCE && first + i < count; i++) {
            const int differing = count_differing(i * PIXELS_EACH, PIXELS_EACH, tolerance);
            if (differing > spared_pixels)
                fail_msg("%s differs in %d pixels", expressions[first + i], differing);
        }
        free(glsl);
    }
}

static void built_in_functions_agree(void **state) {
    (void)state;
    static const char *const expressions[] = {
        "radians(a) + degrees(b) + tan(c)",
        "asin(a) + acos(b) + atan(c) + atan(a, b)",
        "sinh(a) + cosh(b) + tanh(c * 4.)",
        "asinh(a * 9.) + acosh(b + 2.) + atanh(c * .9)",
        "inversesqrt(a + 1.) + exp(b) + log(c + 1.) + pow(a + 1., b)",
        "round(a * 7.) + trunc(b * 7.) + ceil(c * 7.) + fract(a * 3.) + roundEven(p.x * .5)",
        "mod(a * 5., b.x + 2.) + smoothstep(b, b + 1., c) + mix(a, b, c) + fma(a, b, c)",
        "length(a), distance(a, b), normalize(c.xy)",
        ("reflect(a, normalize(b)) + refract(normalize(a), normalize(c), 1.2) + faceforward(a, b, "
         "c)"),
        "inverse(mat4(a, b, c, a * b) + mat4(4)) * c",
        "inverse(mat3(a.xyz, b.xyz, c.xyz) + mat3(4))[1], determinant(mat4(a, b, c, a * c))",
        "a.xy * inverse(mat2(b) + mat2(3)), (transpose(mat2x3(a, b.xy)) * c.xyz)",
        ("(outerProduct(a, b.xy) * mat3x2(c, b.zw))[pixel.x % 3] + matrixCompMult(mat2(a), "
         "mat2(b))[1].x"),
        "modf(a * 9., b) + b * 3.",
        "frexp(a * 99., e) + ldexp(b, e)",
        "unpackUnorm4x8(n.x) + unpackSnorm4x8(n.x) * 2.",
        "unpackUnorm2x16(n.x), unpackSnorm2x16(n.x)",
        "unpackHalf2x16(n.x & 0xbfffbfffu), unpackHalf2x16(packHalf2x16(floor(a.xy * 900.) / 8.))",
        "uvec4(packUnorm4x8(a), packSnorm4x8(b), packUnorm2x16(c.xy), packSnorm2x16(a.xy)) >> 24",
        "bitfieldExtract(ivec4(n), pixel.x / 2, 9) + ivec4(bitfieldExtract(n, 3, pixel.x / 4))",
        "bitfieldInsert(n, n.yzwx, pixel.x / 2, 7) % 251u + bitfieldReverse(n) % 241u",
        "findLSB(n) + findMSB(n) * 32 + findMSB(-ivec4(n)) + sign(ivec4(n)) + abs(ivec4(n)) % 7",
        "(uaddCarry(n, n.xxxx, m) % 251u + m) + min(n, n.yzwx) % 7u + clamp(n, 50u, 900u)",
        "usubBorrow(n, n.yzwx, m) % 251u + m",
        "(umulExtended(n, n.xxxx, m, n), m % 251u + n % 241u)",
        "(imulExtended(ivec4(n), ivec4(n.xxxx), e, f), (e & 255) + (f & 255))",
        "dFdx(a.x * b.y), dFdy(a.x), fwidth(c.x), float(n.x)",
    };
    compare_expressions("ivec4 e, f; uvec4 m;", expressions, COUNT_OF(expressions), 1e-3, 0);
}

// With our own mipmaps.
static void upload(GLenum target, const Texture *texture) {
    for (int number = 0; number < texture->level_count; number++) {
        const TextureLevel *level = &texture->levels[number];
        float *texels = malloc(sizeof(float[4]) * level->width * level->height), *next = texels;
        for (int y = 0; y < level->height; y++)
            for (int i = 0; i < 4 * level->width; i++) {
                const int stored = texture_row(level, y)[i / 4].channel[i % 4];
                *next++ = (stored + TEXEL_BIAS) / 65535.0f;
            }
        glTexImage2D(target, number, GL_RGBA32F, level->width, level->height, 0, GL_RGBA, GL_FLOAT,
                     texels);
        free(texels);
    }
}

static void bind_new_texture(GLenum target, GLint wrap) {
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(target, name);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, wrap);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

static void texture_functions_agree(void **state) {
    (void)state;
    static const char *const expressions[] = {
        "texture(image, a.xy * 3.)",
        "texture(image, a.xy * .3, 1.7)",
        "textureLod(image, a.xy * 2., b.x * 4. + 2.)",
        "textureGrad(image, a.xy, b.xy * .2, c.xy * .3)",
        "textureOffset(image, a.xy * 2., ivec2(2, -1))",
        "textureProj(image, vec3(a.xy, 2.5)) + textureProjLod(image, vec4(a.xyz, b.x + 2.), 1.)",
        ("texelFetch(image, ivec2(n.xy & 3u), pixel.x % 3) + texelFetchOffset(image, pixel & 7, 0, "
         "ivec2(3, 1))"),
        "textureGather(image, a.xy * 2., 1) + textureGatherOffset(image, b.xy, ivec2(1, 2)) * .5",
        "textureSize(image, 3), textureLodOffset(image, a.xy, 1., ivec2(-3, 1)).ra",
    };
    static const GLint wraps[] = {[WRAP_REPEAT] = GL_REPEAT,
                                  [WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    for (TextureWrap wrap = WRAP_REPEAT; wrap <= WRAP_MIRROR; wrap++) {
        Texture texture;
        rig_make_texture(&texture, 32, 16, wrap, FILTER_TRILINEAR, 1);
        picture.textures[0] = (TextureBinding){{&texture}, .tiling = {1, 1}};
        bind_new_texture(GL_TEXTURE_2D, wraps[wrap]);
        upload(GL_TEXTURE_2D, &texture);
        // llvmpipe approximates the logarithm that gives the level.
        compare_expressions("uniform sampler2D image;", expressions, COUNT_OF(expressions), 0.03,
                            0);
        texture_free(&texture);
    }
}

static void cube_maps_agree(void **state) {
    (void)state;
    static const char *const expressions[] = {
        "textureLod(sky, a.xyz, 0.)",
        "textureLod(sky, -b.xyz, 1.5)",
        "textureLod(sky, c.wyx, 1.)",
        "textureLod(sky, a.yzx, 0.)",
        "texture(sky, vec3(a.xy, 1.1), 1.)",
        "textureGather(sky, b.zxy, 2)",
        "textureGrad(sky, vec3(a.x, -2, a.y), vec3(.9, 0, 0), vec3(0, 0, .7))",
    };
    Texture faces[6];
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    bind_new_texture(GL_TEXTURE_CUBE_MAP, GL_CLAMP_TO_EDGE);
    for (int i = 0; i < 6; i++) {
        rig_make_texture(&faces[i], 16, 16, WRAP_CLAMP, FILTER_TRILINEAR, i);
        picture.textures[0].faces[i] = &faces[i];
        upload(GL_TEXTURE_CUBE_MAP_POSITIVE_X + i, &faces[i]);
    }
    // OpenGL leaves open what lies beyond a corner, which a few pixels meet.
    compare_expressions("uniform samplerCube sky;", expressions, COUNT_OF(expressions), 0.02, 4);
    for (int i = 0; i < 6; i++)
        texture_free(&faces[i]);
}

static int open_both(void **state) {
    Error error;
    setenv("GALLIVM_PERF", "no_aos_sampling,no_rho_approx,no_quad_lod", true); // exact filtering
    setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
    if (!gl_open(&error)) {
        print_error("%s\n", error.message);
        return -1;
    }
    gl_target(RIG_WIDTH, RIG_HEIGHT, 1,
              gl_texture(GL_RGBA32F, RIG_WIDTH, RIG_HEIGHT, GL_FLOAT, NULL));
    glViewport(0, 0, RIG_WIDTH, RIG_HEIGHT);
    GLuint vertices;
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    return rig_enter(state);
}

int main(int count, char **arguments) {
    char *dash = "";
    first_seed = count == 2 ? strtol(arguments[1], &dash, 10) : 0;
    last_seed = *dash == '-' ? strtol(dash + 1, NULL, 10) : first_seed;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(built_in_functions_agree),
        cmocka_unit_test(texture_functions_agree),
        cmocka_unit_test(cube_maps_agree),
        cmocka_unit_test(random_shaders_give_the_same_numbers),
    };
    return cmocka_run_group_tests(tests, open_both, scratch_leave);
}
