#include "core/loader/library_channels.h"

#include "core/loader/library.h"
#include "core/texture/cube_map.h"
#include "core/texture/image_file.h"

// ---- Cube maps

// `identity` gains what the files' contents do not tell.
static bool make_faces(const TextureChoice *choice, Image faces[CUBE_FACES], Sources *sources,
                       Digest *identity, Error *error) {
    if (choice->kind == TEXTURE_FACES) {
        for (int i = 0; i < CUBE_FACES; i++)
            if (!image_file_load(&faces[i], choice->faces[i], true, sources, error))
                return false;
        return cube_faces_check(faces, error);
    }
    Image panorama = {0};
    const bool ok = library_choice_image(choice, &panorama, sources, identity, error) &&
                    cube_faces_from_panorama(faces, &panorama, error);
    image_free(&panorama);
    return ok;
}

static const StoredTexture *build_cube_map(Loader *loader, const TextureChoice *choice,
                                           bool decodes) {
    const TextureKeys *keys = texture_choice_keys(choice);
    StoredTexture *stored = loader_lasting(loader, 1, sizeof *stored);
    if (!stored || !loader_append(loader, &loader->store->textures, stored))
        return NULL;
    Image faces[CUBE_FACES] = {0};
    Sources sources = {0};
    bool ok = (make_faces(choice, faces, &sources, &stored->digest, &loader->error) &&
               cube_map_from_faces(&stored->texture, faces, keys->filter, decodes, keys->flip,
                                   &loader->error)) ||
              loader_raise(loader, choice->place);
    digest_add(&stored->digest, &sources.digest, sizeof(Digest));
    DIGEST_ADD_NUMBERS(&stored->digest, keys->filter, decodes, keys->flip);
    ok &= loader_add_sources(loader, &sources);
    sources_free(&sources);
    for (int i = 0; i < CUBE_FACES; i++)
        image_free(&faces[i]);
    return ok ? stored : NULL;
}

const StoredTexture *library_cube_map(Loader *loader, const TextureChoice *choice, bool decodes) {
    const TextureKeys *keys = texture_choice_keys(choice);
    const Color plain = choice->plain;
    Digest key = cache_key("cube map", &choice->kind, sizeof choice->kind);
    DIGEST_ADD_NUMBERS(&key, keys->pattern, keys->seed, plain.r, plain.g, plain.b, plain.a,
                       keys->filter, keys->flip, decodes, keys->convert, keys->bumpiness);
    digest_add_text(&key, choice->kind == TEXTURE_FILE ? keys->file : "");
    for (int i = 0; choice->kind == TEXTURE_FACES && i < CUBE_FACES; i++)
        digest_add_text(&key, choice->faces[i]);
    bool is_new;
    const StoredTexture **cube = loader_cached(loader, key, sizeof(const StoredTexture *), &is_new);
    if (cube && is_new)
        *cube = build_cube_map(loader, choice, decodes);
    return cube ? *cube : NULL;
}

// ---- Textures without texels

static const StoredTexture *placeholder(Loader *loader, Digest digest, TextureWrap wrap,
                                        TextureFilter filter) {
    DIGEST_ADD_NUMBERS(&digest, wrap, filter);
    bool is_new;
    StoredTexture **stored = loader_cached(loader, digest, sizeof(StoredTexture *), &is_new);
    if (stored && is_new && (*stored = loader_lasting(loader, 1, sizeof **stored)))
        **stored = (StoredTexture){
            .texture = {.wrap = wrap, .filter = filter}, .wrap = wrap, .digest = digest};
    return stored ? *stored : NULL;
}

const StoredTexture *library_buffer(Loader *loader, const TextureChoice *choice) {
    const TextureKeys *keys = texture_choice_keys(choice);
    return placeholder(loader, cache_key("buffer", &keys->buffer, sizeof keys->buffer), keys->wrap,
                       keys->filter);
}

const StoredTexture *library_audio(Loader *loader) {
    const Digest *track = &loader->store->soundtrack.digest;
    loader->reads_waveform = true;
    return placeholder(loader, cache_key("audio", track, sizeof *track), WRAP_CLAMP,
                       FILTER_BILINEAR);
}
