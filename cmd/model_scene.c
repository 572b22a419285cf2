// The scene that stands for a model: a lit turntable, on which the model plays its first clip.
#include "cmd/file_scenes.h"
#include "core/import/import.h"
#include "core/model/parts.h"

enum { MIN_SECONDS = 6, MAX_SECONDS = 600 }; // of one turn
enum { FPS = 30 };                           // a scene's default

// A model's front is toward +z, so the camera and the key light are there.
#define TURNTABLE                                                                                  \
    "{\n"                                                                                          \
    "  \"size\": [1280, 720], \"duration\": %.10g, \"color_space\": \"linear\",\n"                 \
    "  \"camera\": {\"position\": [-3, 2.5, 8], \"fov\": 30, \"frame\": \"model\"},\n"             \
    "  \"background\": \"#383e4c\", \"ambient\": \"#9094a0\", \"ambient_occlusion\": true,\n"      \
    "  \"lights\": [\n"                                                                            \
    "    {\"comment\": \"key\", \"direction\": [-0.25, -0.6, -0.75], \"color\": \"#f0eae0\",\n"    \
    "     \"shadows\": true},\n"                                                                   \
    "    {\"comment\": \"fill\", \"direction\": [0.9, -0.1, -0.4], \"color\": \"#626a7a\"},\n"     \
    "    {\"comment\": \"rim\", \"direction\": [0.5, -0.4, 0.8], \"color\": \"#a0a8b8\"}\n"        \
    "  ],\n"                                                                                       \
    "  \"objects\": [\n"                                                                           \
    "    {\"name\": \"model\", \"mesh\": %s, \"effect\": \"standard\",%s\n"                        \
    "     \"parent\": \"turntable\", \"position\": [%.7g, 0, %.7g]},\n"                            \
    "    {\"name\": \"turntable\", \"rotation\": {\"per_second\": [0, %.10g, 0]}}\n"               \
    "  ]\n"                                                                                        \
    "}\n"

// One turn lasts a whole number of clips, to the nearest frame, so that the last leads to the
// first.
static double turn_seconds(const Model *model) {
    const double clip = model->clips.count > 0 ? model->clips.items[0].duration : 0;
    const double seconds = clip > 0 ? clip * ceil(MIN_SECONDS / clip - 1e-3) : MIN_SECONDS;
    return round(FPS * fmin(seconds, MAX_SECONDS)) / FPS;
}

// A model turns about its own origin if that is well inside it, as a character's is whatever it
// holds. Any other is moved, to turn about its middle.
static Vec3 shift_to_axis(Box bounds) {
    const Vec3 middle = vec3_scale(vec3_add(bounds.min, bounds.max), 0.5);
    const double width = fmax(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z);
    const bool is_inside = fmax(fabs(middle.x), fabs(middle.z)) <= 0.3 * width;
    return is_inside ? (Vec3){0, 0, 0} : vec3_sub((Vec3){0, 0, 0}, middle);
}

static const char *write_scene(const char *path, const char *reference, Arena *arena,
                               Error *error) {
    Model model;
    ModelParts parts;
    if (!model_load(&model, path, error))
        return NULL;
    const char *text = NULL;
    if (model_parts_build(&parts, &model, &(PartOptions){0}, error)) {
        const Vec3 to_axis = shift_to_axis(parts.bounds);
        const double seconds = turn_seconds(&model);
        text = arena_format(arena, error, TURNTABLE, seconds, reference,
                            model.clips.count > 0 ? " \"animation\": 0," : "", to_axis.x, to_axis.z,
                            360 / seconds);
        model_parts_free(&parts);
    }
    model_free(&model);
    return text;
}

const FileScene model_scene = {path_names_model, write_scene};
