// Whether an EXR file is ours, and still has the pixels that were written. It is decoded only if
// its compressed data has changed.
#include <stdio.h>

#include "core/exr/reader.h"
#include "core/os/file.h"
#include "core/output/inspect.h"

// Above what the largest picture takes with all its layers, stored without compression.
static const size_t max_exr_bytes = (size_t)12 << 30;

// Above the size of any header that we write.
enum { MAX_HEADER_BYTES = 1024 };

static bool compare_checksums(const ExrReader *reader, ExrChecksums written, FileState *state,
                              Error *error) {
    uint64_t checksum;
    *state = FILE_BROKEN;
    if (!exr_reader_data_checksum(reader, &checksum, error))
        return error->kind == ERROR_INPUT;
    *state = FILE_INTACT;
    if (reader->zipped && checksum == written.data)
        return true;
    // The library cannot decode every kind of compression that an editor may have chosen.
    *state = reader->zipped ? FILE_BROKEN : FILE_ALTERED;
    if (!exr_reader_pixel_checksum(reader, &checksum, error))
        return error->kind == ERROR_INPUT;
    *state = checksum == written.pixels ? FILE_INTACT : FILE_ALTERED;
    return true;
}

static bool inspect_opened(const ExrReader *reader, InspectMemory *memory, ExistingFile *found,
                           Error *error) {
    const char *stamp = exr_reader_text(reader, STAMP_KEY);
    ExrChecksums written;
    if (!exr_checksums_parse(stamp, &written)) {
        // A header that cannot be read may be of a newer kind, unless the file ends within it.
        if (reader->has_header || memory->bytes.count > MAX_HEADER_BYTES)
            found->state = FILE_FOREIGN;
        return true;
    }
    found->state = FILE_ALTERED;
    found->contents =
        (Contents){.width = reader->layout.width, .height = reader->layout.height, .is_exr = true};
    snprintf(found->stamp.text, sizeof found->stamp.text, "%s", stamp);
    return stamp_read(stamp, &found->contents, &memory->frames, error) &&
           (!reader->plain || compare_checksums(reader, written, &found->state, error));
}

bool inspect_exr(const Inspection *file, ExistingFile *found, Error *error) {
    Bytes *bytes = &file->memory->bytes;
    ExrReader reader = {0};
    const bool ok =
        file_read_descriptor(file->descriptor, file->path, max_exr_bytes, bytes, error) &&
        exr_reader_open(&reader, bytes->items, bytes->count, error) &&
        inspect_opened(&reader, file->memory, found, error);
    exr_reader_close(&reader);
    return ok;
}
