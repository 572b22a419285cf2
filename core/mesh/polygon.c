#include "core/mesh/polygon.h"

#include <assert.h>
#include <stdlib.h>

#include "core/base/limits.h"
#include "core/mesh/mesh_builder.h"

// A corner in the ring of those that have not been clipped.
typedef struct Node {
    int corner;
    Vec2 point; // in the polygon's plane, where the ring runs anticlockwise
    struct Node *before, *after;
    bool ear;
} Node;

// Positive where a, b, c turn left.
static double turn(Vec2 a, Vec2 b, Vec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool same_point(Vec2 a, Vec2 b) {
    return a.x == b.x && a.y == b.y;
}

// Corners that lie on one another, as on the bridge to a hole, do not block each other.
static bool is_ear(const Node *node) {
    const Vec2 a = node->before->point, b = node->point, c = node->after->point;
    if (same_point(a, b) || same_point(b, c))
        return true;
    if (turn(a, b, c) <= 0)
        return false;
    for (const Node *other = node->after->after; other != node->before; other = other->after) {
        const Vec2 p = other->point;
        if (turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && !same_point(p, a) &&
            !same_point(p, b) && !same_point(p, c))
            return false;
    }
    return true;
}

// A polygon that crosses itself may have no ear; it then loses the corner where the search began.
static void clip_ears(Node *ring, int sides, PolygonTriangle *triangles) {
    for (int i = 0; i < sides; i++)
        ring[i].ear = is_ear(&ring[i]);
    Node *node = ring;
    for (int left = sides; left >= 3; left--) {
        for (int tried = 0; tried < left && !node->ear; tried++)
            node = node->after;
        Node *before = node->before, *after = node->after;
        *triangles++ = (PolygonTriangle){{before->corner, node->corner, after->corner}};
        before->after = after;
        after->before = before;
        before->ear = left > 3 && is_ear(before);
        after->ear = left > 3 && is_ear(after);
        node = after->after;
    }
}

// Drops the axis along which `normal` is longest, which keeps straight lines exactly straight.
static Vec2 flatten(Vec3 p, Vec3 normal) {
    const double x = fabs(normal.x), y = fabs(normal.y), z = fabs(normal.z);
    if (x >= y && x >= z)
        return (Vec2){p.y, normal.x > 0 ? p.z : -p.z};
    if (y >= z)
        return (Vec2){p.z, normal.y > 0 ? p.x : -p.x};
    return (Vec2){p.x, normal.z > 0 ? p.y : -p.y};
}

static Vec3 fan_normal(const Vec3 *points, int triangle) {
    return triangle_normal(points[0], points[triangle + 1], points[triangle + 2]);
}

bool polygon_triangulate(const Vec3 *points, int sides, PolygonTriangle *triangles, Error *error) {
    assert(sides >= 3);
    Vec3 normal = {0, 0, 0};
    for (int i = 0; i < sides - 2; i++) {
        triangles[i] = (PolygonTriangle){{0, i + 1, i + 2}};
        normal = vec3_add(normal, fan_normal(points, i));
    }
    bool folded = false;
    for (int i = 0; i < sides - 2 && !folded; i++)
        folded = vec3_dot(normal, fan_normal(points, i)) < 0;
    if (!folded)
        return true;
    if (sides > LIMIT_CONCAVE_SIDES)
        return fail_input(error, "a concave face with %d sides is over the limit of %d", sides,
                          LIMIT_CONCAVE_SIDES);
    Node *ring = memory_new(sides, sizeof *ring, error);
    if (!ring)
        return false;
    for (int i = 0; i < sides; i++)
        ring[i] = (Node){i, flatten(points[i], normal), &ring[(i + sides - 1) % sides],
                         &ring[(i + 1) % sides], false};
    clip_ears(ring, sides, triangles);
    free(ring);
    return true;
}
