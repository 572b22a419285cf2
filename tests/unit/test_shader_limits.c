// Shaders that are too large or never end, and the cache.
#include <dirent.h>
#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "core/compiler/cache.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/shader_rig.h"

static RigPicture picture;

static void assert_refused(const char *glsl, const char *reason) {
    Error error;
    assert_null(rig_translate(glsl, &error));
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_contains(error.message, reason);
}

// f1 to fN each call the one before twice, as `body` says with F for that one.
static char *doubling_calls(int depth, const char *body) {
    char *glsl;
    size_t size;
    FILE *out = open_memstream(&glsl, &size);
    fputs("float f0(float x) { return sin(x); }\n", out);
    for (int i = 1; i <= depth; i++)
        fprintf(out, "#define F f%d\nfloat f%d(float x) { return %s; }\n#undef F\n", i - 1, i,
                body);
    fprintf(out, "void main() { color = vec4(f%d(gl_FragCoord.x)); }\n", depth);
    fclose(out);
    return glsl;
}

static void what_is_beyond_a_limit_is_refused(void **state) {
    (void)state;
    assert_refused("void main() { float a[100000000]; a[pixel.x] = 1.; color = vec4(a[pixel.y]); }",
                   "holds 100000000 numbers");
    assert_refused(
        "float a[9000], b[9000];\n"
        "void main() { a[pixel.x] = b[pixel.x] = 1.; color = vec4(a[pixel.y] + b[pixel.y]); }",
        "the limit is 16384");
    assert_refused("void main() { color = vec4(double(gl_FragCoord.x) * 3.); }", "64-bit");
    assert_refused("uniform sampler2D maps[2]; uniform int which;\n"
                   "void main() { color = texture(maps[which], vec2(0)); }",
                   "a texture is chosen while the shader runs");
    char *glsl = doubling_calls(60, "F(F(x))");
    assert_refused(glsl, "operations for one pixel");
    free(glsl);
}

// Rounds of this loop cost little time, but count for all the code that they skip.
#define COUNTING_LOOP                                                                              \
    "uniform int knob; uniform sampler2D image; in vec4 given;\n"                                  \
    "#define TEN(s) s s s s s s s s s s\n"                                                         \
    "float count_to(float end) { float x = 0.;\n"                                                  \
    "  for (; x < end; x++) if (knob == 1) { TEN(x = textureLod(image, vec2(x), 0.).r;) }\n"       \
    "  return x; }\n"

enum { FITTING_ROUNDS = SHADER_MAX_STEPS / 1500 }; // and twice as many do not fit

static bool runs(const char *glsl, int interleave) {
    Error error;
    Program *program = rig_translate(glsl, &error);
    assert_non_null(program);
    const bool ran = rig_run(program, interleave, &picture, &error);
    if (!ran)
        assert_contains(error.message, "a loop does not end");
    program_free(program);
    return ran;
}

static void only_a_live_lane_can_run_out_of_steps(void **state) {
    (void)state;
    static const char *const shaders[] = {
        COUNTING_LOOP "void main() { color = vec4(count_to(given.x)); }",
        COUNTING_LOOP "void main() { color = vec4(count_to(given.x), dFdx(given.x), 0, 0); }",
        COUNTING_LOOP "void main() { if (given.x > 0.) color.r = count_to(1e30);\n"
                      "  color.g = dFdx(given.x); }",
    };
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        picture = (RigPicture){.given[37][0].real = 1e30f};
        assert_false(runs(shaders[i], 2));
        picture.dead[37] = true;
        assert_true(runs(shaders[i], 2));
    }
}

// Together these two quads take too many steps, in a wide vector or group, but neither does alone.
static void the_verdict_is_that_of_each_quad_alone(void **state) {
    (void)state;
    static const char glsl[] = COUNTING_LOOP
        "void main() { color = vec4(count_to(given.x), count_to(given.y), given.zw); }";
    picture = (RigPicture){.given = {[0] = {{FITTING_ROUNDS}}, [2] = {{0}, {FITTING_ROUNDS}, {7}}}};
    rig_draw_every_way(glsl, &picture);
    assert_memory_equal(picture.color, picture.given, sizeof picture.color);
    picture.given[2][0].real = FITTING_ROUNDS;
    assert_false(runs(glsl, 1));
}

// ---- The cache

static void use_cache(const char *name) {
    char here[PATH_MAX], path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", getcwd(here, sizeof here), name);
    setenv("XDG_CACHE_HOME", path, true);
}

static bool gives_seven(Bytes spirv, Error *error) {
    Program *program = program_translate(&(ProgramSource){spirv.items, .size = spirv.count}, error);
    picture = (RigPicture){0};
    const bool right =
        program && rig_run(program, 1, &picture, error) && picture.color[7][0].real == 7;
    program_free(program);
    return right;
}

