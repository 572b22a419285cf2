#include "core/gltf/accessor.h"

#include <float.h>

#include "core/gltf/buffer.h"
#include "core/math/exact_math.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "glTF's numbers are little-endian");

// The values of componentType.
enum { INT8 = 5120, UINT8, INT16, UINT16, UINT32 = 5125, FLOAT32 };

// Where an accessor's numbers are stored, and how.
typedef struct {
    const uint8_t *bytes; // NULL: they are all zeros
    size_t stride;
    int count, width, type;
    bool normalized;
} Layout;

typedef struct AccessorCache {
    Layout substitute; // in force if it has bytes
    Elements decoded[USE_COUNT];
} AccessorCache;

static int type_size(int type) {
    return type == INT8 || type == UINT8       ? 1
           : type == INT16 || type == UINT16   ? 2
           : type == UINT32 || type == FLOAT32 ? 4
                                               : 0;
}

static bool is_index_type(int type) {
    return type == UINT8 || type == UINT16 || type == UINT32;
}

// ---- Finding the numbers

// Sets the bytes and stride of a layout from the bufferView and byteOffset in `json`.
static void locate(Gltf *gltf, const GltfItem *accessor, const cJSON *json, Layout *layout) {
    GltfItem *view = gltf_required(gltf, accessor, json, "bufferView", GLTF_BUFFER_VIEWS);
    const ByteSpan data = gltf_view_bytes(gltf, view);
    if (!data.bytes)
        return;
    const size_t offset = gltf_integer(gltf, accessor, json, "byteOffset", 0);
    const size_t element = (size_t)layout->width * type_size(layout->type);
    const size_t stride = gltf_integer(gltf, view, view->json, "byteStride", 0);
    layout->stride = stride ? stride : element;
    if (offset + (layout->count - 1) * layout->stride + element > data.size)
        gltf_fail(gltf, accessor, "it reaches past the end of bufferViews[%d]", view->number);
    layout->bytes = gltf_ok(gltf) ? data.bytes + offset : NULL;
}

// MAT2 and MAT3 are left out, as nothing that is drawn has them.
static int element_width(const cJSON *json) {
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    for (size_t width = 1; width < COUNT_OF(types); width++)
        if (types[width] && gltf_text_is(json, "type", types[width]))
            return (int)width;
    return 0;
}

static Layout read_layout(Gltf *gltf, const GltfItem *accessor) {
    const cJSON *json = accessor->json;
    Layout layout = {.width = element_width(json),
                     .normalized = cJSON_IsTrue(gltf_member(json, "normalized"))};
    layout.count = gltf_integer(gltf, accessor, json, "count", 0);
    layout.type = gltf_integer(gltf, accessor, json, "componentType", 0);
    if (layout.count == 0)
        gltf_fail(gltf, accessor, "it has no count, or a count of 0");
    if (!layout.width || !type_size(layout.type))
        gltf_fail(gltf, accessor, "its type or componentType is unknown");
    if (gltf_member(json, "bufferView"))
        locate(gltf, accessor, json, &layout);
    return layout;
}

// ---- Decoding

#define LOAD(Type, bytes) (*(Type *)memcpy(&(Type){0}, bytes, sizeof(Type)))

static uint32_t load_index(const Layout *layout, size_t element) {
    const uint8_t *bytes = layout->bytes + element * layout->stride;
    return layout->type == UINT8    ? *bytes
           : layout->type == UINT16 ? LOAD(uint16_t, bytes)
                                    : LOAD(uint32_t, bytes);
}

static float normalize(float value, int type) {
    static const float full[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX};
    return type >= INT8 && type <= UINT16 ? fmaxf(value / full[type - INT8], -1) : value;
}

static float load_number(const Layout *layout, const uint8_t *bytes) {
    const float value = layout->type == FLOAT32  ? LOAD(float, bytes)
                        : layout->type == INT8   ? (float)LOAD(int8_t, bytes)
                        : layout->type == UINT8  ? (float)*bytes
                        : layout->type == INT16  ? (float)LOAD(int16_t, bytes)
                        : layout->type == UINT16 ? (float)LOAD(uint16_t, bytes)
                                                 : (float)LOAD(uint32_t, bytes);
    return layout->normalized ? normalize(value, layout->type) : value;
}

// The array that is being filled: of int32_t if `indices`, and else of `width` floats an element.
typedef struct {
    void *values;
    int width;
    bool indices;
} Target;

static inline void copy_element(const Layout *from, size_t element, const Target *to,
                                size_t place) {
    if (to->indices) {
        const uint32_t index = load_index(from, element);
        ((int32_t *)to->values)[place] = index > INT32_MAX ? INT32_MAX : (int32_t)index;
        return;
    }
    const uint8_t *bytes = from->bytes + element * from->stride;
    float *values = (float *)to->values + place * to->width;
    for (int k = 0; k < from->width; k++)
        values[k] = load_number(from, bytes + (size_t)k * type_size(from->type));
}

static void copy_all(const Layout *from, const Target *to) {
    if (from->type == FLOAT32 && from->width == to->width &&
        from->stride == to->width * sizeof(float))
        memcpy(to->values, from->bytes, from->count * from->stride);
    else
        for (int i = 0; i < from->count; i++)
            copy_element(from, i, to, i);
}

