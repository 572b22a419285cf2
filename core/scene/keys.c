// The tables of scene keys. The loader, the JSON Schema and the manual are all made from them.
#include "core/scene/keys.h"

#include "core/base/limits.h"
#include "core/mesh/shapes.h"
#include "core/texture/patterns.h"

// PARAM, for a key whose field lies inside `part`.
#define PARAM_IN(Struct, part, field, param_kind, json)                                            \
    .name = #field,                                                                                \
    .offset = offsetof(Struct, part.field), /* NOLINT(bugprone-macro-parentheses) */               \
        .kind = (param_kind), .default_json = (json)

#define NOT_NEGATIVE .min = 0, .max = LIMIT_NUMBER
#define REFERENCE_FORM .form = "an object's name, or an object with \"object\" and \"node\""
#define EFFECT_FORM .form = "an effect's object, name or file"

static const Param camera_rows[] = {
    {PARAM(CameraKeys, position, PARAM_VEC3, "[0, 1, -10]"), .help = "Where the camera is."},
    {PARAM(CameraKeys, look_at, PARAM_VEC3, "[0, 0, 0]"), REFERENCE_FORM,
     .help =
         "The point in the middle of the picture, or the object or node whose origin is there."},
    {PARAM(CameraKeys, rotation, PARAM_VEC3, NULL), .flags = PARAM_ANGLE | PARAM_ADDED,
     .help = "Degrees about x, y and z, in place of look_at and up. At [0, 0, 0] the camera looks "
             "along +z, and a positive x tilts it down."},
    {PARAM(CameraKeys, up, PARAM_VEC3, "[0, 1, 0]"), .flags = PARAM_NONZERO,
     .help = "The direction that points to the top of the picture."},
    {PARAM(CameraKeys, fov, PARAM_NUMBER, "60"), .min = 0.001, .max = 179,
     .help = "The vertical field of view, in degrees."},
    {PARAM(CameraKeys, near, PARAM_NUMBER, "0.3"),
     .help = "Nothing closer is drawn. Only an orthographic camera may have 0 or less."},
    {PARAM(CameraKeys, far, PARAM_NUMBER, "1000"), .help = "Nothing farther is drawn."},
    {PARAM(CameraKeys, ortho_size, PARAM_NUMBER, NULL), .flags = PARAM_POSITIVE,
     .help = "Makes the camera orthographic, with a view that is twice this high."},
    {PARAM(CameraKeys, orbit, PARAM_NUMBER, "0"), .flags = PARAM_ANGLE,
     .help = "Degrees by which the position is turned about the vertical through look_at, "
             "clockwise as seen from above."},
    {PARAM(CameraKeys, effect, PARAM_JSON, NULL), EFFECT_FORM,
     .help = "Draws every object with this effect in place of its own."},
    {PARAM(CameraKeys, overlay, PARAM_JSON, NULL), EFFECT_FORM,
     .help = "Adds this effect's glow, which is its colour without any light, to every opaque "
             "object's own look."},
    {PARAM(CameraKeys, parent, PARAM_JSON, NULL), REFERENCE_FORM,
     .help =
         "The camera rides on this: its position, direction and orbit are in the parent's space."},
    {PARAM(CameraKeys, frame, PARAM_JSON, NULL), .form = "an object's name, or \"all\"",
     .help = "Keeps the camera's direction, and places it so that this object and its children fit "
             "in the picture for the whole scene."},
    {PARAM(CameraKeys, from, PARAM_JSON, NULL), REFERENCE_FORM,
     .help = "Looks through a camera of that object's model: the one that node names, or else the "
             "first."},
};
static const ParamTable camera_keys = PARAM_TABLE(CameraKeys, camera_rows);

const KeyPair camera_exclusions[] = {{"rotation", "look_at"}, {"rotation", "up"},
                                     {"from", "position"},    {"from", "look_at"},
                                     {"from", "rotation"},    {"from", "up"},
                                     {"from", "orbit"},       {"from", "parent"},
                                     {"from", "frame"},       {0}};

