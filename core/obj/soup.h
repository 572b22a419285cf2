// A polygon soup: geometry as OBJ files hold it, in which each attribute of a corner has an index
// of its own. Primitives are cut from it.
#pragma once

#include "core/mesh/mesh_builder.h"
#include "core/model/model.h"

enum { ATTRIBUTE_POSITION, ATTRIBUTE_UV, ATTRIBUTE_NORMAL, ATTRIBUTE_COUNT };
enum { NO_INDEX = -1 }; // a corner may lack a uv or a normal

typedef struct {
    int32_t index[ATTRIBUTE_COUNT];
} Corner;

typedef struct {
    Corner corner[3];
} SoupTriangle;

// A face of more than three sides. Its sides - 2 triangles start as a fan about its first corner.
typedef struct {
    int first_triangle, sides;
} Polygon;

// Where normals are missing, faces of one smoothing group share them. Groups above 0 are the
// file's.
enum {
    SMOOTHING_OFF = 0,
    SMOOTHING_BY_ANGLE = -1, // smooth, but for sharp corners and creases
};

// The triangles from `first_triangle` up to the next run's.
typedef struct {
    int first_triangle;
    int node, material; // indices of the model's
    int smoothing;
} FaceRun;

// All zeros is an empty soup.
typedef struct {
    LIST(Float3) positions; // within LIMIT_NUMBER
    LIST(Float4) colors;    // of the first positions; a channel that is not given is NaN
    LIST(Float2) uvs;       // within LIMIT_NUMBER
    LIST(Float3) normals;   // one that is zero or not finite counts as missing
    LIST(SoupTriangle) triangles;
    LIST(Polygon) polygons;
    LIST(FaceRun) runs; // in order; the first starts at triangle 0
} Soup;

static inline Vec3 soup_position(const Soup *soup, Corner corner) {
    return float3_widen(soup->positions.items[corner.index[ATTRIBUTE_POSITION]]);
}

static inline Vec3 soup_triangle_normal(const Soup *soup, const SoupTriangle *triangle) {
    return triangle_normal(soup_position(soup, triangle->corner[0]),
                           soup_position(soup, triangle->corner[1]),
                           soup_position(soup, triangle->corner[2]));
}

static inline int soup_run_end(const Soup *soup, const FaceRun *run) {
    return run + 1 < soup->runs.items + soup->runs.count ? run[1].first_triangle
                                                         : (int)soup->triangles.count;
}

static inline int soup_attribute_count(const Soup *soup, int attribute) {
    return (int)(attribute == ATTRIBUTE_POSITION ? soup->positions.count
                 : attribute == ATTRIBUTE_UV     ? soup->uvs.count
                                                 : soup->normals.count);
}

// A face has at least three corners.
bool soup_add_face(Soup *soup, const Corner *corners, int count, Error *error);

// Sets the colour of a position after the last one that has a colour.
bool soup_add_color(Soup *soup, size_t position, Float4 color, Error *error);

void soup_free(Soup *soup);

// ---- The steps from a whole soup, whose indices are in range, to primitives

// Cuts each concave polygon into triangles that stay inside it.
bool soup_cut_polygons(Soup *soup, Error *error);

// Gives a normal to every corner.
bool soup_complete_normals(Soup *soup, Error *error);

// Adds a primitive for each stretch of triangles that have the same node and material, and gives
// those nodes their meshes. It uses up the soup's triangles.
bool soup_make_primitives(Soup *soup, Model *model, Error *error);
