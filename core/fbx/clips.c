// Animation stacks. assimp reduces every curve to keys with straight lines between them.
#include <stdlib.h>

#include "core/fbx/convert.h"

typedef struct {
    Converter *converter;
    double seconds_a_tick;
    LIST(ModelChannel) channels;
    int *last_clip; // for each node, twice: 1 + the last clip to move it, and to morph it
    int number;
} ClipBuilder;

typedef struct {
    float *times, *values;
} Keys;

// The caller fills in the keys.
static bool add_channel(ClipBuilder *builder, int node, ChannelPath path, int width, unsigned count,
                        Keys *keys) {
    Converter *converter = builder->converter;
    keys->times = arena_new(&converter->model->arena, count, sizeof(float), converter->error);
    keys->values =
        arena_new(&converter->model->arena, count, width * sizeof(float), converter->error);
    const ModelChannel channel = {node,  path,        KEYS_LINEAR, (int)count,
                                  width, keys->times, keys->values};
    return keys->times && keys->values &&
           (count == 0 || list_append(&builder->channels, channel, converter->error));
}

static float bounded(double value) {
    return (float)scalar_clamp(value, -LIMIT_NUMBER, LIMIT_NUMBER);
}

static void set_time(const ClipBuilder *builder, Keys keys, unsigned index, double ticks) {
    const float time = bounded(ticks * builder->seconds_a_tick);
    keys.times[index] = index > 0 ? fmaxf(time, keys.times[index - 1]) : time;
}

static bool add_vectors(ClipBuilder *builder, int node, ChannelPath path,
                        const struct aiVectorKey *given, unsigned count) {
    Keys keys;
    if (!add_channel(builder, node, path, 3, count, &keys))
        return false;
    for (unsigned i = 0; i < count; i++) {
        set_time(builder, keys, i, given[i].mTime);
        const struct aiVector3D v = given[i].mValue;
        ((Float3 *)keys.values)[i] = (Float3){bounded(v.x), bounded(v.y), bounded(v.z)};
    }
    return true;
}

// assimp's keys have the PostRotation in them where its inverse belongs, so it is undone twice.
static bool add_rotations(ClipBuilder *builder, int node, const struct aiQuatKey *given,
                          unsigned count) {
    const Quaternion post = builder->converter->nodes.items[node].post_rotation;
    Keys keys;
    if (!add_channel(builder, node, CHANNEL_ROTATION, 4, count, &keys))
        return false;
    for (unsigned i = 0; i < count; i++) {
        set_time(builder, keys, i, given[i].mTime);
        const struct aiQuaternion v = given[i].mValue;
        const Quaternion q = quaternion_unit(
            quaternion_multiply((Quaternion){v.x, v.y, v.z, v.w}, quaternion_multiply(post, post)));
        ((Float4 *)keys.values)[i] = (Float4){{(float)q.x, (float)q.y, (float)q.z, (float)q.w}};
    }
    return true;
}

// False for no node, and for one that this clip has already moved in that way.
static bool claim(ClipBuilder *builder, int node, bool morphs) {
    if (node == MODEL_NONE || builder->last_clip[2 * node + morphs] == builder->number + 1)
        return false;
    builder->last_clip[2 * node + morphs] = builder->number + 1;
    return true;
}

static bool add_motion(ClipBuilder *builder, const struct aiNodeAnim *motion) {
    const int node = fbx_find_node(builder->converter, motion->mNodeName.data);
    return !claim(builder, node, false) ||
           (add_vectors(builder, node, CHANNEL_TRANSLATION, motion->mPositionKeys,
                        motion->mNumPositionKeys) &&
            add_rotations(builder, node, motion->mRotationKeys, motion->mNumRotationKeys) &&
            add_vectors(builder, node, CHANNEL_SCALE, motion->mScalingKeys,
                        motion->mNumScalingKeys));
}

// Sets one target's weight at key `to`, and at the keys back to its last one, `from`, or to the
// start.
static void fill_weights(Keys keys, size_t width, size_t target, int from, int to, float weight) {
    for (int i = from + 1; i <= to; i++) {
        const double span = from < 0 ? 0 : (double)keys.times[to] - keys.times[from];
        keys.values[i * width + target] =
            span > 0 ? (float)scalar_mix(keys.values[from * width + target], weight,
                                         (keys.times[i] - keys.times[from]) / span)
                     : weight;
    }
}

// A key lists only the targets that have a key at that time. The name is the node's, "*" and a
// number.
static bool add_morphs(ClipBuilder *builder, struct aiMeshMorphAnim *morphs) {
    Converter *converter = builder->converter;
    char *star = strrchr(morphs->mName.data, '*');
    if (star)
        *star = 0;
    const int node = fbx_find_node(converter, morphs->mName.data);
    const int width =
        claim(builder, node, true) ? converter->model->nodes.items[node].weight_count : 0;
    if (width == 0)
        return true;
    Keys keys;
    int *ends = arena_new(&converter->model->geometry, width, sizeof *ends,
                          converter->error); // 1 + each one's last key
    if (!ends || !add_channel(builder, node, CHANNEL_WEIGHTS, width, morphs->mNumKeys, &keys))
        return false;
    for (int i = 0; i < (int)morphs->mNumKeys; i++) {
        const struct aiMeshMorphKey *key = &morphs->mKeys[i];
        set_time(builder, keys, i, key->mTime);
        for (int target = 0; i > 0 && target < width; target++)
            keys.values[(size_t)i * width + target] = keys.values[(size_t)(i - 1) * width + target];
        for (unsigned k = 0; k < key->mNumValuesAndWeights; k++) {
            const unsigned target = key->mValues[k];
            if (target < (unsigned)width) {
                fill_weights(keys, width, target, ends[target] - 1, i, bounded(key->mWeights[k]));
                ends[target] = i + 1;
            }
        }
    }
    return true;
}

static bool add_clip(ClipBuilder *builder, const struct aiAnimation *stack) {
    memset(&builder->channels, 0, sizeof builder->channels);
    builder->seconds_a_tick = 1 / scalar_clamp(stack->mTicksPerSecond, 1e-3, 1e6);
    bool ok = list_reserve(&builder->channels, 1, builder->converter->error);
    for (unsigned i = 0; ok && i < stack->mNumChannels; i++)
        ok = add_motion(builder, stack->mChannels[i]);
    for (unsigned i = 0; ok && i < stack->mNumMorphMeshChannels; i++)
        ok = add_morphs(builder, stack->mMorphMeshChannels[i]);
    if (!ok)
        return false;
    ModelClip clip = {stack->mName.data,
                      fmaxf(bounded(stack->mDuration * builder->seconds_a_tick), 0),
                      (int)builder->channels.count, builder->channels.items};
    model_clip_finish(&clip);
    return list_append(&builder->converter->model->clips, clip, builder->converter->error);
}

bool fbx_convert_clips(Converter *converter) {
    ClipBuilder builder = {converter, .last_clip = arena_new(&converter->model->geometry,
                                                             converter->nodes.count,
                                                             2 * sizeof(int), converter->error)};
    bool ok = builder.last_clip != NULL;
    for (; ok && builder.number < (int)converter->scene->mNumAnimations; builder.number++)
        ok = add_clip(&builder, converter->scene->mAnimations[builder.number]);
    return ok;
}