static const Param reference_rows[] = {
    {PARAM(ReferenceKeys, object, PARAM_JSON, NULL), .flags = PARAM_REQUIRED,
     .form = "an object's name", .help = "Which object."},
    {PARAM(ReferenceKeys, node, PARAM_JSON, NULL), .form = "a name or an index",
     .help = "A node of its model, such as a bone."},
};
const ParamTable reference_keys = PARAM_TABLE(ReferenceKeys, reference_rows);

static const Param light_rows[] = {
    {PARAM_IN(LightKeys, light, type, PARAM_CHOICE, "\"directional\""), .flags = PARAM_ADDED,
     PARAM_CHOICES("directional", "point", "spot"), .help = "A sun, a bulb, or a cone of light."},
    {PARAM_IN(LightKeys, light, position, PARAM_VEC3, "[0, 3, 0]"), .flags = PARAM_ADDED,
     .help = "Where a point light or a spot is."},
    {PARAM_IN(LightKeys, light, direction, PARAM_VEC3, "[-0.3214, -0.766, 0.5567]"),
     .flags = PARAM_NONZERO, .help = "The direction in which the light travels."},
    {PARAM_IN(LightKeys, light, color, PARAM_COLOR, "[1, 1, 1]"),
     .help = "Its colour and strength. For a point light or a spot, that is at a distance of 1, "
             "and it falls with the square of the distance. A linear scene decodes it like any "
             "colour, so 2 is about five times as bright as 1."},
    {PARAM_IN(LightKeys, light, range, PARAM_NUMBER, NULL), .flags = PARAM_ADDED | PARAM_POSITIVE,
     .help = "The distance at which a point light or a spot has faded to nothing: its light is "
             "multiplied by 1 - (distance / range)^4."},
    {PARAM_IN(LightKeys, light, angle, PARAM_NUMBER, "45"), .flags = PARAM_ADDED, .min = 0.1,
     .max = 179, .help = "Degrees across a spot's whole cone."},
    {PARAM_IN(LightKeys, light, feather, PARAM_NUMBER, "0.2"), .flags = PARAM_ADDED, .max = 1,
     .help = "The outer fraction of that angle, in which the spot fades."},
    {PARAM_IN(LightKeys, light, shadows, PARAM_BOOL, "false"), .flags = PARAM_ADDED,
     .help = "Whether opaque objects and cut-outs block it."},
    {PARAM_IN(LightKeys, light, softness, PARAM_NUMBER, "0"), .flags = PARAM_ADDED, NOT_NEGATIVE,
     .help = "The width of a shadow's edge, in units. At 0 it is a few pixels wide."},
    {PARAM(LightKeys, parent, PARAM_JSON, NULL), REFERENCE_FORM,
     .help = "The light rides on this: its position and direction are in the parent's space."},
};
const ParamTable light_keys = PARAM_TABLE(LightKeys, light_rows);

static const Param fog_rows[] = {
    {PARAM(Fog, color, PARAM_COLOR, "[0.5, 0.5, 0.5]"), PARAM_CHOICES("sky"),
     .help = "What distant things fade to. \"sky\" is the background behind them, or at the "
             "horizon above them, without a sky's clouds."},
    {PARAM(Fog, density, PARAM_NUMBER, "0.01"), NOT_NEGATIVE,
     .help = "At the depth z before the camera, exp(-(density * z)^2) of a surface shows."},
};
static const ParamTable fog_keys = PARAM_TABLE(Fog, fog_rows);

static const Param occlusion_rows[] = {
    {PARAM(AmbientOcclusion, radius, PARAM_NUMBER, "1"), .flags = PARAM_POSITIVE,
     .help = "How far, in units, one surface shades another."},
    {PARAM(AmbientOcclusion, strength, PARAM_NUMBER, "1"), .max = 100,
     .help = "At 1, the foot of a wall loses about the half of the sky that the wall hides."},
};
static const ParamTable occlusion_keys = PARAM_TABLE(AmbientOcclusion, occlusion_rows);

