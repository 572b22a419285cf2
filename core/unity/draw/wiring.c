#include "core/unity/draw/wiring.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "core/math/vector.h"

// ---- Semantics

// Where one word of a variable is, such as TEXCOORD, 2, y.
typedef struct {
    char name[64];
    int index, component;
    const ShaderVariable *variable;
} Slot;

static const char *member_name(const ShaderVariable *variable) {
    const char *dot = strrchr(variable->name, '.');
    return dot ? dot + 1 : variable->name;
}

// Cg let a vertex's members go without semantics, if they had these names.
static const char *semantic_of(const ShaderVariable *variable, bool is_mesh) {
    static const char *const known[][2] = {{"vertex", "POSITION"},    {"normal", "NORMAL"},
                                           {"tangent", "TANGENT"},    {"color", "COLOR"},
                                           {"texcoord", "TEXCOORD0"}, {"texcoord1", "TEXCOORD1"}};
    for (size_t i = 0; !variable->semantic && is_mesh && i < COUNT_OF(known); i++)
        if (strcmp(member_name(variable), known[i][0]) == 0)
            return known[i][1];
    return variable->semantic ? variable->semantic : member_name(variable);
}

// The items of an array, and the rows of a matrix, take the indices that follow its own.
static void find_slots(const ShaderVariables *variables, bool is_mesh, Slot *slots) {
    static const ShaderVariable none = {.name = ""};
    for (int i = 0; i < SHADER_MAX_COMPONENTS; i++)
        slots[i] = (Slot){.variable = &none};
    for (const ShaderVariable *variable = variables->items;
         variable < variables->items + variables->count; variable++) {
        const char *semantic = semantic_of(variable, is_mesh),
                   *item = strrchr(member_name(variable), '[');
        int length = (int)strlen(semantic);
        while (length > 0 && isdigit((unsigned char)semantic[length - 1]))
            length--;
        Slot slot = {.index = (int)(strtoul(semantic + length, NULL, 10) % 1024),
                     .variable = variable};
        for (int i = 0; i < int_min(length, sizeof slot.name - 1); i++)
            slot.name[i] = (char)toupper(semantic[i]);
        if (item && variable->semantic)
            slot.index += (int)(strtoul(item + 1, NULL, 10) % 1024) * variable->columns;
        for (int word = 0; word < variable->size; word++) {
            slots[variable->offset + word] = slot;
            slots[variable->offset + word].index += word / variable->rows;
            slots[variable->offset + word].component = word % variable->rows;
        }
    }
}

static bool is_named(const Slot *slot, const char *name) {
    return strcmp(slot->name, name) == 0;
}

static bool is_position(const Slot *slot) {
    return slot->index == 0 && (is_named(slot, "POSITION") || is_named(slot, "SV_POSITION"));
}

static bool refuse(const Slot *slot, const char *why, Error *error) {
    return fail_input(error, "%s (%s) %s", member_name(slot->variable),
                      slot->variable->semantic ? slot->variable->semantic : "with no semantic",
                      why);
}

// The semantics that Surface.cginc and the entry point's own input have.
static bool find_own(const Slot *slot, Wire *wire) {
    static const char *const names[WIRE_KINDS] = {[WIRE_POSITION] = "SFX_POSITION",
                                                  [WIRE_NORMAL] = "SFX_NORMAL",
                                                  [WIRE_TANGENT] = "SFX_TANGENT",
                                                  [WIRE_UV] = "SFX_UV",
                                                  [WIRE_SECOND_UV] = "SFX_SECOND_UV",
                                                  [WIRE_VERTEX_COLOR] = "SFX_COLOR",
                                                  [WIRE_PIXEL] = "SFX_PIXEL",
                                                  [WIRE_FACING] = "SFX_FACING",
                                                  [WIRE_ARRIVAL] = "SFX_ARRIVAL",
                                                  [WIRE_COLOR] = "SFX_LIT",
                                                  [WIRE_SHADING_NORMAL] = "SFX_SHADING_NORMAL",
                                                  [WIRE_EMISSION] = "SFX_EMISSION",
                                                  [WIRE_SPECULAR] = "SFX_SPECULAR",
                                                  [WIRE_MICROSURFACE] = "SFX_MICROSURFACE"};
    for (int kind = 0; kind < WIRE_KINDS; kind++) {
        if (names[kind] && is_named(slot, names[kind])) {
            *wire = (Wire){kind, slot->component};
            return true;
        }
    }
    return false;
}

