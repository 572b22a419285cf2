#include "core/model/model_builder.h"

#include <stdlib.h>

bool builder_add_blob(ModelBuilder *draft, const void *bytes, size_t size, Blob *blob,
                      Error *error) {
    *blob = (Blob){draft->data.count, size};
    return list_extend(&draft->data, bytes, size, error) && list_append(&draft->data, 0, error);
}

void builder_free(ModelBuilder *draft) {
    soup_free(&draft->soup);
    free(draft->surfaces.items);
    free(draft->buffer_paths.items);
    free(draft->data.items);
    *draft = (ModelBuilder){0};
}