static const Param audio_rows[] = {
    {PARAM(AudioKeys, file, PARAM_PATH, NULL), .flags = PARAM_REQUIRED,
     .help = "A sound or video file, such as WAV, FLAC, MP3 or M4A."},
    {PARAM(AudioKeys, offset, PARAM_NUMBER, "0"), .flags = PARAM_FIXED,
     .help = "The second of the track that plays at t = 0."},
    {PARAM_IN(AudioKeys, response, range, PARAM_NUMBER, "10"), .flags = PARAM_FIXED, .min = 0.1,
     .max = 200, .help = "How many dB below its peak a band's level reaches 0."},
    {PARAM_IN(AudioKeys, response, fall, PARAM_NUMBER, "5.5"),
     .flags = PARAM_FIXED | PARAM_POSITIVE, .help = "The most that a level drops in a second."},
};
static const ParamTable audio_keys = PARAM_TABLE(AudioKeys, audio_rows);

static const Param bloom_rows[] = {
    {PARAM(Bloom, threshold, PARAM_NUMBER, "1"), NOT_NEGATIVE,
     .help = "Light above this level spreads."},
    {PARAM(Bloom, intensity, PARAM_NUMBER, "1"), NOT_NEGATIVE, .help = "The strength of the glow."},
    {PARAM(Bloom, radius, PARAM_NUMBER, "0.05"), .flags = PARAM_POSITIVE, .max = 1,
     .help = "How far it spreads, as a fraction of the picture's height."},
};
static const ParamTable bloom_keys = PARAM_TABLE(Bloom, bloom_rows);

const char post_effects_form[] = "a list of effects";

static const Param post_rows[] = {
    {PARAM(Post, effects, PARAM_JSON, NULL), .form = post_effects_form,
     .help = "Picture shaders that are drawn over the finished picture, in order, before bloom."},
    {PARAM(Post, bloom, PARAM_SECTION, NULL), .section = &bloom_keys,
     .help = "A glow around bright things."},
    {PARAM(Post, exposure, PARAM_NUMBER, "0"), .min = -32, .max = 32,
     .help = "In stops: each one doubles the light."},
    {PARAM(Post, tonemap, PARAM_CHOICE, "\"none\""), PARAM_CHOICES("none", "aces", "reinhard"),
     .help = "The tone map, which compresses bright light into the range 0 to 1."},
    {PARAM(Post, vignette, PARAM_NUMBER, "0"), .max = 1,
     .help = "The fraction of their light that the corners lose."},
    {PARAM(Post, dither, PARAM_BOOL, "false"),
     .help = "Hides banding in gradients with a faint, fixed noise."},
};
static const ParamTable post_keys = PARAM_TABLE(Post, post_rows);

static const Param motion_blur_rows[] = {
    {PARAM(MotionBlur, shutter, PARAM_NUMBER, "180"), .flags = PARAM_FIXED, .max = 360,
     .help = "How long a frame is exposed, around its own time: 360 degrees is the whole frame."},
    {PARAM(MotionBlur, samples, PARAM_INTEGER, "8"), .min = 1, .max = 256,
     .help = "How many instants within that time are drawn and averaged."},
};
static const ParamTable motion_blur_keys = PARAM_TABLE(MotionBlur, motion_blur_rows);