#define SEVEN "void main() { color = vec4(pixel.x); }"

static int count_files(const char *folder) {
    DIR *listing = opendir(folder);
    int count = 0;
    for (const struct dirent *item; (item = readdir(listing));)
        count += item->d_name[0] != '.';
    closedir(listing);
    return count;
}

static void twenty_processes_share_an_empty_cache(void **state) {
    (void)state;
    const Bytes spirv = rig_spirv(SEVEN);
    use_cache("shared/deep");
    for (int i = 0; i < 20; i++)
        if (fork() == 0)
            _exit(!gives_seven(spirv, &(Error){0}));
    for (int i = 0, status; i < 20; i++)
        assert_true(wait(&status) > 0 && status == 0);
    struct stat status;
    assert_true(stat("shared/deep/sonarfx", &status) == 0 && (status.st_mode & 0777) == 0700);
    assert_int_equal(count_files("shared/deep/sonarfx"), 2); // the verdict and the library
    free(spirv.items);
}

static void a_damaged_entry_is_a_miss(void **state) {
    (void)state;
    use_cache("damaged");
    Bytes bytes = {0};
    cache_put((Digest){1, 2}, "whole", 5);
    assert_true(cache_get((Digest){1, 2}, &bytes) && bytes.count == 5);
    scratch_write("damaged/sonarfx/00000000000000020000000000000001", "wholE", 5);
    assert_false(cache_get((Digest){1, 2}, &bytes));
    scratch_write("damaged/sonarfx/00000000000000020000000000000001", "a longer one, with no seal",
                  26);
    assert_false(cache_get((Digest){1, 2}, &bytes));
    cache_put((Digest){1, 2}, "whole", 5);
    assert_true(cache_get((Digest){1, 2}, &bytes));
    free(bytes.items);
}

static void old_entries_make_room_and_other_files_stay(void **state) {
    (void)state;
    static const char old[] = "full/sonarfx/0123456789abcdef0123456789abcdef";
    use_cache("full");
    cache_put((Digest){1, 1}, "new", 3);
    scratch_write_text(old, "");
    scratch_write_text("full/sonarfx/notes", "");
    assert_true(truncate(old, 300 << 20) == 0 && truncate("full/sonarfx/notes", 300 << 20) == 0);
    assert_int_equal(utimensat(AT_FDCWD, old, (struct timespec[2]){{1, 0}, {1, 0}}, 0), 0);
    cache_put((Digest){2, 1}, "new", 3); // a key that is among those that trim
    assert_int_equal(access(old, F_OK), -1);
    assert_int_equal(count_files("full/sonarfx"), 3);
}

static void a_temporary_folder_serves_without_a_cache(void **state) {
    (void)state;
    const Bytes spirv = rig_spirv(SEVEN);
    scratch_write_text("file", "");
    use_cache("file");
    assert_true(gives_seven(spirv, &(Error){0}));
    free(spirv.items);
}

// The compiler is a script, which fails once it is told to.
static void a_warm_start_runs_no_compiler_and_a_missing_one_is_named(void **state) {
    (void)state;
    const Bytes spirv = rig_spirv(SEVEN);
    Error error;
    scratch_write_text("wrapper",
                       "#!/bin/sh\n[ -z \"$BROKEN\" ] && exec cc \"$@\"\necho error: no\nexit 1\n");
    chmod("wrapper", 0700);
    setenv("SONARFX_CC", "./wrapper", true);
    assert_true(gives_seven(spirv, &error) && setenv("BROKEN", "1", true) == 0);
    assert_true(gives_seven(spirv, &error));
    setenv("SONARFX_CC", "./wrapper -O0", true);
    assert_false(gives_seven(spirv, &error));
    assert_contains(error.message, "wrapper failed: error: no");
    setenv("SONARFX_CC", "absent-cc", true);
    assert_false(gives_seven(spirv, &error));
    assert_contains(error.message, "the program absent-cc, which is not on the PATH");
    free(spirv.items);
}

static int use_own_cache(void **state) {
    (void)state;
    use_cache("own");
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_beyond_a_limit_is_refused),
        cmocka_unit_test(only_a_live_lane_can_run_out_of_steps),
        cmocka_unit_test(the_verdict_is_that_of_each_quad_alone),
        cmocka_unit_test(twenty_processes_share_an_empty_cache),
        cmocka_unit_test(a_damaged_entry_is_a_miss),
        cmocka_unit_test(old_entries_make_room_and_other_files_stay),
        cmocka_unit_test(a_temporary_folder_serves_without_a_cache),
        cmocka_unit_test_setup(a_warm_start_runs_no_compiler_and_a_missing_one_is_named,
                               use_own_cache),
    };
    return cmocka_run_group_tests(tests, rig_enter, scratch_leave);
}
