// A group counts its steps together, which costs next to nothing, and has at least as many as any
// of its quads would have alone. When it runs out, its quads are tried one by one. The verdict is
// theirs, and so the same for every width of vector and group.
#include "core/compiler/runtime/run.h"

#include "core/compiler/runtime/look_up.h"
#include "core/simd/batch.h"
#include "core/simd/block.h"
#include "core/simd/lanes.h"

LANES_INLINE Mask load_live(const char *vector, int offset) {
    return offset == PROGRAM_ABSENT ? ALL_LANES : *(const Mask *)(vector + offset);
}

LANES_INLINE void store_kept(char *vector, int offset, Mask kept) {
    if (offset != PROGRAM_ABSENT)
        *(Mask *)(vector + offset) = kept;
}

LANES_INLINE Mask with_helpers(Mask live) {
    return is_negative(quad_min(select_ints(live, splat_int(-1), splat_int(0))));
}

// The vectors that have a live lane. The last group is filled up with copies of the last of them.
typedef struct {
    char *vectors[MAX_VECTORS + MAX_INTERLEAVE];
    Mask live[MAX_VECTORS + MAX_INTERLEAVE], active[MAX_VECTORS + MAX_INTERLEAVE];
    Mask discarded[MAX_VECTORS + MAX_INTERLEAVE];
} Members;

LANES_INLINE void set_member(Members *members, int k, char *vector, Mask live, Mask active) {
    members->vectors[k] = vector;
    members->live[k] = live;
    members->active[k] = active;
}

LANES_INLINE Group group_at(Members *members, int first) {
    return (Group){members->vectors + first, members->vectors + first, members->live + first,
                   members->active + first, members->discarded + first};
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
    char *targets[MAX_INTERLEAVE];
    Members members;
    Group group = group_at(&members, 0);
    group.to = targets;
    for (int k = 0; k < code->interleave; k++)
        targets[k] = (char *)own;
    Mask kept = load_live(vector, run->layout->live);
    for (Mask left = kept; any(left);) {
        const Ints corner = splat_int(QUAD_CORNER(first_lane(left)));
        const Mask live = left & ints_equal(QUAD_CORNER(LANE_NUMBERS), corner);
        bool finished = false;
        // A loop that only helpers enter is no reason to fail.
        for (Mask active = code->derivatives ? with_helpers(live) : live; !finished;
             active = live) {
            for (int k = 0; k < code->interleave; k++)
                set_member(&members, k, vector, live, active);
            finished = shade(&environment, &group);
            if (!finished && !any(active & ~live))
                return false;
        }
        for (int i = 0; i < code->output_words; i++)
            put(&gathered[i], live, own[i]);
        kept &= code->discards ? ~(live & members.discarded[0]) : ALL_LANES;
        left &= ~live;
    }
    for (int i = 0; i < code->output_words; i++)
        if (run->layout->outputs[i] != PROGRAM_ABSENT)
            *(Floats *)(vector + run->layout->outputs[i]) = gathered[i];
    store_kept(vector, run->layout->kept, kept);
    return true;
}

// Returns how many there are. Until the shader says otherwise, each vector's live lanes are kept.
LANES_INLINE int list_members(Members *members, const ShaderRun *run, char *vectors, int count) {
    const ProgramLayout *layout = run->layout;
    const size_t stride = layout->stride;
    const int live_at = layout->live, kept_at = layout->kept;
    const bool derivatives = run->code->derivatives;
    int listed = 0;
    for (char *vector = vectors; vector < vectors + count * stride; vector += stride) {
        const Mask live = load_live(vector, live_at);
        store_kept(vector, kept_at, live);
        set_member(members, listed, vector, live, derivatives ? with_helpers(live) : live);
        listed += any(live);
    }
    for (int k = listed; listed > 0 && k < listed + run->code->interleave - 1; k++)
        set_member(members, k, members->vectors[k - 1], members->live[k - 1],
                   members->active[k - 1]);
    return listed;
}

static bool run_groups(const ShaderRun *run, const Environment *environment, char *vectors,
                       int count) {
    ShadeFunction *shade = run->code->shade;
    const int interleave = run->code->interleave, kept_at = run->layout->kept;
    const bool discards = run->code->discards;
    Members members;
    const int listed = list_members(&members, run, vectors, count);
    for (int first = 0; first < listed; first += interleave) {
        const Group group = group_at(&members, first);
        const int end = int_min(first + interleave, listed);
        const bool finished = shade(environment, &group);
        for (int k = first; finished && discards && k < end; k++)
            store_kept(members.vectors[k], kept_at, members.live[k] & ~members.discarded[k]);
        for (int k = first; !finished && k < end; k++)
            if (!run_quad_by_quad(run, *environment, members.vectors[k]))
                return false;
    }
    return true;
}

bool LANES_NAME(run_vectors)(const ShaderRun *run, char *vectors, int count) {
    const ProgramLayout *layout = run->layout;
    Floats state[run->code->state_bytes / sizeof(Floats)];
    const Environment environment = {run->words, layout->inputs, layout->outputs,
                                     state,      run->textures,  look_up_texture};
    for (int first = 0; first < count; first += MAX_VECTORS)
        if (!run_groups(run, &environment, vectors + first * layout->stride,
                        int_min(MAX_VECTORS, count - first)))
            return false;
    return true;
}
