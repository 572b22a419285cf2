// Collects the textures that are asked for, then makes them all, a picture to a thread.
#include "core/loader/library.h"
#include "core/os/parallel.h"
#include "core/texture/image_file.h"
#include "core/texture/patterns.h"

// The source of some textures, which differ in how they are sampled.
typedef struct Picture {
    const TextureChoice *choice;
    const Image *image; // a model's own, in place of the choice's
    Digest digest;      // of what it is; for a file, of its name until it has been read
    StoredTexture *textures;
    Sources sources;
    Error error;
} Picture;

static const TextureKeys *keys_of(const TextureChoice *choice) {
    return (const TextureKeys *)choice->draft.fields;
}

static Digest picture_digest(const TextureChoice *choice, const Geometry *model,
                             const Image *image) {
    const TextureKeys *keys = keys_of(choice);
    if (image) {
        size_t first_user = 0;
        while (model->parts[first_user].texture != image)
            first_user++;
        Digest digest = seen_key("model's picture", &model->digest, sizeof(Digest));
        DIGEST_ADD_NUMBERS(&digest, first_user);
        return digest;
    }
    if (choice->kind == CHOSE_FILE)
        return seen_file_key("picture", keys->file);
    if (choice->kind == CHOSE_PLAIN)
        return seen_key("plain", &choice->plain, sizeof choice->plain);
    Digest digest = seen_key("pattern", &keys->seed, sizeof keys->seed);
    digest_add_text(&digest, pattern_names[keys->pattern]);
    return digest;
}

static Picture *find_picture(Loader *loader, const TextureChoice *choice, const Geometry *model,
                             const Image *image) {
    const Digest digest = picture_digest(choice, model, image);
    bool is_new;
    Picture *picture = loader_once(loader, digest, sizeof *picture, &is_new);
    if (!picture || !is_new)
        return picture;
    picture->choice = choice;
    picture->image = image;
    picture->digest = digest;
    return loader_append(loader, &loader->pictures, picture) ? picture : NULL;
}

bool library_check_texture(Loader *loader, const TextureChoice *choice) {
    return choice->kind != CHOSE_FILE || find_picture(loader, choice, NULL, NULL);
}

static void set_digest(StoredTexture *stored, const Picture *picture) {
    stored->digest = picture->digest;
    DIGEST_ADD_NUMBERS(&stored->digest, stored->wrap, stored->filter, stored->decodes);
}

const StoredTexture *library_texture(Loader *loader, const TextureChoice *choice, bool decodes,
                                     const Geometry *geometry, const ModelPart *part) {
    const TextureKeys *keys = keys_of(choice);
    const TextureWrap wrap = part && !choice->sets_wrap ? part->wrap : keys->wrap;
    const TextureFilter filter = part && !choice->sets_filter ? part->filter : keys->filter;
    Picture *picture = find_picture(loader, choice, geometry, part ? part->texture : NULL);
    if (!picture)
        return NULL;
    for (StoredTexture *stored = picture->textures; stored; stored = stored->next)
        if (stored->wrap == wrap && stored->filter == filter && stored->decodes == decodes)
            return stored;
    StoredTexture *stored = loader_lasting(loader, 1, sizeof *stored);
    if (!stored || !loader_append(loader, &loader->store->textures, stored))
        return NULL;
    *stored = (StoredTexture){
        .next = picture->textures, .wrap = wrap, .filter = filter, .decodes = decodes};
    set_digest(stored, picture);
    picture->textures = stored;
    return stored;
}

static bool draw_plain(Image *image, Color color, Error *error) {
    const double parts[] = {color.r, color.g, color.b, color.a};
    if (!image_create(image, (ImageFormat){1, 1, 16, true}, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        ((uint16_t *)image->pixels)[i] = (uint16_t)(parts[i] * UINT16_MAX + 0.5);
    return true;
}

static bool make_image(Picture *picture, Image *image) {
    const TextureKeys *keys = keys_of(picture->choice);
    if (picture->choice->kind == CHOSE_PLAIN)
        return draw_plain(image, picture->choice->plain, &picture->error);
    if (picture->choice->kind == CHOSE_PATTERN)
        return pattern_draw(image, keys->pattern, (uint32_t)keys->seed, &picture->error);
    if (!image_file_load(image, keys->file, true, &picture->sources, &picture->error))
        return false;
    picture->digest = seen_key("file", &picture->sources.digest, sizeof(Digest));
    return true;
}

// Each picture keeps its own error, so that all of them can be reported.
static bool build_picture(void *context, int index, Error *error) {
    const Loader *loader = context;
    Picture *picture = loader->pictures.items[index];
    Image made = {0};
    bool ok = picture->image || make_image(picture, &made);
    for (StoredTexture *stored = picture->textures; ok && stored; stored = stored->next) {
        ok = texture_from_image(&stored->texture, picture->image ? picture->image : &made,
                                stored->wrap, stored->filter, stored->decodes, &picture->error);
        set_digest(stored, picture);
    }
    image_free(&made);
    if (ok)
        picture->error.kind = ERROR_NONE;
    else
        *error = picture->error;
    return ok || (loader->source->report && error->kind == ERROR_INPUT);
}

bool library_build_textures(Loader *loader) {
    bool ok = parallel_for((int)loader->pictures.count, build_picture, loader, &loader->error);
    for (size_t i = 0; i < loader->pictures.count; i++) {
        Picture *picture = loader->pictures.items[i];
        if (picture->error.kind != ERROR_NONE) {
            loader->error = picture->error;
            ok = loader_raise(loader, picture->choice->place);
        }
        ok &= loader_add_sources(loader, &picture->sources);
        sources_free(&picture->sources);
    }
    return ok;
}
