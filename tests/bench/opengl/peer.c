#include "tests/bench/opengl/peer.h"

#include <stdio.h>
#include <string.h>

static const char *missing_feature(const Scene *scene, const FrameState *setting) {
    const Post *post = &setting->post;
    if (scene->format.depth != 8 || scene->format.has_alpha)
        return "16-bit or transparent frames";
    if (scene->color_space != COLOR_SPACE_GAMMA || setting->fog.density > 0)
        return "linear colour or fog";
    if (post->hdr || post->vignette > 0 || post->dither)
        return "post-processing";
    if (scene->antialias == ANTIALIAS_BEST || scene->motion_blur.samples > 1 ||
        scene->loop == LOOP_CROSSFADE)
        return "16 samples, motion blur or crossfades";
    return setting->light_count == 0 ? "scenes without a light" : NULL;
}

static bool find_mirror(Peer *peer, Error *error) {
    const Scene *scene = peer->scene;
    for (int i = 0; i < scene->object_count; i++) {
        const SceneObject *object = &scene->objects[i];
        const Material *material = &scene->materials[object->material];
        if (strcmp(material->type->name, "stage") != 0)
            continue;
        if (peer->stage || !object->mesh->flat || scene->has_camera_effect)
            return fail_input(error, "the peer draws a stage only as one flat object");
        const Affine for_normals = affine_for_normals(&object->pose.transform);
        const Vec3 normal = vec3_unit(affine_direction(&for_normals, object->mesh->plane.normal));
        peer->mirror = (Plane){normal, -vec3_dot(normal, object->pose.transform.origin)};
        peer->stage = material;
    }
    return true;
}

static bool create_shaders(Peer *peer, Pass pass, int light_count, const char *folder,
                           Error *error) {
    const Scene *scene = peer->scene;
    char defines[256];
    const int length = snprintf(defines, sizeof defines, "#define LIGHT_COUNT %d\n", light_count);
    if (pass == PASS_MIRROR)
        snprintf(defines + length, sizeof defines - length, "#define MIRROR_FADE %.9e\n",
                 material_number(peer->stage, "reflection_fade"));
    else if (scene->antialias == ANTIALIAS_FULL)
        snprintf(defines + length, sizeof defines - length, "#define EVERY_SAMPLE\n");

    peer->shaders[pass] = memory_new(peer->batches.count, sizeof(Shader), error);
    if (!peer->shaders[pass])
        return false;
    for (size_t i = 0; i < peer->batches.count; i++) {
        const SceneObject *object = peer->batches.items[i].first;
        const Material *material = &scene->materials[object->material];
        if (pass == PASS_MIRROR && (!object->reflect || material == peer->stage))
            continue;
        if (object->mesh->color[0] || (pass == PASS_MIRROR && object->blend != BLEND_OPAQUE))
            return fail_input(error,
                              "the peer does not draw vertex colours or blended reflections");
        if (!shader_create(&peer->shaders[pass][i], scene, material, folder, defines, error))
            return false;
    }
    return true;
}

// The hash needs double precision, so the stage's shader looks it up: hash(k) and hash(k * k).
static void create_ring_hashes(void) {
    enum { RINGS = 4096 };
    static float hashes[RINGS][4];
    for (int k = 0; k < RINGS; k++) {
        hashes[k][0] = scalar_fract(43758.5453 * sin(k));
        hashes[k][1] = scalar_fract(43758.5453 * sin(k * k));
    }
    glActiveTexture(GL_TEXTURE0 + UNIT_RING_HASHES);
    gl_texture(GL_RGBA32F, RINGS, 1, GL_FLOAT, hashes);
}

static void create_targets(Peer *peer) {
    const int width = peer->scene->format.width, height = peer->scene->format.height;
    peer->resolved = gl_target(width, height, 1, 0);
    peer->targets[PASS_PICTURE] =
        peer->scene->antialias == ANTIALIAS_NONE ? peer->resolved : gl_target(width, height, 4, 0);
    if (!peer->stage)
        return;
    const double scale = material_number(peer->stage, "reflection_scale");
    const int mirror_width = ceil(width * scale), mirror_height = ceil(height * scale);
    glActiveTexture(GL_TEXTURE0 + UNIT_REFLECTION);
    const GLuint colors = gl_texture(GL_RGBA8, mirror_width, mirror_height, GL_UNSIGNED_BYTE, NULL);
    peer->targets[PASS_MIRROR] = gl_target(mirror_width, mirror_height, 1, colors);
    create_ring_hashes();
}

