#include "core/unity/draw/binding.h"

#include "core/math/exact_math.h"
#include "core/shader/stage/channels.h"
#include "core/shader/text/listing.h"
#include "core/unity/draw/textures.h"
#include "core/unity/draw/variables.h"

// ---- What a pass uses

static void describe_stage(const Stage *stage, const UnityPass *pass, const void *settings,
                           Pipeline *pipeline) {
    const ShaderInterface *interface = program_interface(stage->program);
    const ProgramUsage *usage = program_usage(stage->program);
    pipeline->uses |=
        (usage->derivatives ? USES_DERIVATIVES : 0) | (usage->discards ? USES_DISCARD : 0);
    for (int i = 0; i < interface->uniforms.count; i++)
        if (usage->uniforms[i])
            pipeline->uses |= variable_uses(name_as_written(interface->uniforms.items[i].name));
    for (int i = 0; i < interface->texture_count; i++) {
        const char *name = interface->textures[i].name;
        const Uniform *uniform = stage_inputs_find(stage->inputs, name);
        if (usage->textures[i])
            pipeline->uses |= texture_uses(name, pass);
        if (usage->textures[i] && uniform && !uniform->variable)
            channel_describe(name, stage->inputs, settings, usage->mipmaps[i], pipeline);
    }
}

unsigned pass_describe_uses(const UnityPass *pass, const void *settings, Pipeline *pipeline) {
    const Stage *stage;
    for (int i = 0; (stage = pass_stage(pass, i)); i++)
        if (stage->program)
            describe_stage(stage, pass, settings, pipeline);
    unsigned reads = 0;
    for (size_t i = 0; i < COUNT_OF(pass->variants); i++) {
        const Variant *variant = pass->variants[i];
        if (variant) {
            reads |= variant->wiring.fragment.reads;
            pipeline->varying_count =
                int_max(pipeline->varying_count, variant->wiring.varying_count);
        }
    }
    return reads;
}

// ---- Uniforms

// A program may declare a property, or another pass a uniform, with fewer components or more.
static void load_parameter(const Uniform *uniform, const ShaderVariable *to, const Supply *supply,
                           Word *words) {
    const ShaderVariable *from = uniform->variable;
    const LabProperty *property = shaderlab_property(&supply->shader->unity->lab, uniform->name);
    const bool decodes = property && property->is_gamma && supply->context->linear &&
                         (property->type != LAB_COLOR || property->is_hdr);
    for (int i = 0; i < to->size; i++) {
        const int component = i % to->rows, vector = i / to->rows;
        const int index = vector / to->columns * from->columns + vector % to->columns;
        const int at = index * from->rows + component;
        const double number = component < from->rows && at < from->size
                                  ? uniform_number(uniform, supply->settings, at)
                                  : 0;
        const double value = decodes && component < 3 ? srgb_decode(fmax(number, 0)) : number;
        words[i] = word_from_number(to->type == SCALAR_FLOAT ? value : trunc(value), to->type);
    }
}

static void load_variable(const ShaderVariable *variable, const Supply *supply, Word *words) {
    const char *name = name_as_written(variable->name);
    const Uniform *uniform = stage_inputs_find(&supply->shader->inputs, name);
    if (uniform && uniform->variable) {
        load_parameter(uniform, variable, supply, words);
        return;
    }
    const Numbers numbers = variable_value(name, supply);
    for (int i = 0; i < variable->size && i / variable->rows < 4; i++)
        words[i] = word_from_number(numbers.at[i / variable->rows * 4 + i % variable->rows],
                                    variable->type);
}

bool stage_bind(const Stage *stage, const StageWires *wires, const WirePlaces *places,
                const Supply *supply, PreparedStage *prepared) {
    const PipelineContext *context = supply->context;
    const ShaderInterface *interface = program_interface(stage->program);
    const ProgramUsage *usage = program_usage(stage->program);
    Word *words =
        arena_new(context->arena, interface->uniforms.words, sizeof *words, context->error);
    if (!words)
        return false;
    for (int i = 0; i < interface->uniforms.count; i++)
        if (usage->uniforms[i])
            load_variable(&interface->uniforms.items[i], supply,
                          words + interface->uniforms.items[i].offset);
    TextureBinding textures[SHADER_MAX_TEXTURES] = {0};
    for (int i = 0; i < interface->texture_count; i++)
        if (usage->textures[i] && !texture_bind(interface->textures[i].name, supply, &textures[i]))
            return false;
    *prepared =
        (PreparedStage){program_prepare(stage->program, &(ProgramBindings){words, textures, true},
                                        context->arena, context->error),
                        {.stride = places->stride, .live = places->live, .kept = places->kept},
                        supply->pass->file,
                        context->failure};
    wires_lay_out(wires, places->places, places->vector_size, &prepared->layout);
    return prepared->frame != NULL;
}

const Variant *supplied_variant(const Supply *supply) {
    const Lamp *lamps = supply->context->lighting->lamps;
    return supply->pass->variants[supply->is_added ? 1 + lamps[supply->lamp].type : 0];
}
