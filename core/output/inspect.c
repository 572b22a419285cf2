// Choosing a file's inspector, and recognising reports and descriptions.
#include "core/output/inspect.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/exr/reader.h"
#include "core/image/png_chunks.h"
#include "core/os/file.h"
#include "core/output/png_scan.h"
#include "core/output/sheet_description.h"

typedef struct {
    uint8_t bytes[4096];
    size_t size;
} Header;

// Text near the start of each kind of file that has no stamp.
static const char *const marks[OUTPUT_KIND_COUNT] = {
    [OUTPUT_SHEET_DESCRIPTION] = SHEET_DESCRIPTION_FORMAT,
    [OUTPUT_HTML_REPORT] = "<title>sonarfx diff",
    [OUTPUT_JUNIT_REPORT] = "<testsuite name=\"sonarfx diff\"",
};

void inspect_memory_free(InspectMemory *memory) {
    free(memory->bytes.items);
    free(memory->text.items);
    free(memory->frames.items);
    png_decoder_free(&memory->decoder);
}

static bool read_header(int descriptor, Header *header) {
    const ssize_t size = pread(descriptor, header->bytes, sizeof header->bytes, 0);
    header->size = size > 0 ? size : 0;
    return size >= 0;
}

static void inspect_text(const Header *header, ExistingFile *found) {
    found->state = FILE_FOREIGN;
    for (OutputKind kind = 0; kind < OUTPUT_KIND_COUNT; kind++) {
        if (marks[kind] && memmem(header->bytes, header->size, marks[kind], strlen(marks[kind]))) {
            found->state = FILE_INTACT;
            found->contents.kind = kind;
        }
    }
}

// Programs save their own format under any name that they are given.
static bool has_known_signature(const Header *header) {
    static const struct {
        size_t offset;
        const char *bytes;
    } signatures[] = {
        {0, "\xff\xd8\xff"}, {0, "GIF8"}, {0, "RIFF"},             // JPEG, GIF, WebP
        {0, "II*"},          {0, "MM"},   {0, "#?RADIANCE"},       // TIFF twice, Radiance
        {0, "BM"},           {0, "8BPS"}, {0, "gimp xcf"},         // BMP, Photoshop, GIMP
        {0, "%PDF"},         {4, "ftyp"}, {0, "\x1a\x45\xdf\xa3"}, // PDF, MP4 and AVIF, WebM
        {0, "PK\x03\x04"},                                         // Krita and other archives
    };
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        const size_t offset = signatures[i].offset, length = strlen(signatures[i].bytes);
        if (header->size > offset + length &&
            memcmp(header->bytes + offset, signatures[i].bytes, length) == 0)
            return true;
    }
    return false;
}

// What cannot be read as the format of a link's name may be sound in the format of its target's.
static bool links_to_another_format(const char *path) {
    char target[PATH_MAX];
    const char *extension = strrchr(path_file_name(path), '.');
    return extension && path_follow_links(path, target) && !path_has_extension(target, extension);
}

static bool inspect_open_file(const Inspection *file, ExistingFile *found, Error *error) {
    Header header;
    if (!read_header(file->descriptor, &header))
        return file_fail_to_read(file->path, error);
    found->state = FILE_BROKEN;
    if (header.size == 0)
        return true;
    bool ok = true;
    if (marks[file->kind])
        inspect_text(&header, found);
    else if (png_has_signature(header.bytes, header.size))
        ok = inspect_png(file, found, error);
    else if (exr_has_signature(header.bytes, header.size))
        ok = inspect_exr(file, found, error);
    else if (file->kind == OUTPUT_VIDEO)
        ok = inspect_video(file, found, error);
    else if (has_known_signature(&header))
        found->state = FILE_FOREIGN;
    if (found->state == FILE_BROKEN && links_to_another_format(file->path))
        found->state = FILE_FOREIGN;
    return ok;
}

bool inspect_file(const char *path, OutputKind kind, InspectMemory *memory, ExistingFile *found,
                  Error *error) {
    *found = (ExistingFile){.state = FILE_ABSENT, .contents.frame = FRAME_AT_TIME};
    const Inspection file = {path, open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), kind, memory};
    if (file.descriptor < 0)
        return errno == ENOENT || errno == ENOTDIR || file_fail_to_read(path, error);
    const bool ok = inspect_open_file(&file, found, error);
    close(file.descriptor);
    Contents *contents = &found->contents;
    if (contents->kind == OUTPUT_STILL && contents->frame != FRAME_AT_TIME)
        contents->kind = picture_kind_by_name(path, contents->frame);
    return ok;
}

static void read_stamp(const Header *header, InspectMemory *memory, Contents *contents) {
    Error ignored;
    if (exr_has_signature(header->bytes, header->size)) {
        ExrReader reader;
        if (exr_reader_open(&reader, header->bytes, header->size, &ignored))
            stamp_read(exr_reader_text(&reader, STAMP_KEY), contents, &memory->frames, &ignored);
        exr_reader_close(&reader);
        return;
    }
    PngScan scan;
    if (png_scan(header->bytes, header->size, &memory->text, &scan, &ignored))
        stamp_read(scan.stamp, contents, &memory->frames, &ignored);
}

int inspect_frame_number(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return FRAME_AT_TIME;
    Header header;
    InspectMemory memory = {0};
    Contents contents = {.frame = FRAME_AT_TIME};
    if (read_header(descriptor, &header))
        read_stamp(&header, &memory, &contents);
    close(descriptor);
    inspect_memory_free(&memory);
    return contents.frame;
}
