// Decoding JPEG, through libjpeg-turbo.
#include <limits.h>
#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

#include "core/base/limits.h"
#include "core/image/decode.h"

// Each scan of a progressive file costs a pass over the picture. Encoders write about ten.
enum { MAX_SCANS = 500 };

typedef struct {
    struct jpeg_decompress_struct stream;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    Error *error;
} Decoder;

static void give_up(j_common_ptr stream) {
    Decoder *decoder = stream->client_data;
    char cause[JMSG_LENGTH_MAX];
    stream->err->format_message(stream, cause);
    if (stream->err->msg_code == JERR_OUT_OF_MEMORY)
        (void)fail_memory(decoder->error);
    else if (stream->err->msg_code == JWRN_JPEG_EOF)
        error_set(decoder->error, ERROR_INPUT, "the JPEG file is cut off");
    else
        error_set(decoder->error, ERROR_INPUT, "cannot decode the JPEG file: %s", cause);
    longjmp(decoder->escape, 1);
}

// After most warnings the library would make up the pixels that it could not read.
static void judge_message(j_common_ptr stream, int level) {
    const int code = stream->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL)
        give_up(stream);
}

static void limit_scans(j_common_ptr stream) {
    Decoder *decoder = stream->client_data;
    if (decoder->stream.input_scan_number <= MAX_SCANS)
        return;
    error_set(decoder->error, ERROR_INPUT, "the JPEG file is over the limit of %d scans",
              MAX_SCANS);
    longjmp(decoder->escape, 1);
}

// Files with Adobe's marker store each ink inverted.
static void inks_to_rgba(uint8_t *pixel, int count, bool inverted) {
    const int flip = inverted ? 0 : 255;
    for (; count > 0; count--, pixel += 4) {
        for (int k = 0; k < 3; k++)
            pixel[k] = ((pixel[k] ^ flip) * (pixel[3] ^ flip) + 127) / 255;
        pixel[3] = 255;
    }
}

static bool read_pixels(struct jpeg_decompress_struct *stream, Image *image, Error *error) {
    jpeg_read_header(stream, TRUE);
    const ImageFormat format = {(int)stream->image_width, (int)stream->image_height, 8, false,
                                IMAGE_COLOR};
    if (format.width > LIMIT_SIDE || format.height > LIMIT_SIDE)
        return fail_input(error, "%dx%d is over the limit of %d pixels a side", format.width,
                          format.height, LIMIT_SIDE);
    // Huffman coding spends at least a bit on each block, so a lying header is given no memory.
    const size_t blocks = (size_t)format.width * format.height / DCTSIZE2;
    if (!stream->arith_code && blocks / CHAR_BIT > stream->src->bytes_in_buffer)
        ERREXIT(stream, JWRN_JPEG_EOF);
    const bool inks = stream->out_color_space == JCS_CMYK;
    if (!inks)
        stream->out_color_space = JCS_EXT_RGBA;
    if (!image_create(image, format, error))
        return false;
    jpeg_start_decompress(stream);
    for (int y = 0; y < format.height; y++) {
        uint8_t *row = image->pixels + y * image_row_bytes(format);
        jpeg_read_scanlines(stream, &row, 1);
        if (inks)
            inks_to_rgba(row, format.width, stream->saw_Adobe_marker);
    }
    jpeg_finish_decompress(stream);
    return true;
}

// The decoder belongs to the caller, as locals that change are lost in a longjmp.
static bool decode(Decoder *decoder, const uint8_t *bytes, size_t size, Image *image) {
    if (setjmp(decoder->escape))
        return false;
    jpeg_create_decompress(&decoder->stream);
    decoder->stream.progress = &decoder->progress;
    jpeg_mem_src(&decoder->stream, bytes, size);
    return read_pixels(&decoder->stream, image, decoder->error);
}

bool image_decode_jpeg(const uint8_t *bytes, size_t size, Image *image, Error *error) {
    Decoder decoder = {.progress.progress_monitor = limit_scans, .error = error};
    decoder.stream.client_data = &decoder;
    decoder.stream.err = jpeg_std_error(&decoder.errors);
    decoder.errors.error_exit = give_up;
    decoder.errors.emit_message = judge_message;
    *image = (Image){0};
    const bool ok = decode(&decoder, bytes, size, image);
    jpeg_destroy_decompress(&decoder.stream);
    if (!ok)
        image_free(image);
    return ok;
}