static void apply_sparse(Gltf *gltf, const GltfItem *accessor, const cJSON *sparse,
                         const Layout *whole, const Target *target) {
    const cJSON *indices = gltf_member(sparse, "indices");
    Layout values = *whole, places = {.width = 1};
    values.count = places.count = gltf_integer(gltf, accessor, sparse, "count", 0);
    places.type = gltf_integer(gltf, accessor, indices, "componentType", 0);
    if (places.count == 0)
        return;
    if (!is_index_type(places.type) || places.count > whole->count)
        gltf_fail(gltf, accessor, "its sparse indices have the wrong type or count");
    locate(gltf, accessor, indices, &places);
    locate(gltf, accessor, gltf_member(sparse, "values"), &values);
    if (!places.bytes || !values.bytes)
        return;
    for (int i = 0; gltf_ok(gltf) && i < places.count; i++) {
        const uint32_t place = load_index(&places, i);
        if (place < (uint32_t)whole->count)
            copy_element(&values, i, target, place);
        else
            gltf_fail(gltf, accessor, "a sparse index is out of range");
    }
}

// ---- Uses

static void check_finite(Gltf *gltf, const GltfItem *accessor, const float *values, size_t count) {
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= fabsf(values[i]) <= FLT_MAX;
    if (!finite)
        gltf_fail(gltf, accessor, "a value is not a number (NaN), or is infinite");
}

// Neighbours often have the same colour, and encoding one is slow.
static void encode_colors(Float4 *colors, int count, bool has_alpha) {
    float linear[3] = {0}, encoded[3] = {0};
    for (Float4 *color = colors; color < colors + count; color++) {
        for (int k = 0; k < 3; k++) {
            if (color->part[k] != linear[k])
                encoded[k] = (float)srgb_encode(scalar_clamp(linear[k] = color->part[k], 0, 1));
            color->part[k] = encoded[k];
        }
        color->part[3] = has_alpha ? (float)scalar_clamp(color->part[3], 0, 1) : 1;
    }
}

static Elements decode(Gltf *gltf, const GltfItem *accessor, const Layout *layout,
                       AccessorUse use) {
    static const int widths[USE_COUNT] = {
        [USE_INDICES] = 1, [USE_POINTS] = 3, [USE_DIRECTIONS] = 3, [USE_TANGENTS] = 4,
        [USE_UVS] = 2,     [USE_COLORS] = 4, [USE_FOURS] = 4,      [USE_MATRICES] = 16};
    Target target = {.width = use == USE_KEYS ? layout->width : widths[use],
                     .indices = use == USE_INDICES};
    if ((layout->width != target.width && !(use == USE_COLORS && layout->width == 3)) ||
        (target.indices && !is_index_type(layout->type)))
        gltf_fail(gltf, accessor, "its type does not suit what it is used for");
    Arena *arena = use == USE_KEYS ? &gltf->model->arena : &gltf->model->geometry;
    target.values = gltf_allocate(gltf, arena, layout->count, target.width * sizeof(float));
    if (!target.values)
        return (Elements){0};
    if (layout->bytes)
        copy_all(layout, &target);
    apply_sparse(gltf, accessor, gltf_member(accessor->json, "sparse"), layout, &target);

    if (use == USE_UVS)
        for (Float2 *uv = target.values; uv < (Float2 *)target.values + layout->count; uv++)
            uv->y = 1 - uv->y;
    else if (use == USE_COLORS)
        encode_colors(target.values, layout->count, layout->width == 4);
    else if (use != USE_INDICES && use != USE_DIRECTIONS && use != USE_TANGENTS)
        check_finite(gltf, accessor, target.values, (size_t)layout->count * target.width);
    return (Elements){target.values, layout->count, target.width};
}

static AccessorCache *cache_of(Gltf *gltf, GltfItem *accessor) {
    if (accessor && !accessor->accessor)
        accessor->accessor = gltf_allocate(gltf, &gltf->arena, 1, sizeof(AccessorCache));
    return accessor && gltf_ok(gltf) ? accessor->accessor : NULL;
}

Elements gltf_accessor(Gltf *gltf, GltfItem *accessor, AccessorUse use) {
    AccessorCache *cache = cache_of(gltf, accessor);
    if (cache && !cache->decoded[use].data) {
        const Layout layout =
            cache->substitute.bytes ? cache->substitute : read_layout(gltf, accessor);
        cache->decoded[use] = decode(gltf, accessor, &layout, use);
    }
    return cache && gltf_ok(gltf) ? cache->decoded[use] : (Elements){0};
}

void gltf_substitute_indices(Gltf *gltf, GltfItem *accessor, const uint32_t *indices, int count) {
    AccessorCache *cache = cache_of(gltf, accessor);
    if (cache)
        cache->substitute =
            (Layout){(const uint8_t *)indices, sizeof *indices, count, 1, UINT32, false};
}

void gltf_substitute_values(Gltf *gltf, GltfItem *accessor, Float4 *values, int count) {
    AccessorCache *cache = cache_of(gltf, accessor);
    if (!cache)
        return;
    const Layout stated = read_layout(gltf, accessor);
    const int width = int_min(stated.width, 4);
    bool whole = false;
    for (int i = 0; stated.normalized && i < count * width; i++)
        whole |= fabsf(values[i / width].part[i % width]) > 1.5f;
    for (int i = 0; whole && i < 4 * count; i++)
        values[i / 4].part[i % 4] = normalize(values[i / 4].part[i % 4], stated.type);
    cache->substitute =
        (Layout){(const uint8_t *)values, sizeof *values, count, width, FLOAT32, false};
}
