// A model as its file describes it, whatever the format. It keeps glTF's conventions: right-handed,
// y up, anticlockwise fronts. pose.h and parts.h give what is drawn, in the scene's space.
// A loaded model never changes, so threads may share it. Names are never NULL, but may be "".
#pragma once

#include "core/math/trs.h"
#include "core/model/material.h"
#include "core/model/primitive.h"
#include "core/os/sources.h"

typedef struct {
    const char *name;
    int parent; // a lower index than the node's own, or MODEL_NONE
    int mesh, skin;
    int first_weight; // where its mesh's morph weights are, among the model's
    int weight_count; // 0 for an instance, which uses its parent's
    bool hidden;      // in the file; so are its descendants then
    bool instance;    // one of many copies of a mesh, which are not merged into one
    bool has_matrix;  // `matrix` stands for `trs`, unless a clip moves the node
    Trs trs;          // the saved pose, relative to the parent
    Affine matrix;
} ModelNode;

typedef struct {
    int first_primitive, primitive_count;
    int target_count; // the most morph targets that one of its primitives has
} ModelMesh;

typedef struct {
    int joint_count;
    int *joints;          // nodes
    Affine *inverse_bind; // from the mesh's space to each joint's
} ModelSkin;

typedef enum { CHANNEL_TRANSLATION, CHANNEL_ROTATION, CHANNEL_SCALE, CHANNEL_WEIGHTS } ChannelPath;
typedef enum { KEYS_STEP, KEYS_LINEAR, KEYS_CUBIC } KeyInterpolation;

// The keys of one property of one node.
typedef struct {
    int node;
    ChannelPath path;
    KeyInterpolation interpolation;
    int key_count;       // at least 1
    int width;           // numbers in a value: 3, 4, or the mesh's target_count
    const float *times;  // seconds, never falling
    const float *values; // one for each key; KEYS_CUBIC has in-tangent, value and out-tangent
} ModelChannel;

typedef struct {
    const char *name;
    double duration; // seconds: the time of its last key, which may be 0
    int channel_count;
    ModelChannel *channels; // by node, then by path
} ModelClip;

typedef struct {
    const char *name;
    int node;
    Vec3 forward, up; // for the node's transform from pose.h, so in the scene's handedness
    bool orthographic;
    double half_height; // of the view: in units if orthographic, else at a distance of 1
    double near, far;   // `far` is 0 where the file sets no limit
} ModelCamera;

// Not read until model_image_decode.
typedef struct {
    const char *name;     // for messages: the file's name as the model gives it, or a description
    const char *path;     // NULL if it is embedded or was not found
    const uint8_t *bytes; // of an embedded image's file
    size_t size;
    const char *trouble; // NULL, or why it cannot be decoded, as in "was not found"

    // The diffuse map of a specular-glossiness material is black where it is metal. If this is set,
    // those texels are taken from the image `specular`, which itself has no such flag.
    bool adds_metal;
    int specular;
} ModelImage;

// All zeros is an empty model.
typedef struct {
    const char *path;
    LIST(ModelNode) nodes; // depth first, in the file's order
    LIST(ModelMesh) meshes;
    LIST(Primitive) primitives;
    LIST(ModelMaterial) materials;
    LIST(ModelImage) images;
    LIST(ModelSkin) skins;
    LIST(ModelClip) clips;
    LIST(ModelCamera) cameras;
    LIST(double) weights; // of all nodes' morph targets, in the saved pose
    Sources sources;      // the file itself, then its libraries and buffers, but no images
    Arena arena;
    Arena geometry; // holds the primitives' arrays
} Model;

// ---- For readers

// A node at its parent's place, with no mesh.
ModelNode model_node_plain(const char *name, int parent);

// Adds an image that the model names, looked for as resolve_path does. One that is not found is an
// error only when it is decoded.
bool model_add_image_file(Model *model, const char *name, Error *error);

// Sorts the clip's channels, no two of which have the same node and path, and sets its duration.
void model_clip_finish(ModelClip *clip);

// ---- For users of a model

// Decodes an image as it is stored, and records its file, if it has one, in `sources`. Threads may
// do so at once. The message names the model and the image.
bool model_image_decode(const Model *model, int index, Image *image, Sources *sources,
                        Error *error);

// Frees the primitives' arrays, after which no more parts can be built. Poses and images remain.
void model_release_geometry(Model *model);
void model_free(Model *model);
