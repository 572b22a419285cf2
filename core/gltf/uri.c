#include "core/gltf/uri.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

bool uri_holds_data(const char *uri) {
    return strncasecmp(uri, "data:", 5) == 0;
}

ByteSpan gltf_uri_data(Gltf *gltf, const GltfItem *item, const char *uri, Arena *arena) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *marker = strstr(uri, ";base64,"), *text = marker ? marker + strlen(";base64,") : "";
    const size_t length = strspn(text, digits);
    if (!marker || text[length + strspn(text + length, "=")]) {
        gltf_fail(gltf, item, "its data URI is not base64");
        return (ByteSpan){0};
    }
    uint8_t values[UINT8_MAX + 1] = {0};
    for (int i = 0; digits[i]; i++)
        values[(uint8_t)digits[i]] = (uint8_t)i;
    uint8_t *bytes = gltf_allocate(gltf, arena, length * 3 / 4, 1);
    size_t size = 0;
    for (uint32_t i = 0, bits = 0; bytes && i < length; i++) {
        bits = bits << 6 | values[(uint8_t)text[i]];
        if (i % 4 > 0)
            bytes[size++] = (uint8_t)(bits >> (6 - i % 4 * 2));
    }
    return (ByteSpan){bytes, size};
}

const char *gltf_uri_name(Gltf *gltf, const char *uri) {
    char *name = gltf_allocate(gltf, &gltf->arena, strlen(uri) + 1, 1);
    for (char *end = name; name && *uri; uri++) {
        if (uri[0] == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2])) {
            *end++ = (char)strtol((char[]){uri[1], uri[2], 0}, NULL, 16);
            uri += 2;
        } else {
            *end++ = *uri;
        }
    }
    return name;
}
