// Feeding frames to ffmpeg or to a pipe.
#include "core/sequence/video.h"

#include <assert.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/audio/excerpt.h"
#include "core/os/ffmpeg.h"
#include "core/os/output_file.h"
#include "core/output/overwrite.h"
#include "core/output/video_stamp.h"
#include "core/sequence/video_frames.h"

bool video_render_raw(const Selection *selection, int descriptor, const char *name, Ticker ticker,
                      Error *error) {
    return video_frames_write_raw(selection, &(FrameStream){descriptor, name, false}, ticker,
                                  error);
}

static bool finish_ffmpeg(Subprocess *ffmpeg, Error *error) {
    ProgramResult result;
    if (!subprocess_finish(ffmpeg, &result, error))
        return false;
    // ffmpeg 5 exits with 0 after these two, unless told to give up at any flaw in the audio too.
    const bool ok = result.exit_code == 0 && !strstr(result.log, "Error writing trailer") &&
                    !strstr(result.log, "Error closing file");
    const FfmpegSummary reason = ffmpeg_summarize_log(result.log);
    free(result.log);
    return ok || fail_system(error, "ffmpeg failed: %s",
                             *reason.text ? reason.text : "it gave no reason");
}

static bool feed_ffmpeg(const Selection *selection, const VideoFormat *format, Subprocess *ffmpeg,
                        Ticker ticker, Error *error) {
    FrameStream stream = {ffmpeg->input, "to ffmpeg", false};
    const bool fed = video_frames_write(selection, format, &stream, ticker, error);
    // If ffmpeg has stopped reading, its own words say why.
    if (fed || stream.broken)
        return finish_ffmpeg(ffmpeg, error) && fed;
    subprocess_cancel(ffmpeg);
    return false;
}

// `sound` is a WAV file, or -1.
static bool encode(const Selection *selection, const VideoFormat *format, const OutputFile *file,
                   int sound, Ticker ticker, Error *error) {
    const bool has_alpha = video_format_frames(format, selection->scene).format.has_alpha;
    Arena arena = {0};
    Subprocess ffmpeg;
    const ProgramCall call = {video_format_command(format, selection, sound >= 0, &arena, error),
                              FFMPEG_PACKAGE, .files = {file->descriptor, sound},
                              .file_count = sound >= 0 ? 2 : 1};
    const bool ok = call.arguments && subprocess_start(&ffmpeg, &call, error) &&
                    feed_ffmpeg(selection, format, &ffmpeg, ticker, error) &&
                    video_container_finish(format->container, has_alpha, file, error);
    arena_free(&arena);
    return ok;
}

// The sound is copied out before the first frame, so the track may change during the render.
static bool encode_with_sound(const Selection *selection, const VideoFormat *format,
                              const OutputFile *file, Ticker ticker, Error *error) {
    const Scene *scene = selection->scene;
    if (!scene->audio_path || !format->audio_arguments)
        return encode(selection, format, file, -1, ticker, error);
    const Excerpt excerpt = {scene->audio_path, scene->audio_digest,
                             .start = selection_time(selection, selection->frames.items[0]) +
                                      scene->audio_offset,
                             .length = (double)selection->frames.count / ratio_value(scene->fps)};
    OutputFile sound; // never takes the name
    if (!output_file_open(&sound, file->path, error))
        return false;
    const bool ok = excerpt_write(&excerpt, &sound, error) &&
                    encode(selection, format, file, sound.descriptor, ticker, error);
    output_file_close(&sound, false, error);
    return ok;
}

static Contents contents_of_video(const Selection *selection, const VideoFormat *format) {
    const ImageFormat sent = video_format_frames(format, selection->scene).format;
    Contents contents = contents_of_image(OUTPUT_VIDEO, sent, FRAME_AT_TIME);
    contents.depth = format->keeps_depth ? sent.depth : 8;
    contents.aovs = selection->scene->aovs;
    contents.pictures = (int)selection->frames.count;
    if (!selection_is_at_time(selection))
        contents.frames = selection->frames;
    return contents;
}

static bool write_video(const Selection *selection, const VideoFormat *format, const char *path,
                        const OverwriteCheck *check, Ticker ticker, Error *error) {
    const Contents contents = contents_of_video(selection, format);
    FileVersion approved = 0;
    OutputFile file;
    if (!overwrite_check(check, path, &contents, &approved, error) ||
        !output_file_prepare(path, error) || !output_file_open(&file, path, error))
        return false;
    if (!encode_with_sound(selection, format, &file, ticker, error) ||
        !video_stamp_write(&file, selection->scene, &contents, error))
        return output_file_close(&file, false, error);
    output_file_lock_name(&file);
    return output_file_close(&file, overwrite_check(check, path, &contents, &approved, error),
                             error);
}

bool video_render(const Selection *selection, const VideoFormat *format, const char *path,
                  bool force, Ticker ticker, Error *error) {
    assert(frame_list_is_unbroken(&selection->frames));
    OverwriteCheck check;
    const bool ok = overwrite_check_create(&check, selection->scene, force, error) &&
                    write_video(selection, format, path, &check, ticker, error);
    overwrite_check_free(&check);
    return ok;
}
