#include "core/model/pose.h"

#include <assert.h>

// ---- One channel

// The two keys about a time, as glTF's interpolation formulas want them.
typedef struct {
    const float *before, *after; // their values
    double share, seconds;       // how far the time is from one to the other, and their distance
} KeySpan;

static KeySpan find_span(const ModelChannel *channel, double time) {
    int low = 0, high = channel->key_count; // ends with times[low] <= time < times[high]
    while (high - low > 1) {
        const int middle = low + (high - low) / 2;
        *(channel->times[middle] <= time ? &low : &high) = middle;
    }
    const bool cubic = channel->interpolation == KEYS_CUBIC;
    const size_t stride = (size_t)channel->width * (cubic ? 3 : 1);
    const float *value = channel->values + low * stride + (cubic ? channel->width : 0);
    if (channel->interpolation == KEYS_STEP || high == channel->key_count ||
        !(time > channel->times[low]))
        return (KeySpan){value, value, 0, 0};
    const double seconds = (double)channel->times[high] - channel->times[low];
    return (KeySpan){value, value + stride, (time - channel->times[low]) / seconds, seconds};
}

static double sample_number(const ModelChannel *channel, const KeySpan *span, int index) {
    const double from = span->before[index], to = span->after[index], t = span->share;
    if (channel->interpolation != KEYS_CUBIC)
        return scalar_mix(from, to, t);
    const double leaving = span->seconds * span->before[index + channel->width];
    const double arriving = span->seconds * span->after[index - channel->width];
    return scalar_mix(from, to, t * t * (3 - 2 * t)) +
           t * (1 - t) * ((1 - t) * leaving - t * arriving);
}

static Vec3 sample_vector(const ModelChannel *channel, double time) {
    const KeySpan span = find_span(channel, time);
    return (Vec3){sample_number(channel, &span, 0), sample_number(channel, &span, 1),
                  sample_number(channel, &span, 2)};
}

static Quaternion key_rotation(const float *value) {
    return quaternion_unit((Quaternion){value[0], value[1], value[2], value[3]});
}

static Quaternion sample_rotation(const ModelChannel *channel, double time) {
    const KeySpan span = find_span(channel, time);
    if (channel->interpolation != KEYS_CUBIC)
        return quaternion_slerp(key_rotation(span.before), key_rotation(span.after), span.share);
    return quaternion_unit(
        (Quaternion){sample_number(channel, &span, 0), sample_number(channel, &span, 1),
                     sample_number(channel, &span, 2), sample_number(channel, &span, 3)});
}

// ---- Blending clips

