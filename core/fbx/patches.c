#include "core/fbx/patches.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

// In a binary file the label that follows, which is empty, takes up the four bytes left over.
void fbx_expose_visibility(char *bytes, size_t size) {
    static const char name[] = "Visibility";
    static const char binary[] = "S\12\0\0\0VisibilityS\0\0\0\0",
                      new_binary[] = "S\6\0\0\0NumberS\4\0\0\0    ";
    static const char text[] = "\"Visibility\"", new_text[] = "\"Number\"    ";
    _Static_assert(sizeof binary == sizeof new_binary && sizeof text == sizeof new_text,
                   "in place");
    char *const end = bytes + size;
    for (char *at = bytes; (at = memmem(at, end - at, name, strlen(name)));) {
        at += strlen(name);
        char *type = *at == '"' ? at + 1 + strspn(at + 1, ", \t") : at;
        if ((size_t)(end - at) >= sizeof binary - 1 && memcmp(at, binary, sizeof binary - 1) == 0)
            memcpy(at, new_binary, sizeof binary - 1);
        else if (strncmp(type, text, strlen(text)) == 0)
            memcpy(type, new_text, sizeof text - 1);
    }
}

// A binary record has three numbers, the first of which is where it ends, then the length of its
// name in one byte, and the name. This is the size of all before the name, or 0 in a text file.
static size_t record_header_size(const char *bytes, size_t size) {
    enum { VERSION = 23, FIRST_WIDE_VERSION = 7500 };
    uint16_t version;
    if (size < VERSION + sizeof version || strncmp(bytes, "Kaydara FBX Binary", 18) != 0)
        return 0;
    memcpy(&version, bytes + VERSION, sizeof version);
    return 3 * (version >= FIRST_WIDE_VERSION ? sizeof(uint64_t) : sizeof(uint32_t)) + 1;
}

// Whether a record or a key of that name begins at `at`, which is well inside the file.
static bool is_named(const char *at, const char *name, size_t header) {
    const size_t length = strlen(name);
    return strncmp(at, name, length) == 0 &&
           (header ? (size_t)at[-1] == length && at[length] == 'd'
                   : isspace((unsigned char)at[-1]) && at[length] == ':');
}

static uint32_t record_end(const char *name, size_t header) {
    uint32_t end;
    memcpy(&end, name - header, sizeof end);
    return end;
}

// The name of the Transform just before a TransformLink, or NULL.
static char *find_transform(const char *bytes, char *link, size_t header) {
    enum { REACH = 1024 };
    for (char *at = link - 1; at > bytes + header && link - at < REACH; at--) {
        if (is_named(at, "TransformLink", header))
            return NULL;
        if (is_named(at, "Transform", header))
            return !header || record_end(at, header) == link - header - bytes ? at : NULL;
    }
    return NULL;
}

// Moves "Link" from the second name to the first.
static void swap_names(char *transform, char *link, size_t header) {
    enum { STEM = sizeof "Transform" - 1, SUFFIX = sizeof "Link" - 1 };
    if (header) {
        const uint32_t end = record_end(transform, header) + SUFFIX;
        memcpy(transform - header, &end, sizeof end);
        transform[-1] = STEM + SUFFIX;
        link[-1] = STEM;
    }
    memmove(transform + STEM + SUFFIX, transform + STEM, link - transform);
    memcpy(transform + STEM, (char[]){'L', 'i', 'n', 'k'}, SUFFIX);
}

static bool visit_clusters(char *bytes, size_t size, bool swaps) {
    static const char name[] = "TransformLink";
    const size_t header = record_header_size(bytes, size);
    for (char *link = bytes; (link = memmem(link, bytes + size - link, name, strlen(name)));
         link += strlen(name)) {
        if (link == bytes || !is_named(link, name, header))
            continue;
        char *transform = find_transform(bytes, link, header);
        if (!transform)
            return false;
        if (swaps)
            swap_names(transform, link, header);
    }
    return true;
}

bool fbx_swap_cluster_matrices(char *bytes, size_t size) {
    return visit_clusters(bytes, size, false) && visit_clusters(bytes, size, true);
}