static const Param scene_rows[] = {
    {PARAM(SceneKeys, version, PARAM_INTEGER, "1"), PARAM_CHOICES("1"),
     .help = "The version of the format. A newer one is refused."},
    {PARAM(SceneKeys, size, PARAM_VEC2, "[1920, 1080]"), .flags = PARAM_FIXED | PARAM_WHOLE,
     .min = 1, .max = LIMIT_SIDE, .help = "The width and height in pixels."},
    {PARAM(SceneKeys, fps, PARAM_JSON, "30"), .form = FPS_FORM,
     .help = "Frames a second. 23.976, 29.97, 47.952, 59.94 and 119.88 stand for the exact rates "
             "whose denominator is 1001, such as 30000/1001."},
    {PARAM(SceneKeys, frames, PARAM_INTEGER, NULL), .min = 1, .max = LIMIT_FRAMES,
     .help = "The number of frames. Give this or duration."},
    {PARAM(SceneKeys, duration, PARAM_NUMBER, NULL), .flags = PARAM_FIXED | PARAM_POSITIVE,
     .help = "Seconds, rounded up to whole frames. With neither this nor frames, a scene lasts "
             "until its audio ends, or else for 4 seconds."},
    {PARAM(SceneKeys, first_frame, PARAM_INTEGER, "0"), NOT_NEGATIVE,
     .help = "The number of the first frame."},
    {PARAM(SceneKeys, start_time, PARAM_NUMBER, "0"), .flags = PARAM_FIXED,
     .help = "The time t that the first frame shows."},
    {PARAM(SceneKeys, antialias, PARAM_CHOICE, "\"full\""),
     PARAM_CHOICES("none", "edges", "full", "best"), .help = "How many samples make a pixel."},
    {PARAM_IN(SceneKeys, frame_state, background, PARAM_COLOR, "[0, 0, 0]"),
     PARAM_CHOICES("transparent"), .flags = PARAM_OR_EFFECT,
     .help = "What shows where nothing is drawn: a colour, or an effect such as a picture shader. "
             "Files have an alpha channel if its alpha is "
             "ever below 1."},
    {PARAM(SceneKeys, color_space, PARAM_CHOICE, "\"gamma\""), PARAM_CHOICES("gamma", "linear"),
     .help = "Whether colours are used as they are written, or are taken from sRGB to linear "
             "light for drawing and back again for the file."},
    {PARAM_IN(SceneKeys, frame_state, camera, PARAM_SECTION, "{}"), .section = &camera_keys,
     .help = "The point of view."},
    {PARAM(SceneKeys, lights, PARAM_JSON, "[{}]"), .form = "a list of lights",
     .help = "Up to 16 lights; the default is one white, directional one."},
    {PARAM_IN(SceneKeys, frame_state, ambient, PARAM_COLOR, "[0.2, 0.2, 0.2]"),
     PARAM_CHOICES("sky"),
     .help = "The light that reaches every surface. \"sky\" takes it from the background, by the "
             "way that the surface faces."},
    {PARAM_IN(SceneKeys, frame_state, ambient_occlusion, PARAM_SECTION, NULL),
     .flags = PARAM_ADDED | PARAM_SWITCH, .section = &occlusion_keys,
     .help = "Darkens the ambient light in creases and under things."},
    {PARAM_IN(SceneKeys, frame_state, fog, PARAM_SECTION, NULL), .section = &fog_keys,
     .help = "Fades things with their distance."},
    {PARAM(SceneKeys, effects, PARAM_JSON, "{}"), .form = "an object of named effects",
     .help = "Effects that objects and the camera can refer to by name."},
    {PARAM(SceneKeys, objects, PARAM_JSON, "[]"), .form = "a list of objects",
     .help = "What is drawn."},
    {PARAM(SceneKeys, audio, PARAM_SECTION, NULL), .section = &audio_keys,
     .help = "A track that drives animation and goes into videos."},
    {PARAM_IN(SceneKeys, frame_state, post, PARAM_SECTION, NULL), .section = &post_keys,
     .help = "What is done to the picture once it is drawn."},
    {PARAM(SceneKeys, motion_blur, PARAM_SECTION, NULL), .section = &motion_blur_keys,
     .help = "Blurs what moves."},
    {PARAM(SceneKeys, loop, PARAM_CHOICE, "\"none\""), PARAM_CHOICES("none", "exact", "crossfade"),
     .help = "Makes the last frame lead into the first."},
    {PARAM(SceneKeys, depth, PARAM_INTEGER, "8"), PARAM_CHOICES("8", "16"),
     .help = "Bits a channel in the files."},
    {PARAM(SceneKeys, alpha, PARAM_CHOICE, "\"straight\""),
     PARAM_CHOICES("straight", "premultiplied"),
     .help = "Whether the files' colours have been multiplied by their alpha."},
    {PARAM(SceneKeys, passes, PARAM_JSON, "[\"color\"]"), .flags = PARAM_ADDED,
     .form = "a list of \"color\", \"depth\", \"normal\", \"id\" and \"motion\"",
     .help = "What is written. An EXR file holds any number of them, and any other output one."},
    {PARAM(SceneKeys, output, PARAM_TEXT, NULL),
     .help = "Where the frames go when the command does not say. Otherwise they go to "
             "frames/NAME_####.png, after the name of the scene's file."},
};
const ParamTable scene_keys = PARAM_TABLE(SceneKeys, scene_rows);

