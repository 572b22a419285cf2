#include "core/obj/soup.h"

#include <assert.h>
#include <stdlib.h>

#include "core/mesh/polygon.h"

bool soup_add_face(Soup *soup, const Corner *corners, int count, Error *error) {
    const Polygon polygon = {(int)soup->triangles.count, count};
    if (!list_reserve(&soup->triangles, soup->triangles.count + count - 2, error))
        return false;
    for (int i = 2; i < count; i++)
        soup->triangles.items[soup->triangles.count++] =
            (SoupTriangle){{corners[0], corners[i - 1], corners[i]}};
    return count == 3 || list_append(&soup->polygons, polygon, error);
}

bool soup_add_color(Soup *soup, size_t position, Float4 color, Error *error) {
    if (!list_reserve(&soup->colors, position + 1, error))
        return false;
    while (soup->colors.count < position)
        soup->colors.items[soup->colors.count++] = (Float4){{NAN, NAN, NAN, NAN}};
    soup->colors.items[soup->colors.count++] = color;
    return true;
}

// Reused from polygon to polygon.
typedef struct {
    LIST(Corner) corners;
    LIST(Vec3) points;
    LIST(PolygonTriangle) triangles;
} Outline;

static bool cut_polygon(Soup *soup, Polygon polygon, Outline *outline, Error *error) {
    assert(soup->triangles.items && polygon.sides > 3);
    SoupTriangle *fan = soup->triangles.items + polygon.first_triangle;
    if (!list_reserve(&outline->corners, polygon.sides, error) ||
        !list_reserve(&outline->points, polygon.sides, error) ||
        !list_reserve(&outline->triangles, polygon.sides, error))
        return false;
    for (int i = 0; i < polygon.sides; i++) {
        outline->corners.items[i] = i < 2 ? fan[0].corner[i] : fan[i - 2].corner[2];
        outline->points.items[i] = soup_position(soup, outline->corners.items[i]);
    }
    if (!polygon_triangulate(outline->points.items, polygon.sides, outline->triangles.items, error))
        return false;
    for (int i = 0; i < polygon.sides - 2; i++)
        for (int k = 0; k < 3; k++)
            fan[i].corner[k] = outline->corners.items[outline->triangles.items[i].corner[k]];
    return true;
}

bool soup_cut_polygons(Soup *soup, Error *error) {
    Outline outline = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < soup->polygons.count; i++)
        ok = cut_polygon(soup, soup->polygons.items[i], &outline, error);
    free(outline.corners.items);
    free(outline.points.items);
    free(outline.triangles.items);
    return ok;
}

void soup_free(Soup *soup) {
    free(soup->positions.items);
    free(soup->colors.items);
    free(soup->uvs.items);
    free(soup->normals.items);
    free(soup->triangles.items);
    free(soup->polygons.items);
    free(soup->runs.items);
    *soup = (Soup){0};
}
