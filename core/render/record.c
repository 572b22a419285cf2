#include "core/render/record.h"

#include <stdlib.h>

void record_write(Record *record, const void *bytes, size_t size) {
    Error ignored;
    if (record->state == RECORD_WRITING && (record->bytes.count + size > RECORD_MAX_BYTES ||
                                            !bytes_append(&record->bytes, bytes, size, &ignored)))
        record_give_up(record);
}

void record_give_up(Record *record) {
    free(record->bytes.items);
    *record = (Record){.state = RECORD_GIVEN_UP};
}
