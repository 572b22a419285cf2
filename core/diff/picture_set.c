// Finds the PNG files that an operand names, and reads their frame numbers from their names.
#include "core/diff/picture_set.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/os/file.h"
#include "core/sequence/sequence_scan.h"

enum { EXTENSION = sizeof ".png" - 1, MAX_FRAME_DIGITS = 9 };

static int stem_length(const char *name) {
    return (int)strlen(name) - (path_has_extension(name, ".png") ? EXTENSION : 0);
}

static int span_order(const char *a, int a_length, const char *b, int b_length) {
    const int order = memcmp(a, b, int_min(a_length, b_length));
    return order ? order : a_length - b_length;
}

static int sequence_order(const Picture *a, const Picture *b) {
    const int order = span_order(a->name, a->number_start, b->name, b->number_start);
    return order ? order
                 : span_order(a->name + a->number_end, stem_length(a->name) - a->number_end,
                              b->name + b->number_end, stem_length(b->name) - b->number_end);
}

bool picture_same_sequence(const Picture *a, const Picture *b) {
    return a->frame != NO_FRAME && b->frame != NO_FRAME && sequence_order(a, b) == 0;
}

int picture_order(const Picture *a, const Picture *b) {
    const int order = sequence_order(a, b);
    if (order || a->frame != b->frame)
        return order ? order : a->frame < b->frame ? -1 : 1;
    return a->number_end - b->number_end; // 7 and 007
}

static int sorting_order(const void *a, const void *b) {
    return picture_order(a, b);
}

static Picture picture_named(const char *path, const char *name) {
    const int file_start = (int)(path_file_name(name) - name), stem = stem_length(name);
    int end = stem;
    while (end > file_start && !isdigit((unsigned char)name[end - 1]))
        end--;
    int start = end;
    while (start > file_start && isdigit((unsigned char)name[start - 1]))
        start--;
    if (start == end || end - start > MAX_FRAME_DIGITS)
        return (Picture){path, name, NO_FRAME, stem, stem};
    return (Picture){path, name, (int)strtol(name + start, NULL, 10), start, end};
}

// The number is where the pattern has it, whatever other digits the name holds.
static Picture picture_of_pattern(const NamePattern *pattern, const char *path, int frame) {
    const char *name = path_file_name(path), *start = pattern->text + pattern->token_start;
    const int tail = (int)strlen(pattern->text + pattern->token_end);
    return (Picture){path, name, frame, (int)(start - path_file_name(pattern->text)),
                     (int)strlen(name) - tail};
}

// As name_pattern_match, but ".png" and ".PNG" are alike.
static bool fits_pattern(const NamePattern *pattern, const char *name, int *frame) {
    char respelled[PATH_MAX];
    snprintf(respelled, sizeof respelled, "%.*s%s", stem_length(name), name,
             pattern->text + stem_length(pattern->text));
    return path_has_extension(name, ".png") == path_has_extension(pattern->text, ".png") &&
           name_pattern_match(pattern, respelled, frame);
}

static bool sort_pictures(PictureSet *set, Error *error) {
    Picture *pictures = set->pictures.items;
    if (set->pictures.count > 1)
        qsort(pictures, set->pictures.count, sizeof *pictures, sorting_order);
    for (size_t i = 1; i < set->pictures.count; i++)
        if (picture_order(&pictures[i - 1], &pictures[i]) == 0)
            return fail_input(error, "%s and %s are two files for one picture; remove one",
                              pictures[i - 1].path, pictures[i].path);
    return true;
}

static const char *separator_after(const char *folder) {
    return *path_file_name(folder) ? "/" : "";
}

static bool add_to_pattern(PictureSet *set, const char *name, Error *error) {
    int frame;
    if (!fits_pattern(&set->pattern, name, &frame) ||
        sequence_scan_is_of_another(&set->pattern, frame))
        return true;
    const char *path = path_beside(&set->arena, set->pattern.text, name, error);
    return path &&
           list_append(&set->pictures, picture_of_pattern(&set->pattern, path, frame), error);
}

// A folder that is being listed. glibc's fts would do this walk, but crashes when memory is short.
typedef struct Folder {
    const char *path;
    struct stat status;
    const struct Folder *parent;
} Folder;

static bool walk(PictureSet *set, const Folder *folder, Error *error);

// Anything that might hide pictures is an error, since leaving them out would let a diff pass.
static bool add_to_folder(PictureSet *set, const Folder *folder, const char *entry, Error *error) {
    const char *path = arena_format(&set->arena, error, "%s%s%s", folder->path,
                                    separator_after(folder->path), entry);
    if (!path)
        return false;
    Folder inner = {.path = path, .parent = folder};
    const bool dangling = stat(path, &inner.status) != 0;
    if (dangling && lstat(path, &inner.status) != 0)
        return file_fail_to_read(path, error);
    if (S_ISDIR(inner.status.st_mode))
        return walk(set, &inner, error);
    set->has_exr_files |= path_is_exr(entry);
    if (!path_has_extension(entry, ".png"))
        return !dangling || fail_input(error, "%s: a link that leads nowhere", path);
    const char *name = path + strlen(set->operand);
    return list_append(&set->pictures, picture_named(path, name + strspn(name, "/")), error);
}

static bool walk(PictureSet *set, const Folder *folder, Error *error) {
    for (const Folder *above = folder->parent; above; above = above->parent)
        if (above->status.st_dev == folder->status.st_dev &&
            above->status.st_ino == folder->status.st_ino)
            return fail_input(error, "%s: a link that leads back to a folder above it",
                              folder->path);
    DIR *entries = opendir(folder->path);
    if (!entries)
        return file_fail_to_read(folder->path, error);
    bool ok = true;
    for (const struct dirent *entry; ok && (errno = 0, entry = readdir(entries));) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            ok = set->kind == SET_PATTERN ? add_to_pattern(set, name, error)
                                          : add_to_folder(set, folder, name, error);
    }
    ok = ok && (errno == 0 || file_fail_to_read(folder->path, error));
    closedir(entries);
    return ok;
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool refuse_exr(const char *operand, Error *error) {
    return fail_input(error,
                      "%s: diff and hash take PNG files and scenes, not EXR files; verify checks "
                      "those against their scene",
                      operand);
}