// ---- The vertex stage

// What a mesh lacks of four components is (0, 0, 0, 1).
static Wire attribute(WireKind kind, int components, int component) {
    return component < components              ? (Wire){kind, component}
           : component == 3                    ? (Wire){WIRE_ONE, 0}
           : component == 2 && kind == WIRE_UV ? (Wire){WIRE_UV_Z, 0}
                                               : (Wire){WIRE_NOTHING, 0};
}

static bool wire_mesh_input(const Slot *slot, Wire *wire, Error *error) {
    const int c = slot->component;
    if (find_own(slot, wire) || is_named(slot, "SV_INSTANCEID"))
        return true;
    if (slot->variable->type != SCALAR_FLOAT)
        return refuse(slot, "is not supported as an input of a vertex", error);
    if (is_position(slot))
        *wire = attribute(WIRE_POSITION, 3, c);
    else if (is_named(slot, "NORMAL"))
        *wire = attribute(WIRE_NORMAL, 3, c);
    else if (is_named(slot, "TANGENT"))
        *wire = attribute(WIRE_TANGENT, 4, c);
    else if (is_named(slot, "COLOR"))
        *wire = attribute(WIRE_VERTEX_COLOR, 4, c);
    else if (is_named(slot, "TEXCOORD"))
        *wire = attribute(slot->index == 0 ? WIRE_UV : WIRE_SECOND_UV, 2, c);
    else
        return refuse(slot, "is not supported as an input of a vertex", error);
    return true;
}

static bool is_same_wire(Wire a, Wire b) {
    return a.kind == b.kind && a.component == b.component;
}

// A surface shader's output that is only its input needs no work.
static bool wire_vertex_stage(StageWires *wires, const Program *program, Slot *outputs,
                              Error *error) {
    const ShaderInterface *interface = program_interface(program);
    const ProgramUsage *usage = program_usage(program);
    Slot inputs[SHADER_MAX_COMPONENTS];
    find_slots(&interface->inputs, true, inputs);
    find_slots(&interface->outputs, false, outputs);
    for (int i = 0; i < interface->inputs.words; i++)
        if (usage->inputs[i] && !wire_mesh_input(&inputs[i], &wires->inputs[i], error))
            return false;
    for (int i = 0; i < interface->outputs.words; i++) {
        const OutputOrigin origin = usage->outputs[i];
        Wire *wire = &wires->outputs[i];
        if (is_position(&outputs[i]))
            *wire = (Wire){WIRE_CLIP, outputs[i].component};
        else if (find_own(&outputs[i], wire) && origin.kind == ORIGIN_INPUT &&
                 is_same_wire(*wire, wires->inputs[origin.value.integer]))
            *wire = (Wire){WIRE_NOTHING, 0};
    }
    return true;
}

// ---- The fragment stage

static bool wire_varying(Wiring *wiring, const Slot *slot, const Slot *given, int given_count,
                         Wire *wire, Error *error) {
    if (slot->variable->no_perspective || slot->variable->flat ||
        slot->variable->type != SCALAR_FLOAT)
        return refuse(
            slot, "is an integer, nointerpolation or noperspective, which is not supported", error);
    bool has_semantic = false;
    for (int i = 0; i < given_count; i++) {
        if (!is_named(&given[i], slot->name) || given[i].index != slot->index)
            continue;
        if (has_semantic && given[i].component == 0)
            return refuse(&given[i], "has the same semantic as another output of the vertex",
                          error);
        has_semantic = true;
        if (given[i].component != slot->component)
            continue;
        if (wiring->vertex.outputs[i].kind != WIRE_VARYING)
            wiring->vertex.outputs[i] = (Wire){WIRE_VARYING, wiring->varying_count++};
        *wire = wiring->vertex.outputs[i];
    }
    return has_semantic ||
           refuse(slot, "is read by the fragment, but the vertex has no such output", error);
}