static const Param repeat_rows[] = {
    {PARAM(Repeat, count, PARAM_VEC3, NULL), .flags = PARAM_FIXED | PARAM_WHOLE | PARAM_REQUIRED,
     .min = 1, .max = LIMIT_OBJECTS,
     .help = "The number of copies along x, y and z. The grid is centred on the position in x and "
             "z, and rises from it in y."},
    {PARAM(Repeat, spacing, PARAM_VEC3, "2"), .flags = PARAM_FIXED | PARAM_UNIFORM,
     .help = "The distance from one copy to the next along each axis."},
    {PARAM(Repeat, anchor, PARAM_CHOICE, "\"origin\""), PARAM_CHOICES("origin", "base"),
     .help = "What sits at a point of the grid: the mesh's origin, or the spot under it that is "
             "level with its lowest vertex, so that copies of any height stand on one floor."},
    {PARAM(Repeat, shift, PARAM_VEC3, "[0, 0, 0]"), .flags = PARAM_FIXED, NOT_NEGATIVE,
     .help = "Each copy is moved by up to this much, either way, along each axis."},
    {PARAM(Repeat, turn, PARAM_VEC3, "[0, 0, 0]"), .flags = PARAM_FIXED, NOT_NEGATIVE,
     .help =
         "Up to this many degrees, either way, are added to each component of a copy's rotation."},
    {PARAM(Repeat, grow, PARAM_NUMBER, "1"), .flags = PARAM_FIXED, .max = 1000,
     .help = "Each copy is scaled, keeping its shape, by a factor between 1 and this."},
    {PARAM(Repeat, stretch, PARAM_VEC3, "1"), .flags = PARAM_FIXED | PARAM_UNIFORM, .max = 1000,
     .help = "Each axis of a copy is scaled by a factor of its own, between 1 and this."},
    {PARAM(Repeat, bias, PARAM_NUMBER, "1"), .flags = PARAM_FIXED, .min = 0.01, .max = 100,
     .help = "At 1 those factors are spread evenly. At 3 most stay near 1, and a few stand out."},
    {PARAM(Repeat, seed, PARAM_INTEGER, "0"),
     .help = "The random seed; each gives another arrangement."},
};
static const ParamTable repeat_keys = PARAM_TABLE(Repeat, repeat_rows);

static const Param object_rows[] = {
    {PARAM(ObjectKeys, name, PARAM_TEXT, NULL),
     .help = "A name by which other keys and --set refer to it."},
    {PARAM(ObjectKeys, mesh, PARAM_JSON, NULL),
     .form = "a built-in mesh, or an OBJ, glTF, GLB or FBX file",
     .help = "Its shape. An object without one is a group, which only places its children."},
    {PARAM_IN(ObjectKeys, placement, position, PARAM_VEC3, "[0, 0, 0]"),
     .help = "Where the mesh's origin goes."},
    {PARAM_IN(ObjectKeys, placement, rotation, PARAM_VEC3, "[0, 0, 0]"), .flags = PARAM_ANGLE,
     .help = "Degrees about x, y and z."},
    {PARAM_IN(ObjectKeys, placement, scale, PARAM_VEC3, "1"), .flags = PARAM_UNIFORM,
     .help = "A negative component mirrors the mesh, and one of 0 flattens it."},
    {PARAM(ObjectKeys, effect, PARAM_JSON, NULL), EFFECT_FORM,
     .help = "How it is coloured. Without one it is lambert, with a model's own colours."},
    {PARAM(ObjectKeys, blend, PARAM_CHOICE, NULL), PARAM_CHOICES("opaque", "alpha", "additive"),
     .help = "How it combines with what lies behind. Left out, an ocean and a model's blended "
             "materials are alpha, and all else is opaque."},
    {PARAM_IN(ObjectKeys, placement, order, PARAM_NUMBER, "0"),
     .help = "Of two blended objects, the one with the lower order is drawn first."},
    {PARAM(ObjectKeys, cull, PARAM_CHOICE, NULL), PARAM_CHOICES("back", "none"),
     .help = "Which faces are not drawn. Left out, it is back, except on a model's double-sided "
             "materials."},
    {PARAM(ObjectKeys, cast_shadows, PARAM_BOOL, "true"), .flags = PARAM_ADDED,
     .help = "Whether it blocks the lights that have shadows. What blends never does."},
    {PARAM(ObjectKeys, reflect, PARAM_BOOL, NULL),
     .help = "Whether it appears in mirrors. Left out, everything but an ocean does."},
    {PARAM(ObjectKeys, repeat, PARAM_SECTION, NULL), .section = &repeat_keys,
     .help = "Turns it into a grid of copies."},
    {PARAM(ObjectKeys, parent, PARAM_JSON, NULL), REFERENCE_FORM,
     .help = "It rides on this: its position, rotation and scale are in the parent's space."},
    {PARAM(ObjectKeys, animation, PARAM_JSON, NULL),
     .form = "a clip's name or index, an object with \"clip\", or a list of these",
     .help = "The clips of its model that play. Without any, the model stands in its saved pose."},
    {PARAM(ObjectKeys, hide, PARAM_JSON, NULL), .form = "a name, or a list of names",
     .help = "The nodes of its model that are left out, with all below them. In a name, * stands "
             "for any text."},
    {PARAM(ObjectKeys, materials, PARAM_JSON, NULL),
     .form = "an object with an effect for each name",
     .help = "Gives materials of its model another effect, or other parameters. In a name, * "
             "stands for any text."},
};
const ParamTable object_keys = PARAM_TABLE(ObjectKeys, object_rows);

