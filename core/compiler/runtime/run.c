// A group counts its steps together, which costs next to nothing, and has at least as many as any
// of its quads would have alone. When it runs out, its quads are tried one by one. The verdict is
// theirs, and so the same for every width of vector and group.
#include "core/compiler/runtime/run.h"

#include "core/compiler/runtime/look_up.h"
#include "core/simd/block.h"
#include "core/simd/lanes.h"

static Mask load_live(const ProgramLayout *layout, const char *vector) {
    return layout->live == PROGRAM_ABSENT ? ALL_LANES : *(const Mask *)(vector + layout->live);
}

static void store_kept(const ProgramLayout *layout, char *vector, Mask kept) {
    if (layout->kept != PROGRAM_ABSENT)
        *(Mask *)(vector + layout->kept) = kept;
}

LANES_INLINE Mask with_helpers(const ShaderCode *code, Mask live) {
    if (!code->derivatives || all(live))
        return live;
    return is_negative(quad_min(select_ints(live, splat_int(-1), splat_int(0))));
}

static void set_member(Group *group, int k, const char *from, char *to, Mask live, Mask active) {
    group->from[k] = from;
    group->to[k] = to;
    group->live[k] = live;
    group->active[k] = active;
}

// The outputs wait in `gathered` until the last quad has read its inputs.
static __attribute__((noinline, cold)) bool
run_quad_by_quad(const ShaderRun *run, Environment environment, char *vector) {
    const ShaderCode *code = run->code;
    ShadeFunction *shade = code->shade;
    Floats own[SHADER_MAX_COMPONENTS], gathered[SHADER_MAX_COMPONENTS] = {0};
    int offsets[SHADER_MAX_COMPONENTS];
    for (int i = 0; i < code->output_words; i++)
        offsets[i] = i * sizeof(Floats);
    environment.outputs = offsets;
    Mask kept = load_live(run->layout, vector);
    for (Mask left = kept; any(left);) {
        const Ints corner = splat_int(QUAD_CORNER(first_lane(left)));
        const Mask live = left & ints_equal(QUAD_CORNER(LANE_NUMBERS), corner);
        Group group;
        bool finished = false;
        // A loop that only helpers enter is no reason to fail.
        for (Mask active = with_helpers(code, live); !finished; active = live) {
            for (int k = 0; k < code->interleave; k++)
                set_member(&group, k, vector, (char *)own, live, active);
            finished = shade(&environment, &group);
            if (!finished && !any(active & ~live))
                return false;
        }
        for (int i = 0; i < code->output_words; i++)
            put(&gathered[i], live, own[i]);
        kept &= ~(live & group.discarded[0]);
        left &= ~live;
    }
    for (int i = 0; i < code->output_words; i++)
        if (run->layout->outputs[i] != PROGRAM_ABSENT)
            *(Floats *)(vector + run->layout->outputs[i]) = gathered[i];
    store_kept(run->layout, vector, kept);
    return true;
}

// A short group is filled up with copies of its last vector.
LANES_INLINE bool run_group(const ShaderRun *run, const Environment *environment, Group *group,
                            int count) {
    const int last = count - 1;
    for (int k = count; k < run->code->interleave; k++)
        set_member(group, k, group->from[last], group->to[last], group->live[last],
                   group->active[last]);
    const bool finished = ((ShadeFunction *)run->code->shade)(environment, group);
    for (int k = 0; k < count; k++)
        if (finished)
            store_kept(run->layout, group->to[k], group->live[k] & ~group->discarded[k]);
        else if (!run_quad_by_quad(run, *environment, group->to[k]))
            return false;
    return true;
}

bool LANES_NAME(run_vectors)(const ShaderRun *run, char *vectors, int count) {
    const ProgramLayout *layout = run->layout;
    Floats state[run->code->state_bytes / sizeof(Floats)];
    const Environment environment = {run->words, layout->inputs, layout->outputs,
                                     state,      run->textures,  look_up_texture};
    Group group;
    int filled = 0;
    for (int i = 0; i < count; i++) {
        char *vector = vectors + i * layout->stride;
        const Mask live = load_live(layout, vector);
        if (!any(live)) {
            store_kept(layout, vector, live);
            continue;
        }
        set_member(&group, filled++, vector, vector, live, with_helpers(run->code, live));
        if (filled == run->code->interleave && !run_group(run, &environment, &group, filled))
            return false;
        filled = filled == run->code->interleave ? 0 : filled;
    }
    return filled == 0 || run_group(run, &environment, &group, filled);
}
