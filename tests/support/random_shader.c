// The shaders come from a grammar. In a rule, $ and a letter stand for a choice among that letter's
// rules; the deeper it lies, the likelier it is one of the first few, which end the recursion.
#include "tests/support/random_shader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/math/random.h"

enum { FUNCTIONS = 3, STATEMENT_DEPTH = 3, EXPRESSION_DEPTH = 2 };

typedef struct {
    char letter;
    int leaves, tame; // how many of the first rules do not recurse, and how many are tame
    const char *const *rules;
} Symbol;

#define RULES(...) ((const char *const[]){__VA_ARGS__, NULL})

// $n is a digit, $k a new counter, $c the counter that was made last, $g a call, $j a jump.
static const Symbol symbols[] = {
    {'i', 10, 27,
     RULES("a", "b", "c", "total", "$n", "knob", "pixel.x", "pixel.y", "$c", "item.tag",
           "($i + $i)", "($i - $i)", "($i * $i)", "($i ^ $i)", "($i & $i)", "($i >> ($i & 7))",
           "(($i & 255) / (($i & 7) + 1))", "(($i & 255) % 7)", "min($i, $i)", "($b ? $i : $i)",
           "int($f)", "list[$i & 7]", "shared_list[$i & 7]", "table[$i & 7]", "bitCount($i)",
           "int(uint($i) / uint($i | 1))", "findMSB($i)", //
           "($i / ($i + a))", "($i % ($i + b))", "(a << $i)", "list[a + $i]", "floatBitsToInt($f)",
           "int(packHalf2x16($v.xy))")},
    {'f', 6, 21,
     RULES("x", "v.x", "v.z", "$n.", "item.place.y", "float(knob)", //
           "float($i & 15)", "($f + $f)", "($f - $f)", "small($f * $f)", "-($f)", "abs($f)",
           "max($f, $f)", "floor($f * .5)", "clamp($f, 2., 9.)", "step($f, $f)", "($b ? $f : $f)",
           "small(dot($v, $v))", "$v[($i & 255) % 3]", "items[$i & 3].place[$i & 1]", "sign($f)", //
           "sin($f * 1e4 * $f)", "pow($f, $f)", "($f / $f)", "log($f)", "sqrt($f)", "atan($f, $f)",
           "dFdx($f)", "fwidth($f)", "dFdy(x)", "smoothstep($f, $f, $f)", "min(x / x, $f)",
           "texture(image, $v.xy * .01).r", "textureLod(image, $v.xy * .1, $f).a")},
    {'v', 3, 9,
     RULES("v", "v.zxy", "item.place", //
           "vec3($f, $f, $f)", "($v + $v)", "small($v * $f)", "small(cross($v, $v))",
           "small(mat3($v, $v, v) * $v)", "mix($v, $v, lessThan($v, $v))", //
           "normalize($v)", "refract($v, v, $f)", "texelFetch(image, ivec2($i, $i), $i).rgb")},
    {'b', 4, 11,
     RULES("flag", "(knob > $n)", "(pixel.x > $n + $n)", "((pixel.x + pixel.y & 3) == 0)", //
           "($i < $i)", "(($i & 1) == 0)", "($f <= $f)", "($b && $b)", "($b || $b)", "!$b",
           "any(equal($v, $v))", //
           "isnan($f)")},
    {'s', 18, 32,
     RULES("a = $i;", "b += $i;", "c ^= $i;", "total = total * 31 + $i;", "x = small($f);",
           "v = small($v);", "v.yz = small($v).xy;",
           "{ int k = ($i & 255) % 3; v[k] = small($f); }", "flag = $b;", "list[$i & 7] = $i;",
           "shared_list[$i & 7] += $i;", "items[$i & 3] = Item(small($v), $i);",
           "item = items[$i & 3];", "$g", "$g", "if ($b) $j", "if ($b) { total += $i; $j }",
           "if ($b && pixel.x == $n) discard;", //
           "if ($b) { $S }", "if (knob > 2) { if (knob < $n) $j $s }", "if ($b) { $S } else { $S }",
           "if ($b) { $S $j } else { $S }", "if (knob == $n) { $S } else if ($b) { $S }",
           "if ($b && (total += 3) > $i) { $S }", "for (int $k = 0; $c < 3; $c++) { $L }",
           "for (int $k = 1; $c < 9; $c += 3) { b += ($c * knob + $n) / $c; $L }",
           "for (int $k = 0; $c < knob; $c++) { $L }",
           "for (int $k = a + pixel.x & 3; $c < 5 && $b; $c++) { $L }",
           "{ int $k = 0; do { $c++; $L } while ($c < (pixel.x & 3)); }",
           "{ int $k = 0; while (true) { if (++$c > 3) break; $L } }",
           "switch ($i & 3) { case 0: $s break; case 1: $s case 2: $s break; default: $s }",
           "switch (knob + $c) { case 3: case 4: $s if ($b) break; case 5: $s }")},
};

