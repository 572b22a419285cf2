// Texture instructions. Projection and depth comparison are arithmetic around a plain look-up.
#include "core/compiler/runtime/lookup_kind.h"
#include "core/compiler/translate/formulas.h"
#include "core/compiler/translate/translator.h"

typedef struct {
    uint32_t kind;
    int axes; // of the coordinates that are used
    Node *operands[LOOKUP_OPERANDS];
} Request;

static int texture_number(Translator *t, SpirvId texture) {
    const Node *number = words_of(t, texture, 1)[0];
    if (number->op != OP_CONSTANT)
        BUILD_FAIL(&t->builder,
                   "a texture is chosen while the shader runs, which is not supported");
    if (number->number >= (uint32_t)t->texture_count)
        build_fail_malformed(&t->builder);
    return number->number;
}

static void set_operands(Translator *t, Request *request, int place, SpirvId id, int count,
                         Type type) {
    const Nodes words = value_of(t, id);
    for (int i = 0; i < count; i++) {
        if (i >= words.count || words.items[i]->type != type)
            build_fail_malformed(&t->builder);
        request->operands[place + i] = words.items[i];
    }
}

// Reads the mask at `at`, and the operands that it announces.
static void read_options(Translator *t, Request *request, const Instruction *instruction, int at) {
    const uint32_t offsets = SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask;
    const uint32_t levels = SpvImageOperandsBiasMask | SpvImageOperandsLodMask;
    const uint32_t mask = operand(instruction, at++);
    if (mask & ~(offsets | levels | SpvImageOperandsGradMask))
        fail_unsupported(t, instruction);
    if (mask & levels) {
        request->kind |= LOOKUP_LEVEL;
        set_operands(t, request, OPERAND_LEVEL, operand(instruction, at++), 1,
                     request->kind & LOOKUP_FETCH ? TYPE_INT : TYPE_FLOAT);
    }
    if (mask & SpvImageOperandsGradMask) {
        request->kind |= LOOKUP_GRADIENTS;
        for (int place = OPERAND_STEP_X; place <= OPERAND_STEP_Y; place += 3)
            set_operands(t, request, place, operand(instruction, at++), request->axes, TYPE_FLOAT);
    }
    if (mask & offsets && !(request->kind & LOOKUP_CUBE)) {
        request->kind |= LOOKUP_OFFSET;
        set_operands(t, request, OPERAND_OFFSET, operand(instruction, at), 2, TYPE_INT);
    }
}

// Leaves out what changes nothing, and makes every operand a float.
static void tidy(Builder *builder, Request *request) {
    Node **at = request->operands + OPERAND_AT, **offset = request->operands + OPERAND_OFFSET;
    Node **level = &request->operands[OPERAND_LEVEL];
    if (*level && (*level)->op == OP_CONSTANT && (*level)->number == 0) {
        request->kind &= ~LOOKUP_LEVEL;
        *level = NULL;
    }
    for (int i = 0; i < 2 && offset[i]; i++) {
        if (request->kind & LOOKUP_FETCH)
            at[i] = BINARY(INT_ADD, at[i], offset[i]);
        offset[i] = request->kind & LOOKUP_FETCH ? NULL : UNARY(FROM_INT, offset[i]);
    }
    if (request->kind & LOOKUP_FETCH)
        request->kind &= ~LOOKUP_OFFSET;
    for (int i = 0; i < LOOKUP_OPERANDS; i++)
        if (request->operands[i] && request->operands[i]->type == TYPE_INT)
            request->operands[i] = UNARY(FROM_BITS, request->operands[i]);
}

static uint32_t kind_of(Translator *t, const Instruction *instruction) {
    const SpvOp op = instruction->op;
    if (op == SpvOpImageFetch)
        return LOOKUP_FETCH;
    if (op == SpvOpImageDrefGather)
        return LOOKUP_GATHER;
    if (op == SpvOpImageGather) {
        const Node *channel = words_of(t, operand(instruction, 2), 1)[0];
        return LOOKUP_GATHER | (channel->number & 3) << LOOKUP_CHANNEL_SHIFT;
    }
    const bool implicit = (op - SpvOpImageSampleImplicitLod) % 2 == 0;
    return implicit && t->has_quads ? LOOKUP_QUAD : 0;
}

