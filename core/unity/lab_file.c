#include "core/unity/lab_file.h"

#include <stdlib.h>
#include <strings.h>

#include "core/math/vector.h"
#include "core/os/file.h"
#include "core/unity/hlsl/includes.h"
#include "core/unity/shaderlab/parse.h"

bool lab_file_read(ShaderLab *lab, const char *path, Arena *arena, Sources *sources, Digest *digest,
                   Error *error) {
    if (!path_has_extension(path, ".shader"))
        return fail_input(error, "%s: %s", path,
                          path_has_extension(path, ".shadergraph") ? "Shader Graph is not supported"
                                                                   : "is no .shader file");
    const char *name = arena_format(arena, error, "%s", path);
    const char *text = file_is_built_in(path) ? built_in_file(path_file_name(path)).text : NULL;
    if (!name || (!text && !(text = source_read_file(arena, sources, path, error))))
        return false;
    digest_add_text(digest, text);
    return (check_not_lfs_pointer(text, strlen(text), error) || fail_within(error, "%s", path)) &&
           shaderlab_parse(lab, text, name, arena, error);
}

const LabSubShader *lab_subshader(const ShaderLab *lab, Error *error) {
    const LabSubShader *first = lab->subshaders, *subshader = first;
    while (subshader && subshader->state.render_pipeline && *subshader->state.render_pipeline)
        subshader = subshader->next;
    if (!first)
        error_set(error, ERROR_INPUT, "%s: the shader has no SubShader", lab->path);
    else if (!subshader)
        error_set(error, ERROR_INPUT,
                  "%s:%d: %s: URP and HDRP are not supported, only the built-in render pipeline",
                  lab->path, first->state.tags_line, first->state.render_pipeline);
    return subshader;
}

int lab_queue(const char *tag) {
    static const struct {
        const char *name;
        int number;
    } queues[] = {{"Background", 1000},  {"Geometry", 2000}, {"AlphaTest", 2450},
                  {"Transparent", 3000}, {"Overlay", 4000},  {"", 0}};
    tag = tag ? tag + strspn(tag, " ") : "Geometry";
    size_t known = 0;
    while (strncasecmp(tag, queues[known].name, strlen(queues[known].name)) != 0)
        known++;
    tag += strlen(queues[known].name);
    tag += strspn(tag, " ");
    char *end;
    const double sign = *tag == '-' ? -1 : 1;
    const double offset = (double)strtol(tag + (*tag == '-' || *tag == '+'), &end, 10);
    return end[strspn(end, " ")] ? -1
                                 : (int)scalar_clamp(queues[known].number + sign * offset, 0, 5000);
}