typedef struct {
    FILE *out;
    Random random;
    bool wild;
    int function; // FUNCTIONS for main
    int counters;
} Generator;

typedef struct {
    int statement_depth, expression_depth;
    int counter;
    bool in_loop;
} Scope;

static int below(Generator *generator, int limit) {
    return (int)random_between(&generator->random, 0, limit);
}

static void expand(Generator *generator, const char *rule, Scope scope);

static void choose(Generator *generator, char letter, Scope scope) {
    const Symbol *symbol = symbols;
    while (symbol->letter != letter)
        symbol++;
    int count = symbol->tame;
    while (generator->wild && symbol->rules[count])
        count++;
    const bool deep = letter == 's' ? ++scope.statement_depth > STATEMENT_DEPTH
                                    : ++scope.expression_depth > EXPRESSION_DEPTH;
    expand(generator, symbol->rules[below(generator, deep ? symbol->leaves : count)], scope);
}

static void write_call(Generator *generator, Scope scope) {
    if (generator->function == 0) {
        expand(generator, "total += $i;", scope);
        return;
    }
    fprintf(generator->out, "{ int r = f%d(", below(generator, generator->function));
    expand(generator, "$i, b, x, v); a += r; }", scope);
}

static const char *choose_jump(Generator *generator, Scope scope) {
    if (scope.in_loop && below(generator, 4) > 0)
        return below(generator, 2) ? "break;" : "continue;";
    return "return SUM + $n;";
}

static void expand(Generator *generator, const char *rule, Scope scope) {
    for (; *rule; rule++) {
        if (*rule != '$') {
            fputc(*rule, generator->out);
            continue;
        }
        const char letter = *++rule;
        scope.counter = letter == 'k' ? ++generator->counters : scope.counter;
        scope.in_loop |= letter == 'L';
        if (letter == 'n')
            fprintf(generator->out, "%d", below(generator, 10));
        else if (letter == 'k' || letter == 'c')
            fprintf(generator->out, "k%d", scope.counter);
        else if (letter == 'S' || letter == 'L')
            expand(generator, below(generator, 2) ? "$s\n$s" : "$s\n$s\n$s", scope);
        else if (letter == 'g')
            write_call(generator, scope);
        else if (letter == 'j')
            expand(generator, choose_jump(generator, scope), scope);
        else
            choose(generator, letter, scope);
    }
}

static const char prologue[] =
    "uniform int knob;\n"
    "struct Item { vec3 place; int tag; };\n"
    "const int table[8] = int[](3, 1, 4, 1, 5, 9, 2, 6);\n"
    "int total = 1, k0 = 2, shared_list[8] = table;\n"
    "Item item = Item(vec3(1, 2, 3), 4), items[4] = Item[](item, item, item, item);\n"
    "#define SUM (a + 3 * b + 5 * c + int(x + v.x + 17. * v.y - v.z) + int(flag) + list[a & 7])\n";

char *random_shader(uint64_t seed, bool wild) {
    char *text;
    size_t size;
    Generator generator = {open_memstream(&text, &size), {seed}, .wild = wild};
    fprintf(generator.out, "%s%s", prologue,
            wild ? "uniform sampler2D image;\n#define small(x) (x)\n"
                 : "#define small(x) mod(x, 16.)\n");
    for (; generator.function <= FUNCTIONS; generator.function++) {
        fprintf(generator.out, "int f%d(int a, inout int b, out float x, inout vec3 v) {\n",
                generator.function);
        expand(&generator,
               "int c = $n, list[8] = table; bool flag = a > b; x = $n.;\n"
               "$s\n$s\n$g\n$s\n$g\nreturn SUM;\n}\n",
               (Scope){0});
    }
    fprintf(generator.out,
            "void main() {\n"
            "    int b = pixel.y; float x; vec3 v = vec3(pixel & 15, 1);\n"
            "    int r = f%d(pixel.x, b, x, v);\n"
            "    for (int i = 0; i < 8; i++) r = r * 33 + shared_list[i] + items[i & 3].tag;\n"
            "    color = vec4(r & 0xffff, (r >> 16 ^ total ^ b) & 0xffff, x, v.x + v.y + v.z);\n"
            "}\n",
            FUNCTIONS);
    fclose(generator.out);
    return text;
}