bool peer_create(Peer *peer, const Scene *scene, const char *shader_folder, Error *error) {
    *peer = (Peer){.scene = scene};
    FrameState setting;
    if (!scene_frame_state(scene, scene->start_time, &setting, error))
        return false;
    const char *missing = missing_feature(scene, &setting);
    if (missing)
        return fail_input(error, "the peer does not draw %s", missing);
    if (!gl_open(error) || !find_mirror(peer, error) ||
        !batches_create(&peer->batches, scene, error))
        return false;
    for (Pass pass = 0; pass < (peer->stage ? PASS_COUNT : PASS_MIRROR); pass++)
        if (!create_shaders(peer, pass, setting.light_count, shader_folder, error))
            return false;
    create_targets(peer);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    return true;
}

// Row by row. With a mirror, the world is reflected in it first.
static void view_projection(float matrix[4][4], const Viewpoint *view, double aspect,
                            const Plane *mirror) {
    const double near = view->near, far = view->far;
    const bool flat = view->orthographic;
    const Vec3 axes[4] = {view->right, view->up, view->forward, view->forward};
    const double gains[4] = {1 / (view->half_height * aspect), 1 / view->half_height,
                             (flat ? 2 : far + near) / (far - near), !flat};
    const double biases[4] = {0, 0, -(flat ? far + near : 2 * far * near) / (far - near), flat};
    for (int i = 0; i < 4; i++) {
        Vec3 row = vec3_scale(axes[i], gains[i]);
        double constant = biases[i] - vec3_dot(row, view->eye);
        if (mirror) {
            const double twice_along = 2 * vec3_dot(row, mirror->normal);
            row = vec3_sub(row, vec3_scale(mirror->normal, twice_along));
            constant -= twice_along * mirror->offset;
        }
        memcpy(matrix[i], (float[]){row.x, row.y, row.z, constant}, sizeof matrix[i]);
    }
}

static void set_lights(GLuint program, const FrameState *setting) {
    const Color ambient = setting->ambient;
    glUniform3f(glGetUniformLocation(program, "ambient"), ambient.r, ambient.g, ambient.b);
    // The elements of an array have consecutive locations in Mesa.
    const GLint directions = glGetUniformLocation(program, "to_light");
    const GLint colors = glGetUniformLocation(program, "light_color");
    for (int i = 0; directions >= 0 && i < setting->light_count; i++) {
        const Vec3 travel = vec3_unit(setting->lights[i].direction);
        const Color color = setting->lights[i].color;
        glUniform3f(directions + i, -travel.x, -travel.y, -travel.z);
        glUniform3f(colors + i, color.r, color.g, color.b);
    }
}

static void draw_pass(Peer *peer, Pass pass, const FrameState *setting, double time) {
    const bool mirrored = pass == PASS_MIRROR;
    const GlTarget *target = &peer->targets[pass];
    const Plane *mirror = &peer->mirror;
    float matrix[4][4];
    view_projection(matrix, &setting->viewpoint,
                    (double)peer->resolved.width / peer->resolved.height, mirrored ? mirror : NULL);

    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
    glDepthMask(GL_TRUE);
    glClearColor(setting->background.r, setting->background.g, setting->background.b, !mirrored);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glFrontFace(mirrored ? GL_CCW : GL_CW);
    (mirrored ? glEnable : glDisable)(GL_CLIP_DISTANCE0);

    for (size_t i = 0; i < peer->batches.count; i++) {
        Shader *shader = &peer->shaders[pass][i];
        const GLuint program = shader->program;
        if (!program)
            continue;
        shader_use(shader, time);
        set_lights(program, setting);
        glUniformMatrix4fv(glGetUniformLocation(program, "view_projection"), 1, GL_TRUE, matrix[0]);
        glUniform2f(glGetUniformLocation(program, "screen"), target->width, target->height);
        glUniform4f(glGetUniformLocation(program, "mirror"), mirror->normal.x, mirror->normal.y,
                    mirror->normal.z, mirror->offset);
        batch_draw(&peer->batches.items[i]);
    }
}

bool peer_draw(Peer *peer, double time, uint8_t *pixels, Error *error) {
    FrameState setting;
    if (!scene_frame_state(peer->scene, time, &setting, error))
        return false;
    if (peer->stage)
        draw_pass(peer, PASS_MIRROR, &setting, time);
    draw_pass(peer, PASS_PICTURE, &setting, time);

    const int width = peer->resolved.width, height = peer->resolved.height;
    if (peer->scene->antialias != ANTIALIAS_NONE) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, peer->resolved.framebuffer);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, peer->resolved.framebuffer);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    const GLenum fault = glGetError();
    return fault == GL_NO_ERROR || fail_system(error, "OpenGL error 0x%x", fault);
}