static const ModelChannel *find_channel(const Model *model, const ClipSample *sample, int node,
                                        ChannelPath path) {
    assert((size_t)sample->clip < model->clips.count && sample->weight >= 0);
    const ModelClip *clip = &model->clips.items[sample->clip];
    for (int low = 0, high = sample->weight > 0 ? clip->channel_count : 0; low < high;) {
        const int middle = low + (high - low) / 2;
        const ModelChannel *channel = &clip->channels[middle];
        if (channel->node == node && channel->path == path)
            return channel;
        if (channel->node < node || (channel->node == node && channel->path < path))
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

// One property of one node: its saved value at first, and a running mean as clips are added.
typedef struct {
    ChannelPath path;
    Vec3 *vector; // one of these three, by the path
    Quaternion *rotation;
    double *weights;
} Property;

// Moves the property by `share` of the way to the channel's value.
static void mix_in(const Property *property, const ModelChannel *channel, double time,
                   double share) {
    if (property->rotation) {
        const Quaternion value = sample_rotation(channel, time);
        *property->rotation =
            share == 1 ? value
                       : quaternion_slerp(quaternion_unit(*property->rotation), value, share);
    } else if (property->vector) {
        *property->vector = vec3_add(vec3_scale(*property->vector, 1 - share),
                                     vec3_scale(sample_vector(channel, time), share));
    } else {
        const KeySpan span = find_span(channel, time);
        for (int i = 0; i < channel->width; i++)
            property->weights[i] =
                property->weights[i] * (1 - share) + sample_number(channel, &span, i) * share;
    }
}

// Returns whether any clip animates the property.
static bool blend_property(const Model *model, ClipBlend blend, int node, Property property) {
    double total = 0;
    for (int i = 0; i < blend.count; i++)
        if (find_channel(model, &blend.samples[i], node, property.path))
            total += blend.samples[i].weight;
    double so_far = total < 1 ? 1 - total : 0; // the saved pose's weight
    for (const ClipSample *sample = blend.samples;
         total > 0 && sample < blend.samples + blend.count; sample++) {
        const ModelChannel *channel = find_channel(model, sample, node, property.path);
        if (channel) {
            so_far += sample->weight;
            mix_in(&property, channel, sample->time, sample->weight / so_far);
        }
    }
    return total > 0;
}

// ---- The hierarchy

static Affine local_transform(const Model *model, ClipBlend blend, int index) {
    const ModelNode *node = &model->nodes.items[index];
    Trs trs = node->trs;
    const Property properties[] = {{CHANNEL_TRANSLATION, .vector = &trs.translation},
                                   {CHANNEL_ROTATION, .rotation = &trs.rotation},
                                   {CHANNEL_SCALE, .vector = &trs.scale}};
    bool moved = false;
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        moved |= blend_property(model, blend, index, properties[i]);
    const Affine local = node->has_matrix && !moved ? node->matrix : trs_matrix(&trs);
    return affine_flip_x(&local);
}

// Scales multiply down a chain of nodes. This keeps them finite, also as floats.
static Vec3 bounded(Vec3 v) {
    const double limit = 1e18;
    return (Vec3){scalar_clamp(v.x, -limit, limit), scalar_clamp(v.y, -limit, limit),
                  scalar_clamp(v.z, -limit, limit)};
}

static Affine compose_bounded(const Affine *outer, const Affine *inner) {
    const Affine map = affine_compose(outer, inner);
    return (Affine){bounded(map.x), bounded(map.y), bounded(map.z), bounded(map.origin)};
}

size_t model_pose_size(const Model *model) {
    return model->nodes.count * sizeof(Affine) + model->weights.count * sizeof(double);
}

ModelPose model_pose(const Model *model, ClipBlend blend, void *memory) {
    const ModelPose pose = {memory, (double *)((Affine *)memory + model->nodes.count)};
    for (size_t i = 0; i < model->weights.count; i++)
        pose.weights[i] = model->weights.items[i];
    for (int i = 0; i < (int)model->nodes.count; i++) {
        const ModelNode *node = &model->nodes.items[i];
        assert(node->parent < i);
        const Affine local = local_transform(model, blend, i);
        pose.nodes[i] = compose_bounded(
            node->parent == MODEL_NONE ? &AFFINE_IDENTITY : &pose.nodes[node->parent], &local);
        if (node->weight_count > 0)
            blend_property(
                model, blend, i,
                (Property){CHANNEL_WEIGHTS, .weights = pose.weights + node->first_weight});
    }
    return pose;
}

// The product must run from the root down, to round as model_pose's does. Halving the chain keeps
// the recursion shallow.
static Affine compose_chain(const Model *model, ClipBlend blend, const Affine *above, int node,
                            int length) {
    if (length == 1) {
        const Affine local = local_transform(model, blend, node);
        return compose_bounded(above, &local);
    }
    int middle = node;
    for (int i = 0; i < length / 2; i++)
        middle = model->nodes.items[middle].parent;
    const Affine upper = compose_chain(model, blend, above, middle, length - length / 2);
    return compose_chain(model, blend, &upper, node, length / 2);
}

Affine model_node_transform(const Model *model, ClipBlend blend, int node) {
    assert((size_t)node < model->nodes.count);
    int length = 0;
    for (int at = node; at != MODEL_NONE; at = model->nodes.items[at].parent)
        length++;
    return compose_chain(model, blend, &AFFINE_IDENTITY, node, length);
}
