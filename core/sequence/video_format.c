// Codecs, colour conversion and the timing of the sound.
#include "core/sequence/video_format.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/os/ffmpeg.h"
#include "core/os/file.h"
#include "core/os/parallel.h"

enum { MAX_ARGUMENTS = 96, MAX_ENCODER_THREADS = 16 };

// Browsers slow a GIF down to 10 frames a second if its delays are under two hundredths.
enum { GIF_MAX_RATE = 50 };

// A QuickTime or MP4 "free" box, an EBML Void element, and a GIF comment with the file's last byte.
_Static_assert(sizeof VIDEO_MARK - 1 == 16, "the endings spell out the mark's length");
#define ENDING(bytes) .ending = (bytes), .ending_size = sizeof(bytes) - 1
#define FREE_BOX "\0\0\0\030free" VIDEO_MARK
#define VOID_ELEMENT "\354\220" VIDEO_MARK
#define COMMENT_AND_TRAILER "!\376\020" VIDEO_MARK "\0;"

static const VideoFormat formats[] = {
    {".mp4", "-c:v libx264 -preset veryfast -crf 16 -movflags +faststart -f mp4",
     "-c:a aac -b:a 256k", "yuv420p", NULL, ENDING(FREE_BOX)},
    {".mov", "-c:v prores_ks -profile:v 4444 -vendor apl0 -movflags +write_colr -f mov",
     "-c:a pcm_s24le", "yuv444p10le", "yuva444p10le", ENDING(FREE_BOX), .keeps_alpha = true},
    {".webm", "-c:v libvpx-vp9 -crf 20 -b:v 0 -cpu-used 4 -row-mt 1 -f webm",
     "-c:a libopus -b:a 192k -ac 2", "yuv420p", "yuva420p", ENDING(VOID_ELEMENT),
     .keeps_alpha = true},
    {".gif", "-gifflags 0 -f gif", NULL, NULL, NULL, ENDING(COMMENT_AND_TRAILER),
     .keeps_alpha = true, .ending_overlap = 1},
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

static void add_word(CommandLine *line, const char *prefix, const char *word) {
    line->words[line->count] = arena_format(line->arena, line->error, "%s%s", prefix, word);
    line->failed |= !line->words[line->count++];
}

// Splits at blanks, so no text of the user's may come this way.
__attribute__((format(printf, 2, 3))) static void add_words(CommandLine *line, const char *format,
                                                            ...) {
    char text[512];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    for (char *rest = text; rest;)
        add_word(line, "", strsep(&rest, " "));
}

// The track is cut, or preceded and followed by silence, to lie exactly under the frames. Its
// samples are counted from 0, as they were for the levels that drive the scene.
static void add_audio(CommandLine *line, const VideoFormat *format, const Selection *selection) {
    const Scene *scene = selection->scene;
    const double start =
        selection_time(selection, selection->frames.items[0]) + scene->audio_offset;
    const double length = (double)selection->frames.count / ratio_value(scene->fps);
    add_words(line, "-i");
    add_word(line, "file:", scene->audio_path);
    add_words(line,
              "-map 0:v -map 1:a:0 -map_metadata -1 -map_chapters -1 -af "
              "asetpts=N/SR/TB,atrim=start=%.6f,"
              "asetpts=N/SR/TB,adelay=%.3f:all=1,apad,asetpts=N/SR/TB,atrim=end=%.6f %s",
              fmax(start, 0), 1000 * scalar_clamp(-start, 0, length), length,
              format->audio_arguments);
}

// Left alone, ffmpeg converts with BT.601 and says nothing, and players then assume BT.709.
static void add_yuv(CommandLine *line, const char *pixels) {
    add_words(line,
              "-vf scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+"
              "full_chroma_int,format=%s,setparams=range=tv:colorspace=bt709:color_primaries=bt709:"
              "color_trc=bt709 -color_range tv -colorspace bt709 -color_primaries bt709 "
              "-color_trc bt709",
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
                                        ImageFormat frames, Arena *arena, Error *error) {
    const Scene *scene = selection->scene;
    CommandLine line = {.arena = arena,
                        .error = error,
                        .words = arena_new(arena, MAX_ARGUMENTS, sizeof(char *), error)};
    if (!line.words)
        return NULL;
    add_words(&line,
              "ffmpeg -nostdin -v error -y -f rawvideo -pixel_format %s -video_size %dx%d "
              "-framerate %lld/%lld -i pipe:0",
              frames.depth == 8 ? "rgba" : "rgba64le", frames.width, frames.height,
              scene->fps.numerator, scene->fps.denominator);
    if (scene->audio_path && format->audio_arguments)
        add_audio(&line, format, selection);
    if (format->opaque_pixels)
        add_yuv(&line, frames.has_alpha ? format->alpha_pixels : format->opaque_pixels);
    else
        add_palette(&line, ratio_value(scene->fps));
    add_words(&line, "-threads %d %s " LENT_FILE_0,
              int_min(parallel_threads(), MAX_ENCODER_THREADS), format->output_arguments);
    return line.failed ? NULL : line.words;
}
