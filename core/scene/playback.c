#include "core/scene/playback.h"

#include <assert.h>

// Seconds. A frame that falls short of a clip's end only by rounding shows its start.
#define WRAP_SLACK 1e-9

static double clip_time(const ClipKeys *keys) {
    const double time = keys->start + keys->speed;
    if (!keys->repeat || keys->duration == 0)
        return time;
    return fmax(0, time - floor((time + WRAP_SLACK) / keys->duration) * keys->duration);
}

ClipBlend playback_blend(const Playback *playback, double time,
                         ClipSample samples[MAX_BLENDED_CLIPS]) {
    assert(playback->player_count <= MAX_BLENDED_CLIPS);
    for (int i = 0; i < playback->player_count; i++) {
        const ClipPlayer *player = &playback->players[i];
        ClipKeys keys = player->keys;
        animation_apply(player->animation, time, &keys);
        samples[i] = (ClipSample){player->clip, clip_time(&keys), keys.weight};
    }
    return (ClipBlend){samples, playback->player_count};
}
