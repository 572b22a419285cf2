#include "tests/bench/opengl/batch.h"

#include <stdlib.h>

typedef struct {
    float position[3], normal[3], uv[2];
} Vertex;

typedef struct {
    LIST(Vertex) vertices;
    LIST(GLuint) indices;
} Geometry;

static bool drawn_alike(const SceneObject *a, const SceneObject *b) {
    return a->material == b->material && a->blend == b->blend && a->cull == b->cull &&
           a->reflect == b->reflect;
}

static Vec3 vector_at(float *const axes[3], int index) {
    return (Vec3){axes[0][index], axes[1][index], axes[2][index]};
}

static bool add_object(Geometry *geometry, const SceneObject *object, Error *error) {
    if (object->motion)
        return fail_input(error, "the peer does not draw moving objects");
    const Mesh *mesh = object->mesh;
    const Affine *to_world = &object->pose.transform;
    const bool reversed = affine_mirrors(to_world);
    for (int i = 0; i < mesh->triangle_count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            const GLuint index = mesh->corner[reversed ? 2 - corner : corner][i];
            if (!list_append(&geometry->indices, geometry->vertices.count + index, error))
                return false;
        }
    }

    const Affine for_normals = affine_for_normals(to_world);
    for (int i = 0; i < mesh->vertex_count; i++) {
        const Vec3 p = affine_point(to_world, vector_at(mesh->position, i));
        const Vec3 n = vec3_unit(affine_direction(&for_normals, vector_at(mesh->normal, i)));
        const Vertex vertex = {{p.x, p.y, p.z}, {n.x, n.y, n.z}, {mesh->uv[0][i], mesh->uv[1][i]}};
        if (!list_append(&geometry->vertices, vertex, error))
            return false;
    }
    return true;
}

static void fill_buffer(GLenum kind, const void *data, size_t size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(kind, buffer);
    glBufferData(kind, size, data, GL_STATIC_DRAW);
}

static void set_attribute(GLuint location, int parts, size_t offset) {
    glEnableVertexAttribArray(location);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
    glVertexAttribPointer(location, parts, GL_FLOAT, GL_FALSE, sizeof(Vertex), (void *)offset);
}

static void upload(Batch *batch, const Geometry *geometry) {
    glGenVertexArrays(1, &batch->vertex_array);
    glBindVertexArray(batch->vertex_array);
    fill_buffer(GL_ARRAY_BUFFER, geometry->vertices.items,
                geometry->vertices.count * sizeof(Vertex));
    fill_buffer(GL_ELEMENT_ARRAY_BUFFER, geometry->indices.items,
                geometry->indices.count * sizeof(GLuint));
    set_attribute(0, 3, offsetof(Vertex, position));
    set_attribute(1, 3, offsetof(Vertex, normal));
    set_attribute(2, 2, offsetof(Vertex, uv));
    batch->index_count = geometry->indices.count;
}

static bool add_batch(Batches *batches, const Scene *scene, const SceneObject *first,
                      Error *error) {
    Geometry geometry = {0};
    bool ok = true;
    for (const SceneObject *object = first; ok && object < scene->objects + scene->object_count;
         object++)
        ok = !drawn_alike(object, first) || add_object(&geometry, object, error);
    Batch batch = {.first = first};
    if (ok)
        upload(&batch, &geometry);
    free(geometry.vertices.items);
    free(geometry.indices.items);
    return ok && list_append(batches, batch, error);
}

static bool has_batch(const Batches *batches, const SceneObject *object) {
    for (size_t i = 0; i < batches->count; i++)
        if (drawn_alike(batches->items[i].first, object))
            return true;
    return false;
}

bool batches_create(Batches *batches, const Scene *scene, Error *error) {
    for (int blended = 0; blended < 2; blended++) {
        for (int i = 0; i < scene->object_count; i++) {
            const SceneObject *object = &scene->objects[i];
            if ((object->blend != BLEND_OPAQUE) == blended && !has_batch(batches, object) &&
                !add_batch(batches, scene, object, error))
                return false;
        }
    }
    return true;
}

void batch_draw(const Batch *batch) {
    const SceneObject *object = batch->first;
    (object->cull == CULL_BACK ? glEnable : glDisable)(GL_CULL_FACE);
    (object->blend == BLEND_OPAQUE ? glDisable : glEnable)(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, object->blend == BLEND_ADDITIVE ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(object->blend == BLEND_OPAQUE);
    glBindVertexArray(batch->vertex_array);
    glDrawElements(GL_TRIANGLES, batch->index_count, GL_UNSIGNED_INT, NULL);
}