// 1 where the reference is no greater than the texture's depth, and else 0.
static Nodes compare_depths(Builder *builder, Nodes depths, Node *reference, int count) {
    const Nodes passed = new_nodes(builder, count);
    for (int i = 0; i < count; i++)
        passed.items[i] = SELECT(BINARY(AT_MOST, reference, depths.items[i]), NUMBER(1), NUMBER(0));
    return passed;
}

static Nodes look_up(Translator *t, const Instruction *instruction) {
    Builder *builder = &t->builder;
    const SpvOp op = instruction->op;
    const bool sample = op <= SpvOpImageSampleProjDrefExplicitLod;
    const bool projects = sample && op >= SpvOpImageSampleProjImplicitLod;
    const bool compares =
        sample ? (op - SpvOpImageSampleImplicitLod) & 2 : op == SpvOpImageDrefGather;
    const SpirvId texture = operand(instruction, 0), coordinates = operand(instruction, 1);
    const TextureShape shape = type_of(t->module, texture)->shape;
    Request request = {texture_number(t, texture) | kind_of(t, instruction), .axes = 2};
    if (shape == TEXTURE_CUBE && op != SpvOpImageFetch)
        request.kind |= LOOKUP_CUBE, request.axes = 3;
    set_operands(t, &request, OPERAND_AT, coordinates, request.axes,
                 op == SpvOpImageFetch ? TYPE_INT : TYPE_FLOAT);
    Node *reference = compares ? words_of(t, operand(instruction, 2), 1)[0] : NULL;
    if (projects) {
        const Nodes all = value_of(t, coordinates);
        const int last = shape == TEXTURE_2D ? 2 : 3;
        Node *divisor = all.items[last < all.count ? last : all.count - 1];
        for (int i = 0; i < request.axes; i++)
            request.operands[OPERAND_AT + i] = DIVIDE(all.items[i], divisor);
        reference = reference ? DIVIDE(reference, divisor) : NULL;
    }
    read_options(t, &request, instruction, compares || op == SpvOpImageGather ? 3 : 2);
    tidy(builder, &request);
    const Nodes texel = build_lookup(builder, request.kind, request.operands);
    return reference ? compare_depths(builder, texel, reference, sample ? 1 : 4) : texel;
}

static Node *size_part(Translator *t, const Instruction *instruction, SizePart part) {
    const int texture = texture_number(t, operand(instruction, 0));
    return build_frame_input(&t->builder, OP_TEXTURE_SIZE, TYPE_INT, texture * SIZE_PARTS + part);
}

static Nodes size_of_level(Translator *t, const Instruction *instruction) {
    Builder *builder = &t->builder;
    const Nodes size = new_nodes(builder, type_named(t->module, instruction->type)->words);
    Node *level = words_of(t, operand(instruction, 1), 1)[0];
    level = BINARY(INT_MIN, BINARY(INT_MAX, level, INTEGER(0)), INTEGER(31));
    for (int i = 0; i < size.count; i++) {
        Node *whole = i <= PART_HEIGHT ? size_part(t, instruction, i) : INTEGER(1);
        size.items[i] = BINARY(INT_MAX, BINARY(SHIFT_RIGHT, whole, level), INTEGER(1));
    }
    return size;
}

Nodes translate_texture(Translator *t, const Instruction *instruction) {
    const SpvOp op = instruction->op;
    if (op == SpvOpSampledImage || op == SpvOpImage)
        return value_of(t, operand(instruction, 0));
    if (op == SpvOpImageQuerySizeLod)
        return size_of_level(t, instruction);
    if (op == SpvOpImageQueryLevels)
        return single_word(t, size_part(t, instruction, PART_LEVELS));
    if (op > SpvOpImageDrefGather)
        fail_unsupported(t, instruction);
    return look_up(t, instruction);
}
