// Turns fps into an exact ratio, and frames, duration or the audio's length into a frame
// count.
#include "core/loader/timing.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/limits.h"

enum { DEFAULT_SECONDS = 4 };

static Ratio in_lowest_terms(Ratio ratio) {
    long long a = ratio.numerator, b = ratio.denominator;
    while (b != 0) {
        const long long rest = a % b;
        a = b;
        b = rest;
    }
    return (Ratio){ratio.numerator / a, ratio.denominator / a};
}

static Ratio ratio_of_number(double fps) {
    static const int television_rates[] = {24, 30, 48, 60, 120};
    for (size_t i = 0; i < COUNT_OF(television_rates); i++)
        if (fabs(fps - television_rates[i] / 1.001) < 0.0005)
            return (Ratio){television_rates[i] * 1000LL, 1001};
    const long long denominator = fps < 1000 ? 1000000 : 1000;
    return (Ratio){(long long)round(fps * denominator), denominator};
}

// Zeros unless it is two whole numbers of at most nine digits around a slash.
static Ratio ratio_of_text(const char *text) {
    static const char digits[] = "0123456789";
    const size_t above = strspn(text, digits);
    const size_t below = text[above] == '/' ? strspn(text + above + 1, digits) : 0;
    if (above > 9 || below == 0 || below > 9 || text[above + 1 + below])
        return (Ratio){0, 0};
    return (Ratio){strtoll(text, NULL, 10), strtoll(text + above + 1, NULL, 10)};
}

static bool read_fps(Loader *loader, const Node *node) {
    Ratio fps = {0, 0};
    if (cJSON_IsNumber(node->json))
        fps = ratio_of_number(node->json->valuedouble);
    else if (cJSON_IsString(node->json))
        fps = ratio_of_text(node->json->valuestring);
    if (fps.denominator == 0 || fps.numerator * 1000 < fps.denominator ||
        fps.numerator > fps.denominator * MAX_FPS)
        return node_reject(loader, node, FPS_FORM, NULL);
    loader->scene->fps = in_lowest_terms(fps);
    return true;
}

static bool load_audio(Loader *loader, const Node *node, const AudioKeys *keys) {
    Soundtrack *soundtrack = &loader->store->soundtrack;
    Audio audio;
    if (!audio_load(&audio, keys->file, keys->response, &loader->error))
        return loader_raise(loader, node_place(loader, node).text);
    soundtrack->audio = audio;
    soundtrack->offset = loader->scene->audio_offset = keys->offset;
    loader->scene->audio_digest = audio.sources.digest;
    soundtrack->digest = audio.digest;
    DIGEST_ADD_NUMBERS(&soundtrack->digest, keys->offset, keys->response.range,
                       keys->response.fall);
    loader->scene->audio_path = loader_format(loader, &loader->store->arena, "%s", keys->file);
    return loader->scene->audio_path && loader_add_sources(loader, &audio.sources) &&
           (!*audio.damage.text ||
            loader_note(loader, "%s may be damaged, and is read as a player would. ffmpeg says: %s",
                        keys->file, audio.damage.text)) &&
           (soundtrack_sum(soundtrack, &loader->store->arena, &loader->error) ||
            loader_raise(loader, NULL));
}

static bool count_frames(Loader *loader, const Node *root, const SceneKeys *keys) {
    Scene *scene = loader->scene;
    const Node duration = node_member(root, "duration"), audio = node_member(root, "audio");
    const Node *cause = keys->duration > 0 ? &duration : loader->has_audio ? &audio : root;
    if (keys->frames > 0 && keys->duration > 0)
        return node_fail(loader, cause, "give \"frames\" or \"duration\", not both");
    double seconds = keys->duration > 0 ? keys->duration : DEFAULT_SECONDS;
    if (cause == &audio && keys->frames == 0) {
        const double length = loader->store->soundtrack.audio.duration;
        seconds = length - keys->audio.offset - keys->start_time;
        if (seconds <= 0)
            return node_fail(loader, cause,
                             "its %.10g s are over before the scene starts; give a \"duration\", "
                             "or a smaller \"offset\"",
                             length);
    }
    const double frames =
        keys->frames > 0
            ? keys->frames
            : fmax(1, ceil(seconds * scene->fps.numerator / scene->fps.denominator - 1e-6));
    if (frames > LIMIT_FRAMES)
        return node_fail(loader, cause, "%.10g s make %.0f frames, over the limit of %d", seconds,
                         frames, LIMIT_FRAMES);
    scene->frame_count = (int)frames;
    return true;
}

bool timing_read(Loader *loader, const Node *root, const SceneKeys *keys) {
    const Node audio = node_member(root, "audio");
    loader->scene->first_frame = keys->first_frame;
    loader->scene->start_time = keys->start_time;
    const bool has_fps = read_fps(loader, &(Node){keys->fps, root, 0});
    if (loader->has_audio &&
        (loader->stopped || !keys->audio.file || !load_audio(loader, &audio, &keys->audio)))
        return false;
    return has_fps && count_frames(loader, root, keys);
}
