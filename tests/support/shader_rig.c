#include "tests/support/shader_rig.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#include "core/math/random.h"
#include "core/os/file.h"
#include "core/os/subprocess.h"
#include "core/simd/isa.h"
#include "tests/support/scratch_folder.h"

int rig_enter(void **state) {
    char folder[PATH_MAX];
    if (scratch_enter(state) != 0 || !getcwd(folder, sizeof folder))
        return -1;
#ifdef __SANITIZE_ADDRESS__
    setenv("SONARFX_CC", "gcc -O1 -fsanitize=address -fno-sanitize-address-use-after-scope", false);
#endif
    return setenv("XDG_CACHE_HOME", folder, true);
}

Bytes rig_spirv(const char *glsl) {
    const char *const arguments[] = {"glslangValidator", "-G",       "--aml", "--amb", "-Od", "-o",
                                     "rig.spv",          "rig.frag", NULL};
    Arena arena = {0};
    Error error;
    scratch_write_text("rig.frag", arena_format(&arena, &error, RIG_HEADER "%s", glsl));
    arena_free(&arena);
    ProgramResult result;
    Bytes spirv = {0};
    if (!subprocess_run(&(ProgramCall){arguments, .package = "glslang-tools"}, &result, &error))
        fail_msg("%s", error.message);
    if (result.exit_code != 0)
        fail_msg("%s\n%s", result.log, glsl);
    free(result.log);
    assert_true(file_read("rig.spv", SIZE_MAX / 2, &spirv, &error));
    return spirv;
}

static Program *translate(Bytes spirv, Error *error) {
    return program_translate(&(ProgramSource){spirv.items, .size = spirv.count}, error);
}

Program *rig_translate(const char *glsl, Error *error) {
    const Bytes spirv = rig_spirv(glsl);
    Program *program = translate(spirv, error);
    free(spirv.items);
    return program;
}

// ---- Running. As in the renderer, the outputs lie on top of the inputs.

enum { GIVEN = 0, FRAG_COORD = 4, MASK = 8, FIELDS = 9 };

static int lanes(void) {
    return 4 << isa_current();
}

static ProgramLayout layout_for(const ShaderInterface *interface) {
    const int size = lanes() * sizeof(Word);
    ProgramLayout layout = {FIELDS * size, .live = MASK * size, .kept = MASK * size};
    for (int i = 0; i < interface->inputs.count; i++) {
        const ShaderVariable *input = &interface->inputs.items[i];
        for (int c = 0; c < input->size; c++)
            layout.inputs[input->offset + c] = ((input->built_in ? FRAG_COORD : GIVEN) + c) * size;
    }
    for (int c = 0; c < 4; c++)
        layout.outputs[c] = (GIVEN + c) * size;
    return layout;
}

// Finds a pixel's vector, and its lane in that.
static Word *vector_of(Word *vectors, int pixel, int *lane) {
    const int width = lanes() == 4 ? 2 : 4, height = lanes() / width;
    const int x = pixel % RIG_WIDTH, y = pixel / RIG_WIDTH;
    const int quad = y % height / 2 * (width / 2) + x % width / 2;
    *lane = 4 * quad + y % 2 * 2 + x % 2;
    return vectors + (y / height * (RIG_WIDTH / width) + x / width) * FIELDS * lanes();
}

// A Mask of 16 lanes is 16 bits.
static uint32_t *mask_word(Word *vector, int lane, uint32_t *bits) {
    *bits = lanes() == 16 ? 1U << lane : UINT32_MAX;
    return &vector[MASK * lanes() + (lanes() == 16 ? 0 : lane)].bits;
}

