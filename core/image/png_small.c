// The PNG writer that spends time on size. It tries several ways of filtering the rows with a quick
// compression, and gives the best of them to libdeflate's thorough parser.
#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "core/image/png_checksums.h"
#include "core/image/png_container.h"
#include "core/image/png_filter.h"
#include "core/os/parallel.h"

enum { TRIAL_LEVEL = 6, FINAL_LEVEL = 10, CHUNK_BYTES = 1 << 30, MAX_CHUNKS = 3 };

// Besides PNG's five: in each row the one that leaves the smallest bytes, which is libpng's way.
enum { FILTER_EACH_ROW = PNG_FILTER_VALUE_LAST };

typedef struct {
    const Image *image;
    size_t pixel_bytes, row_bytes; // as stored
    int filter;
    uint8_t *filtered; // the rows, each after its filter's number
    size_t filtered_size;
    uint8_t *compressed;
    size_t capacity;
} Compression;

// Drops an alpha that is not stored, and puts the high byte of a 16-bit sample first.
static void pack_row(const Compression *work, int y, uint8_t *row) {
    const ImageFormat format = work->image->format;
    const uint8_t *pixel = work->image->pixels + y * image_row_bytes(format);
    const size_t swap = format.depth == 16, stored = work->pixel_bytes;
    for (int x = 0; x < format.width; x++, pixel += image_pixel_bytes(format))
        for (size_t i = 0; i < stored; i++)
            *row++ = pixel[i ^ swap];
}

static inline int paeth(int left, int above, int corner) {
    const int to_left = abs(above - corner), to_above = abs(left - corner);
    const int to_corner = abs(left + above - 2 * corner);
    const int other = to_above <= to_corner ? above : corner;
    return ((to_left <= to_above) & (to_left <= to_corner)) ? left : other;
}

// Both rows have a pixel of zeros before them. Returns the sum of the results' magnitudes.
static int filter_row(const Compression *work, int filter, const uint8_t *row, const uint8_t *above,
                      uint8_t *out) {
    const uint8_t *left = row - work->pixel_bytes, *corner = above - work->pixel_bytes;
    const int size = (int)work->row_bytes;
    int sum = 0;
    *out++ = filter;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < size; i++) {
        const int a = left[i], b = above[i], best = paeth(a, b, corner[i]);
        const int guess = (filter == PNG_FILTER_VALUE_SUB) * a +
                          (filter == PNG_FILTER_VALUE_UP) * b +
                          (filter == PNG_FILTER_VALUE_AVG) * ((a + b) >> 1) +
                          (filter == PNG_FILTER_VALUE_PAETH) * best;
        const int result = (row[i] - guess) & 0xff;
        out[i] = result;
        sum += result < 128 ? result : 256 - result;
    }
    return sum;
}

static int choose_filter(const Compression *work, const uint8_t *row, const uint8_t *above,
                         uint8_t *scratch) {
    int best = 0, least = INT32_MAX;
    for (int filter = 0; filter < PNG_FILTER_VALUE_LAST; filter++) {
        const int sum = filter_row(work, filter, row, above, scratch);
        if (sum < least) {
            least = sum;
            best = filter;
        }
    }
    return best;
}

static bool filter_band(void *context, int index, Error *error) {
    const Compression *work = context;
    const Band band = image_band(work->image, index);
    const size_t stride = work->pixel_bytes + work->row_bytes;
    uint8_t *rows = memory_new(2, stride, error);
    if (!rows)
        return false;
    uint8_t *above = rows + work->pixel_bytes, *row = above + stride;
    if (band.top > 0)
        pack_row(work, band.top - 1, above);
    for (int y = band.top; y < band.top + band.rows; y++) {
        uint8_t *out = work->filtered + y * (work->row_bytes + 1), *older = above;
        pack_row(work, y, row);
        const int filter =
            work->filter == FILTER_EACH_ROW ? choose_filter(work, row, above, out) : work->filter;
        filter_row(work, filter, row, above, out);
        above = row;
        row = older;
    }
    free(rows);
    return true;
}

static bool compress(Compression *work, int filter, int level, size_t *size, Error *error) {
    work->filter = filter;
    if (!parallel_for(image_band_count(work->image->format), filter_band, work, error))
        return false;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    if (!compressor)
        return fail_memory(error);
    *size = libdeflate_zlib_compress(compressor, work->filtered, work->filtered_size,
                                     work->compressed, work->capacity);
    libdeflate_free_compressor(compressor);
    return true;
}

static bool compress_best(Compression *work, size_t *size, Error *error) {
    static const int filters[] = {FILTER_EACH_ROW, PNG_FILTER_VALUE_PAETH, PNG_FILTER_VALUE_UP,
                                  PNG_FILTER_VALUE_SUB, PNG_FILTER_VALUE_NONE};
    int best = 0;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        if (!compress(work, filters[i], TRIAL_LEVEL, size, error))
            return false;
        if (*size < least) {
            least = *size;
            best = filters[i];
        }
    }
    // On nearly flat pictures the thorough parser can lose.
    return compress(work, best, FINAL_LEVEL, size, error) &&
           (*size <= least || compress(work, best, TRIAL_LEVEL, size, error));
}

bool png_encode_small(const Image *image, PngText text, ByteSink *sink, void *context,
                      Error *error) {
    const ImageFormat format = image->format;
    Compression work = {.image = image, .pixel_bytes = png_pixel_bytes(format)};
    work.row_bytes = format.width * work.pixel_bytes;
    work.filtered_size = format.height * png_filtered_row_bytes(format);
    work.capacity = libdeflate_zlib_compress_bound(NULL, work.filtered_size);
    work.filtered = memory_aligned(work.filtered_size, 1, error);
    work.compressed = memory_aligned(work.capacity, 1, error);
    size_t size = 0;
    bool ok = work.filtered && work.compressed && compress_best(&work, &size, error);
    free(work.filtered);
    Bytes chunks[MAX_CHUNKS] = {0};
    int count = 0;
    for (size_t done = 0; ok && done < size; done += CHUNK_BYTES)
        ok = png_container_idat(&chunks[count++], work.compressed + done,
                                size - done < CHUNK_BYTES ? size - done : CHUNK_BYTES, error);
    free(work.compressed);
    PngStream stream = {.format = format, .chunks = chunks, .chunk_count = count};
    ok = ok && png_checksum_of_image(image, format.depth, &stream.pixel_checksum, error) &&
         png_container_write(&stream, text, sink, context, error);
    for (int i = 0; i < count; i++)
        free(chunks[i].items);
    return ok;
}