static bool find_fragment_input(const Slot *slot, Wire *wire) {
    if (is_position(slot) || is_named(slot, "VPOS") || is_named(slot, "WPOS"))
        *wire = (Wire){WIRE_PIXEL, slot->component};
    else if (is_named(slot, "VFACE") || is_named(slot, "SV_ISFRONTFACE"))
        *wire = (Wire){slot->variable->type == SCALAR_FLOAT ? WIRE_FACING : WIRE_IS_FRONT, 0};
    else
        return is_named(slot, "SV_INSTANCEID") || find_own(slot, wire);
    return true;
}

// Only the first render target is drawn, as when Unity has bound no other.
static bool wire_fragment_outputs(Wiring *wiring, const Program *program, Error *error) {
    const ShaderVariables *variables = &program_interface(program)->outputs;
    Slot outputs[SHADER_MAX_COMPONENTS];
    find_slots(variables, false, outputs);
    for (int i = 0; i < variables->words; i++) {
        const Slot *slot = &outputs[i];
        Wire *wire = &wiring->fragment.outputs[i];
        const bool is_color = is_named(slot, "SV_TARGET") || is_named(slot, "COLOR");
        if (is_color && slot->index == 0 && slot->variable->type == SCALAR_FLOAT) {
            *wire = (Wire){WIRE_COLOR, slot->component};
            wiring->writes_rgba |= slot->component == 3;
        } else if (!(is_color && slot->index > 0) && !find_own(slot, wire)) {
            return refuse(slot, "is not supported as an output of a fragment", error);
        }
    }
    return true;
}

static void summarize(StageWires *wires) {
    for (int i = 0; i < SHADER_MAX_COMPONENTS; i++) {
        wires->reads |= 1u << wires->inputs[i].kind;
        wires->writes |= 1u << wires->outputs[i].kind;
    }
}

bool wiring_make(Wiring *wiring, const Program *vertex, const Program *fragment, bool is_surface,
                 Error *error) {
    *wiring = (Wiring){0};
    Slot given[SHADER_MAX_COMPONENTS], wanted[SHADER_MAX_COMPONENTS];
    const ShaderVariables *inputs = &program_interface(fragment)->inputs;
    const int given_count = vertex ? program_interface(vertex)->outputs.words : 0;
    if (vertex && !wire_vertex_stage(&wiring->vertex, vertex, given, error))
        return false;
    find_slots(inputs, false, wanted);
    for (int i = 0; i < inputs->words; i++) {
        Wire *wire = &wiring->fragment.inputs[i];
        if (program_usage(fragment)->inputs[i] && !find_fragment_input(&wanted[i], wire) &&
            !wire_varying(wiring, &wanted[i], given, given_count, wire, error))
            return false;
    }
    if (!wire_fragment_outputs(wiring, fragment, error))
        return false;
    summarize(&wiring->vertex);
    summarize(&wiring->fragment);
    wiring->moves_vertices = wiring->vertex.writes >> WIRE_POSITION & 1;
    const int most = is_surface ? MAX_SURFACE_VARYINGS : MAX_PROGRAM_VARYINGS;
    if (wiring->varying_count > most)
        return fail_input(error,
                          "the fragment reads %d numbers from the vertex, over the limit of %d",
                          wiring->varying_count, most);
    return is_surface || wiring->vertex.writes >> WIRE_CLIP & 1 ||
           fail_input(error, "the vertex function has no output with the semantic SV_POSITION");
}

static int offset_of(Wire wire, const int places[WIRE_KINDS], size_t vector_size) {
    return places[wire.kind] ? places[wire.kind] - 1 + wire.component * (int)vector_size
                             : PROGRAM_ABSENT;
}

void wires_lay_out(const StageWires *wires, const int places[WIRE_KINDS], size_t vector_size,
                   ProgramLayout *layout) {
    for (int i = 0; i < SHADER_MAX_COMPONENTS; i++) {
        layout->inputs[i] = offset_of(wires->inputs[i], places, vector_size);
        layout->outputs[i] = offset_of(wires->outputs[i], places, vector_size);
    }
}