static void fill_vectors(Word *vectors, const RigPicture *picture) {
    memset(vectors, 0, sizeof(Word[RIG_PIXELS][FIELDS]));
    for (int i = 0, lane; i < RIG_PIXELS; i++) {
        Word *vector = vector_of(vectors, i, &lane);
        const int row = i / RIG_WIDTH;
        const float place[] = {i % RIG_WIDTH + 0.5f, row + 0.5f, 0.5f, 1};
        for (int c = 0; c < 4; c++) {
            vector[(GIVEN + c) * lanes() + lane] = picture->given[i][c];
            vector[(FRAG_COORD + c) * lanes() + lane].real = place[c];
        }
        uint32_t bits, *mask = mask_word(vector, lane, &bits);
        *mask |= picture->dead[i] ? 0 : bits;
    }
}

static void read_vectors(Word *vectors, RigPicture *picture) {
    for (int i = 0, lane; i < RIG_PIXELS; i++) {
        Word *vector = vector_of(vectors, i, &lane);
        uint32_t bits;
        const uint32_t *mask = mask_word(vector, lane, &bits);
        picture->kept[i] = *mask & bits;
        for (int c = 0; c < 4; c++)
            picture->color[i][c] =
                picture->kept[i] ? vector[(GIVEN + c) * lanes() + lane] : (Word){0};
    }
}

bool rig_run(Program *program, int interleave, RigPicture *picture, Error *error) {
    static _Alignas(CACHE_LINE) Word vectors[RIG_PIXELS * FIELDS];
    setenv("SONARFX_INTERLEAVE", (char[]){'0' + interleave, 0}, true);
    if (!program_load(program, RIG_PIXELS, error))
        return false;
    Arena arena = {0};
    const ProgramBindings bindings = {picture->uniforms, picture->textures, .y_runs_up = false};
    const ProgramFrame *frame = program_prepare(program, &bindings, &arena, error);
    const ProgramLayout layout = layout_for(program_interface(program));
    fill_vectors(vectors, picture);
    const bool ran = frame && program_run(frame, &layout, vectors, RIG_PIXELS / lanes(), error);
    read_vectors(vectors, picture);
    arena_free(&arena);
    return ran;
}

static void draw(Bytes spirv, int interleave, RigPicture *picture) {
    Error error;
    Program *program = translate(spirv, &error);
    if (!program || !rig_run(program, interleave, picture, &error))
        fail_msg("%s", error.message);
    program_free(program);
}

void rig_draw(const char *glsl, RigPicture *picture) {
    const Bytes spirv = rig_spirv(glsl);
    draw(spirv, 1, picture);
    free(spirv.items);
}

void rig_draw_every_way(const char *glsl, RigPicture *picture) {
    static RigPicture other;
    static const int interleaves[ISA_COUNT] = {1, 3, 2};
    const Bytes spirv = rig_spirv(glsl);
    other = *picture;
    // A CPU without an instruction set tries that interleaving on the one before.
    for (Isa isa = 0; isa < ISA_COUNT; isa++) {
        isa_force(isa_name(isa), &(Error){0});
        draw(spirv, interleaves[isa], isa == 0 ? picture : &other);
        if (isa > 0 && (memcmp(picture->color, other.color, sizeof other.color) != 0 || // NOLINT
                        memcmp(picture->kept, other.kept, sizeof other.kept) != 0))
            fail_msg("the bits differ with %s:\n%s", isa_name(isa_current()), glsl);
    }
    free(spirv.items);
}

void rig_make_texture(Texture *texture, int width, int height, TextureWrap wrap,
                      TextureFilter filter, uint64_t seed) {
    Error error;
    Random random = {seed};
    *texture = (Texture){0};
    assert_true(texture_reserve(texture, TEXTURE_RGBA_16, width, height, filter, &error));
    texture->wrap = wrap;
    for (int y = 0; y < height; y++)
        for (int i = 0; i < 4 * width; i++)
            texture_row(texture->levels, y)[i / 4].channel[i % 4] =
                (int)random_between(&random, 0, 256) * 257 - TEXEL_BIAS;
    assert_true(texture_update(texture, &error));
}