SetKind picture_set_kind(const char *operand) {
    if (is_folder(operand))
        return SET_FOLDER;
    if (strcmp(operand, "-") == 0 || path_has_extension(operand, ".json") ||
        path_has_extension(operand, ".jsonc"))
        return SET_SCENE;
    if (access(operand, F_OK) == 0)
        return SET_FILE;
    if (!path_has_extension(operand, ".png"))
        return SET_FOLDER;
    NamePattern pattern;
    Error fault; // reported when the set is listed
    return !name_pattern_parse(&pattern, operand, &fault) || pattern.digits > 0 ? SET_PATTERN
                                                                                : SET_FILE;
}

bool picture_set_list(PictureSet *set, const char *operand, bool may_be_new, Error *error) {
    *set = (PictureSet){.kind = picture_set_kind(operand), .operand = operand};
    if (!*operand)
        return fail_input(error, "an operand is empty");
    if (set->kind == SET_SCENE)
        return fail_input(error, "%s: only ACTUAL, the second operand, may be a scene", operand);
    if (path_is_exr(operand) && !is_folder(operand))
        return refuse_exr(operand, error);
    if (set->kind == SET_PATTERN && !name_pattern_parse(&set->pattern, operand, error))
        return false;
    char folder[PATH_MAX];
    const char *root = set->kind == SET_PATTERN ? path_folder(operand, folder) : operand;
    struct stat status;
    if (stat(root, &status) != 0)
        return (may_be_new && errno == ENOENT) || file_fail_to_read(root, error);
    if (set->kind == SET_FILE)
        return list_append(&set->pictures, picture_named(operand, path_file_name(operand)), error);
    return walk(set, &(Folder){root, status, NULL}, error) && sort_pictures(set, error) &&
           (set->pictures.count > 0 || !set->has_exr_files || may_be_new ||
            refuse_exr(operand, error));
}

bool picture_set_of_scene(PictureSet *set, const char *operand, const Selection *selection,
                          Error *error) {
    *set = (PictureSet){.kind = SET_SCENE, .operand = operand, .selection = selection};
    if (!selection_check_one_pass(selection, "a picture to hash or compare", error))
        return false;
    for (size_t i = 0; i < selection->frames.count; i++) {
        const Picture picture = {.name = "", .frame = selection->frames.items[i]};
        if (!list_append(&set->pictures, picture, error))
            return false;
    }
    return true;
}

void picture_set_free(PictureSet *set) {
    free(set->pictures.items);
    arena_free(&set->arena);
}

void picture_set_keep(PictureSet *set, const FrameList *frames) {
    size_t kept = 0;
    for (size_t i = 0; i < set->pictures.count; i++)
        if (frame_list_has(frames, set->pictures.items[i].frame))
            set->pictures.items[kept++] = set->pictures.items[i];
    set->pictures.count = kept;
}

bool picture_set_is_sequence(const PictureSet *set) {
    const Picture *pictures = set->pictures.items;
    for (size_t i = 0; i < set->pictures.count; i++)
        if (!picture_same_sequence(&pictures[0], &pictures[i]) || strchr(pictures[i].name, '/') ||
            (i > 0 && pictures[i].frame == pictures[i - 1].frame))
            return false;
    return set->pictures.count > 0;
}

bool picture_set_adopt_own_pattern(PictureSet *set, Error *error) {
    const Picture *first = &set->pictures.items[0];
    const int folder_length = (int)(first->name - first->path);
    set->kind = SET_PATTERN;
    set->pattern = (NamePattern){.token_start = folder_length + first->number_start,
                                 .token_end = folder_length + first->number_end,
                                 .digits = first->number_end - first->number_start};
    return snprintf(set->pattern.text, PATH_MAX, "%s", first->path) < PATH_MAX - MAX_FRAME_DIGITS ||
           fail_input(error, "%s: %s", first->path, strerror(ENAMETOOLONG));
}

bool picture_set_adopt_pattern(PictureSet *set, const NamePattern *pattern, Error *error) {
    size_t kept = 0;
    for (size_t i = 0; i < set->pictures.count; i++) {
        const Picture picture = set->pictures.items[i];
        int frame;
        if (fits_pattern(pattern, picture.name, &frame))
            set->pictures.items[kept++] = picture_of_pattern(pattern, picture.path, frame);
    }
    set->kind = SET_PATTERN;
    set->pattern = *pattern;
    set->pictures.count = kept;
    return sort_pictures(set, error);
}

bool picture_set_counterpart(PictureSet *set, const Picture *other, Picture *picture,
                             Error *error) {
    if (set->kind == SET_FILE) {
        *picture = picture_named(set->operand, path_file_name(set->operand));
        return true;
    }
    char numbered[PATH_MAX];
    const char *path = set->kind == SET_FOLDER
                           ? arena_format(&set->arena, error, "%s%s%s", set->operand,
                                          separator_after(set->operand), other->name)
                           : arena_format(&set->arena, error, "%s",
                                          name_pattern_path(&set->pattern, other->frame, numbered));
    if (!path)
        return false;
    *picture = set->kind == SET_FOLDER
                   ? picture_named(path, path + strlen(path) - strlen(other->name))
                   : picture_of_pattern(&set->pattern, path, other->frame);
    return true;
}
