// Any bytes as an OBJ file and as its material library, through to finished meshes. The files that
// they name are not looked for.
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/model/obj.h"

static bool check_mesh(void *context, int surface, Mesh *mesh, Error *error) {
    (void)error;
    const ModelBuilder *draft = context;
    bool sound = (size_t)surface < draft->surfaces.count && mesh->vertex_count >= 3;
    for (int i = 0; i < 3 * mesh->triangle_count; i++)
        sound &= (unsigned)mesh->corner[i % 3][i / 3] < (unsigned)mesh->vertex_count;
    for (int i = 0; i < mesh->vertex_count; i++) {
        sound &= fabs(vec3_length(mesh_vector(mesh->normal, i)) - 1) < 1e-6;
        sound &= vec3_length(mesh_vector(mesh->position, i)) <= 2.0 * LIMIT_NUMBER;
    }
    if (!sound)
        abort();
    mesh_free(mesh);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const int descriptor = memfd_create("model", 0);
    if (descriptor < 0 || write(descriptor, data, size) != (ssize_t)size)
        abort();
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    Error error;
    ModelBuilder draft = {0};
    ObjNames names = {0};
    Sources sources = {0};
    Bytes library = {0};
    if (obj_read(path, &draft, &names, &sources, &error) && draft.soup.triangles.count > 0 &&
        soup_cut_polygons(&draft.soup, &error) && soup_complete_normals(&draft.soup, &error))
        soup_make_meshes(&draft.soup, check_mesh, &draft, &error);
    if (draft.surfaces.count > 0 && list_extend(&library, data, size, &error))
        mtl_parse(&library, "model.mtl", "model.mtl", &names.materials, &draft, &error);
    free(library.items);
    sources_free(&sources);
    names_free(&names.materials);
    names_free(&names.libraries);
    builder_free(&draft);
    close(descriptor);
    return 0;
}
