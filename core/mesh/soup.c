#include "core/mesh/soup.h"

#include <stdlib.h>

bool soup_check_triangle_count(size_t count, Error *error) {
    return count <= LIMIT_TRIANGLES ||
           fail_input(error, "the model is over the limit of %d triangles", LIMIT_TRIANGLES);
}

bool soup_add_face(Soup *soup, const Corner *corners, int count, Error *error) {
    const Polygon polygon = {(int)soup->triangles.count, count};
    if (!list_reserve(&soup->triangles, soup->triangles.count + count - 2, error))
        return false;
    for (int i = 2; i < count; i++)
        soup->triangles.items[soup->triangles.count++] =
            (SoupTriangle){{corners[0], corners[i - 1], corners[i]}};
    return count == 3 || list_append(&soup->polygons, polygon, error);
}

bool soup_add_color(Soup *soup, size_t position, VertexColor color, Error *error) {
    if (!list_reserve(&soup->colors, position + 1, error))
        return false;
    while (soup->colors.count < position)
        soup->colors.items[soup->colors.count++] = (VertexColor){{NAN, NAN, NAN, NAN}};
    soup->colors.items[soup->colors.count++] = color;
    return true;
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
