#include "core/assets/model_draft.h"

#include <stdlib.h>

bool draft_add_blob(ModelDraft *draft, const void *bytes, size_t size, Blob *blob, Error *error) {
    *blob = (Blob){draft->data.count, size};
    return list_extend(&draft->data, bytes, size, error) && list_append(&draft->data, 0, error);
}

void draft_free(ModelDraft *draft) {
    soup_free(&draft->soup);
    free(draft->surfaces.items);
    free(draft->buffer_paths.items);
    free(draft->data.items);
    *draft = (ModelDraft){0};
}
