// libmeshoptimizer undoes the compression, which is lossless. The filters are applied here, as the
// library's round differently on each instruction set.
#include "core/gltf/meshopt.h"

#include <dlfcn.h>
#include <meshoptimizer.h>

typedef __typeof__(meshopt_decodeVertexBuffer) Decoder; // those for indices have the same type

// ---- Filters. Elements are signed integers of `size` 1 or 2 bytes.

static int load(const uint8_t *element, int size, int index) {
    return size == 1 ? ((const int8_t *)element)[index] : ((const int16_t *)element)[index];
}

static void store_normalized(uint8_t *element, int size, int index, double value) {
    const double whole = round(scalar_clamp(value, -1, 1) * (size == 1 ? INT8_MAX : INT16_MAX));
    if (size == 1)
        ((int8_t *)element)[index] = (int8_t)whole;
    else
        ((int16_t *)element)[index] = (int16_t)whole;
}

// A point on an octahedron, whose third part gives the integer that means 1.
static void unfold_octahedron(uint8_t *element, int size) {
    Vec3 v = {load(element, size, 0), load(element, size, 1), load(element, size, 2)};
    v.z -= fabs(v.x) + fabs(v.y);
    const double fold = fmin(v.z, 0);
    v = vec3_unit((Vec3){v.x + (v.x >= 0 ? fold : -fold), v.y + (v.y >= 0 ? fold : -fold), v.z});
    store_normalized(element, size, 0, v.x);
    store_normalized(element, size, 1, v.y);
    store_normalized(element, size, 2, v.z);
}

// The three smallest parts. The fourth integer holds their scale and the place of the largest.
static void complete_quaternion(uint8_t *element) {
    const int last = load(element, 2, 3), largest = last & 3;
    const double scale = M_SQRT1_2 / (last | 3);
    const Vec3 v =
        vec3_scale((Vec3){load(element, 2, 0), load(element, 2, 1), load(element, 2, 2)}, scale);
    const double parts[] = {sqrt(fmax(1 - vec3_dot(v, v), 0)), v.x, v.y, v.z};
    for (int k = 0; k < 4; k++)
        store_normalized(element, 2, (largest + k) % 4, parts[k]);
}

// A signed 8-bit exponent above a signed 24-bit mantissa.
static void apply_exponent(uint8_t *word) {
    int32_t bits;
    memcpy(&bits, word, sizeof bits);
    const float value = ldexpf((float)((int32_t)((uint32_t)bits << 8) >> 8), bits >> 24);
    memcpy(word, &value, sizeof value);
}

static void apply_filter(Gltf *gltf, const GltfItem *view, const cJSON *json, uint8_t *bytes,
                         size_t size, int stride) {
    if (gltf_text_is(json, "filter", "OCTAHEDRAL") && (stride == 4 || stride == 8))
        for (size_t at = 0; at < size; at += stride)
            unfold_octahedron(bytes + at, stride / 4);
    else if (gltf_text_is(json, "filter", "QUATERNION") && stride == 8)
        for (size_t at = 0; at < size; at += stride)
            complete_quaternion(bytes + at);
    else if (gltf_text_is(json, "filter", "EXPONENTIAL") && stride % 4 == 0)
        for (size_t at = 0; at < size; at += 4)
            apply_exponent(bytes + at);
    else if (gltf_member(json, "filter") && !gltf_text_is(json, "filter", "NONE"))
        gltf_fail(gltf, view, "its meshopt filter is unknown, or does not suit its byteStride");
}

// ---- Decompression

// NULL unless the sizes are those that the library asserts.
static const char *decoder_name(const cJSON *json, int count, int stride) {
    const bool for_indices = stride == 2 || stride == 4;
    if (gltf_text_is(json, "mode", "ATTRIBUTES") && stride > 0 && stride <= 256 && stride % 4 == 0)
        return "meshopt_decodeVertexBuffer";
    if (gltf_text_is(json, "mode", "TRIANGLES") && for_indices && count % 3 == 0)
        return "meshopt_decodeIndexBuffer";
    return gltf_text_is(json, "mode", "INDICES") && for_indices ? "meshopt_decodeIndexSequence"
                                                                : NULL;
}

// The library is opened here and not linked, as it brings the C++ runtime to every start.
static Decoder *find_decoder(Gltf *gltf, const char *name) {
    if (!gltf->meshopt)
        gltf->meshopt = dlopen(MESHOPT_SONAME, RTLD_LAZY | RTLD_NODELETE);
    Decoder *decoder = gltf->meshopt ? (Decoder *)dlsym(gltf->meshopt, name) : NULL;
    GLTF_TRY(gltf, decoder || fail_system(gltf->error,
                                          "meshopt compression needs the "
                                          "meshoptimizer library: %s",
                                          dlerror()));
    return decoder;
}

ByteSpan gltf_meshopt_decode(Gltf *gltf, const GltfItem *view, const cJSON *json, ByteSpan packed) {
    const int count = gltf_integer(gltf, view, json, "count", 0);
    const int stride = gltf_integer(gltf, view, json, "byteStride", 0);
    const char *name = decoder_name(json, count, stride);
    if (!name)
        gltf_fail(gltf, view, "its meshopt mode is unknown, or does not suit its sizes");
    Decoder *decode = name ? find_decoder(gltf, name) : NULL;
    uint8_t *bytes = gltf_allocate(gltf, &gltf->arena, count, stride);
    if (!decode || !bytes)
        return (ByteSpan){0};
    if (decode(bytes, count, stride, packed.bytes, packed.size) != 0)
        gltf_fail(gltf, view, "its meshopt data cannot be decoded");
    apply_filter(gltf, view, json, bytes, (size_t)count * stride, stride);
    return (ByteSpan){bytes, (size_t)count * stride};
}
