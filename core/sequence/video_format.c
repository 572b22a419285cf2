// Codecs and colour conversion.
#include "core/sequence/video_format.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/os/file.h"
#include "core/os/parallel.h"
#include "core/os/subprocess.h"

enum { MAX_ARGUMENTS = 96, MAX_ENCODER_THREADS = 16 };

// Browsers slow a GIF down to 10 frames a second if its delays are under two hundredths.
enum { GIF_MAX_RATE = 50 };

// The end of a chain of filters, and options after it.
#define BT709_TAGS                                                                                 \
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709 -color_range tv "   \
    "-colorspace bt709 -color_primaries bt709 -color_trc bt709"

// With the macroblock tree, x264's superfast preset reaches the quality of veryfast at CRF 16 in
// three fifths of the time, for a fifth more bytes.
static const VideoFormat formats[] = {
    {".mp4",
     "-c:v libx264 -preset superfast -mbtree 1 -rc-lookahead 10 -crf 15.5 -movflags +faststart -f "
     "mp4",
     "-c:a aac -b:a 256k", "yuv420p", NULL, CONTAINER_QUICKTIME, .keeps_alpha = false},
    {".mov", "-c:v prores_ks -profile:v 4444 -vendor apl0 -movflags +write_colr -f mov",
     "-c:a pcm_s24le", "yuv444p10le", "yuva444p10le", CONTAINER_QUICKTIME, .keeps_alpha = true,
     .keeps_depth = true},
    {".webm", "-c:v libvpx-vp9 -crf 20 -b:v 0 -cpu-used 4 -row-mt 1 -f webm",
     "-c:a libopus -b:a 192k -ac 2", "yuv420p", "yuva420p", CONTAINER_WEBM, .keeps_alpha = true},
    {".gif", "-gifflags 0 -f gif", NULL, NULL, NULL, CONTAINER_GIF, .keeps_alpha = true},
};

typedef struct {
    Arena *arena;
    Error *error;
    const char **words;
    int count;
    bool failed;
} CommandLine;

const VideoFormat *video_format_of(const char *path) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (path_has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}

// Codecs that halve the resolution of colour need even sides. ffmpeg converts 16 bits itself, as it
// dithers them.
VideoFrames video_format_frames(const VideoFormat *format, const Scene *scene) {
    const ImageFormat drawn = scene->format;
    const ImageFormat sent = {drawn.width + drawn.width % 2, drawn.height + drawn.height % 2,
                              drawn.depth, drawn.has_alpha && format->keeps_alpha, drawn.content};
    return (VideoFrames){sent, sent.depth == 8 && !sent.has_alpha && format->opaque_pixels &&
                                   strcmp(format->opaque_pixels, "yuv420p") == 0};
}

// Splits at blanks, so no text of the user's may come this way.
__attribute__((format(printf, 2, 3))) static void add_words(CommandLine *line, const char *format,
                                                            ...) {
    char text[512];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    for (char *rest = text; rest; line->count++) {
        assert(line->count < MAX_ARGUMENTS - 1);
        line->words[line->count] = arena_format(line->arena, line->error, "%s", strsep(&rest, " "));
        line->failed |= !line->words[line->count];
    }
}

// Left alone, ffmpeg converts with BT.601 and says nothing, and players then assume BT.709.
static void add_yuv(CommandLine *line, const char *pixels) {
    add_words(line,
              "-vf scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+"
              "full_chroma_int,format=%s," BT709_TAGS,
              pixels);
}

// One palette for the whole clip would have ffmpeg keep every frame in memory.
static void add_palette(CommandLine *line, double rate) {
    char slower[32] = "";
    if (rate > GIF_MAX_RATE)
        snprintf(slower, sizeof slower, "fps=%d:eof_action=pass,", GIF_MAX_RATE);
    add_words(line,
              "-vf %ssplit[a][b];[a]palettegen=stats_mode=single[p];"
              "[b][p]paletteuse=new=1:dither=bayer:bayer_scale=4",
              slower);
}

const char *const *video_format_command(const VideoFormat *format, const Selection *selection,
                                        bool has_sound, Arena *arena, Error *error) {
    const Scene *scene = selection->scene;
    const VideoFrames sent = video_format_frames(format, scene);
    const ImageFormat frames = sent.format;
    CommandLine line = {.arena = arena,
                        .error = error,
                        .words = arena_new(arena, MAX_ARGUMENTS, sizeof(char *), error)};
    if (!line.words)
        return NULL;
    add_words(&line,
              "ffmpeg -nostdin -v error -y -f rawvideo -pixel_format %s -video_size %dx%d "
              "-framerate %lld/%lld -i pipe:0",
              sent.is_nv12        ? "nv12"
              : frames.depth == 8 ? "rgba"
                                  : "rgba64le",
              frames.width, frames.height, scene->fps.numerator, scene->fps.denominator);
    if (has_sound)
        add_words(&line, "-f wav -i " LENT_FILE_1 " -map 0:v -map 1:a -map_metadata -1 %s",
                  format->audio_arguments);
    if (sent.is_nv12)
        add_words(&line, "-vf " BT709_TAGS " -chroma_sample_location center");
    else if (format->opaque_pixels)
        add_yuv(&line, frames.has_alpha ? format->alpha_pixels : format->opaque_pixels);
    else
        add_palette(&line, ratio_value(scene->fps));
    add_words(&line, "-threads %d %s " LENT_FILE_0,
              int_min(parallel_threads(), MAX_ENCODER_THREADS), format->output_arguments);
    return line.failed ? NULL : line.words;
}
