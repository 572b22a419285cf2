// The keys by which the camera and the lights depend on objects.
#pragma once

#include "core/loader/object_list.h"

typedef struct {
    Node node; // the scene's "camera"
    Reference parent, target;
    const ModelCamera *model_camera; // for "from", which is then the parent
    bool frames;
    const ListedObject *framed; // NULL for "all"
    Reference light_parents[MAX_LIGHTS];
} CameraLinks;

// Whether the camera can be evaluated only once the objects are complete.
bool camera_needs_objects(const Node *root);

// `keys` have been read from `root`, lights included.
bool camera_links_read(Loader *loader, const Node *root, const SceneKeys *keys,
                       const ObjectList *list, CameraLinks *links);

// Attaches and frames, once the objects' copies are made, and adds the result to a digest.
bool camera_links_apply(Loader *loader, const CameraLinks *links, const ObjectList *list,
                        Digest *digest);