static const Param clip_rows[] = {
    {PARAM(ClipKeys, clip, PARAM_JSON, "0"), .form = "a name or an index", .help = "Which clip."},
    {PARAM(ClipKeys, speed, PARAM_NUMBER, "1"), .flags = PARAM_RATE,
     .help = "Seconds of the clip for each second of the scene. It is a rate; 0 holds a pose, and "
             "a negative one plays backward."},
    {PARAM(ClipKeys, start, PARAM_NUMBER, "0"),
     .help = "The second of the clip that shows at t = 0."},
    {PARAM(ClipKeys, repeat, PARAM_BOOL, "true"),
     .help = "Whether the clip repeats. Otherwise its first and last poses are held."},
    {PARAM(ClipKeys, weight, PARAM_NUMBER, "1"), NOT_NEGATIVE,
     .help = "Its part in a blend of clips."},
};
const ParamTable clip_keys = PARAM_TABLE(ClipKeys, clip_rows);

static const Param shape_rows[] = {
    {PARAM(ShapeKeys, type, PARAM_CHOICE, NULL), .flags = PARAM_REQUIRED, .choices = shape_names,
     .help = "Which mesh."},
    {PARAM(ShapeKeys, segments, PARAM_INTEGER, NULL), .min = 1, .max = LIMIT_NUMBER,
     .help = "The number of cells along u, which on a round mesh is the way around."},
    {PARAM(ShapeKeys, rings, PARAM_INTEGER, NULL), .min = 1, .max = LIMIT_NUMBER,
     .help = "The number of cells along v; for a capsule, those of each end."},
};
const ParamTable shape_keys = PARAM_TABLE(ShapeKeys, shape_rows);

