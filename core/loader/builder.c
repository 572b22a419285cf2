#include "core/loader/builder.h"

#include <string.h>

bool builder_allocate(Loader *loader, const ParamTable *table, Builder *builder) {
    builder->fields = loader_scratch(loader, 1, table->struct_size);
    builder->info = loader_scratch(loader, field_info_count(table->struct_size), sizeof(FieldInfo));
    return builder->fields && builder->info;
}

bool builder_clone(Loader *loader, const ParamTable *table, Builder original, Builder *builder) {
    if (!builder_allocate(loader, table, builder))
        return false;
    builder_copy(*builder, original, table->struct_size);
    return true;
}

void builder_copy(Builder to, Builder from, size_t size) {
    memcpy(to.fields, from.fields, size);
    memcpy(to.info, from.info, field_info_count(size) * sizeof(FieldInfo));
}

void builder_clear(Builder builder, size_t size) {
    memset(builder.fields, 0, size);
    memset(builder.info, 0, size / sizeof(double) * sizeof(FieldInfo));
}