static const Param texture_rows[] = {
    {PARAM(TextureKeys, file, PARAM_PATH, NULL), .help = "A picture file."},
    {PARAM(TextureKeys, pattern, PARAM_CHOICE, NULL), .choices = pattern_names,
     .help = "A built-in picture that tiles without seams, in place of a file."},
    {PARAM(TextureKeys, seed, PARAM_INTEGER, "0"), .help = "Chooses a variant of the pattern."},
    {PARAM_IN(TextureKeys, use, tiling, PARAM_VEC2, "[1, 1]"), .flags = PARAM_UNIFORM,
     .help = "How many times the picture fits along u and v."},
    {PARAM_IN(TextureKeys, use, offset, PARAM_VEC2, "[0, 0]"),
     .help = "Added to the coordinates after tiling."},
    {PARAM(TextureKeys, wrap, PARAM_CHOICE, "\"repeat\""),
     PARAM_CHOICES("repeat", "clamp", "mirror"),
     .help = "How coordinates outside 0 to 1 are mapped into the picture."},
    {PARAM(TextureKeys, filter, PARAM_CHOICE, "\"trilinear\""),
     PARAM_CHOICES("trilinear", "bilinear", "nearest"),
     .help = "How texels are filtered. Only trilinear has mipmaps."},
    {PARAM(TextureKeys, flip, PARAM_BOOL, "false"), .help = "Turns the picture upside down."},
    {PARAM(TextureKeys, srgb, PARAM_BOOL, NULL),
     .help =
         "Whether the picture is decoded from sRGB. Left out, it is in a linear scene, unless it "
         "holds data."},
    {PARAM(TextureKeys, convert, PARAM_CHOICE, "\"none\""), .flags = PARAM_ADDED,
     PARAM_CHOICES("none", "drop_alpha", "grey_to_alpha", "normal_map", "heights_to_normals"),
     .help = "Changes the picture as Unity's importer can. A normal map's alpha repeats its red."},
    {PARAM(TextureKeys, bumpiness, PARAM_NUMBER, "0.25"), .flags = PARAM_ADDED | PARAM_FIXED,
     .help = "How steep the normals are that heights_to_normals makes."},
    {PARAM(TextureKeys, faces, PARAM_JSON, NULL), .form = "a list of six files",
     .help = "For a shader's cube map, in place of a panorama: the faces toward +x, -x, +y, -y, +z "
             "and -z."},
    {PARAM(TextureKeys, buffer, PARAM_CHOICE, NULL), PARAM_CHOICES("A", "B", "C", "D"),
     .help = "For a shader's texture, in place of a picture: one of its buffers. That is clamped "
             "and bilinear, unless wrap and filter are given."},
};
const ParamTable texture_keys = PARAM_TABLE(TextureKeys, texture_rows);

const Param texture_color = {PARAM(TextureUse, color, PARAM_COLOR, NULL),
                             .flags = PARAM_DATA | PARAM_REQUIRED, .max = 1};

const char *const ease_names[] = {"linear", "smooth", "step", "spline", "in", "out", NULL};

static const Param line_rows[] = {
    {PARAM(TrackKeys, per_second, PARAM_JSON, NULL), .flags = PARAM_REQUIRED, .form = "a value",
     .help = "What is added in each second."},
    {PARAM(TrackKeys, from, PARAM_JSON, NULL), .form = "a value",
     .help = "The value at t = 0. Left out, it is what the value would otherwise be."},
};

static const Param keyframe_rows[] = {
    {PARAM(TrackKeys, keys, PARAM_JSON, NULL), .flags = PARAM_REQUIRED,
     .form = "a list of [time, value] or [time, value, ease]",
     .help = "The values at some times, earliest first."},
    {PARAM(TrackKeys, ease, PARAM_CHOICE, "\"linear\""), .choices = ease_names,
     .help = "The interpolation from each key to the next, unless the key has its own."},
    {PARAM(TrackKeys, repeat, PARAM_BOOL, "false"),
     .help = "Whether the keys repeat for ever, before the first and after the last. Otherwise the "
             "first and last values are held."},
};

static const Param level_rows[] = {
    {PARAM(TrackKeys, audio, PARAM_INTEGER, NULL), .flags = PARAM_REQUIRED, .min = 1,
     .max = AUDIO_BANDS, .help = "The band to follow, from the lowest."},
    {PARAM(TrackKeys, range, PARAM_JSON, NULL), .form = "[quiet, loud]",
     .help = "The values at the levels 0 and 1. Left out, each component goes from 0 to 1, and a "
             "colour from black to white."},
};

const ParamTable track_keys[TRACK_FORMS] = {
    [TRACK_LINEAR] = PARAM_TABLE(TrackKeys, line_rows),
    [TRACK_KEYS] = PARAM_TABLE(TrackKeys, keyframe_rows),
    [TRACK_AUDIO] = PARAM_TABLE(TrackKeys, level_rows),
};
