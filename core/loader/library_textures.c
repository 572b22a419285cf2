// Collects the textures that are asked for, then makes them all, a picture to a thread.
#include "core/loader/library.h"
#include "core/os/parallel.h"
#include "core/texture/image_file.h"
#include "core/texture/patterns.h"

// The source of some textures, which differ in how they are sampled.
typedef struct TextureSource {
    const TextureChoice *choice;
    const Image *image; // a model's own, in place of the choice's
    Digest digest;      // of what it is; for a file, of its name until it has been read
    StoredTexture *textures;
    Sources sources;
    Error error;
} TextureSource;

static const TextureKeys *keys_of(const TextureChoice *choice) {
    return (const TextureKeys *)choice->builder.fields;
}

static Digest source_digest(const TextureChoice *choice, const MeshAsset *model,
                            const Image *image) {
    const TextureKeys *keys = keys_of(choice);
    if (image) {
        size_t first_user = 0;
        while (model->parts[first_user].texture != image)
            first_user++;
        Digest digest = cache_key("model's picture", &model->digest, sizeof(Digest));
        DIGEST_ADD_NUMBERS(&digest, first_user);
        return digest;
    }
    if (choice->kind == TEXTURE_FILE)
        return cache_file_key("picture", keys->file);
    if (choice->kind == TEXTURE_PLAIN)
        return cache_key("plain", &choice->plain, sizeof choice->plain);
    Digest digest = cache_key("pattern", &keys->seed, sizeof keys->seed);
    digest_add_text(&digest, pattern_names[keys->pattern]);
    return digest;
}

static TextureSource *find_source(Loader *loader, const TextureChoice *choice,
                                  const MeshAsset *model, const Image *image) {
    const Digest digest = source_digest(choice, model, image);
    bool is_new;
    TextureSource *source = loader_cached(loader, digest, sizeof *source, &is_new);
    if (!source || !is_new)
        return source;
    source->choice = choice;
    source->image = image;
    source->digest = digest;
    return loader_append(loader, &loader->texture_sources, source) ? source : NULL;
}

bool library_check_texture(Loader *loader, const TextureChoice *choice) {
    return choice->kind != TEXTURE_FILE || find_source(loader, choice, NULL, NULL);
}

static void set_digest(StoredTexture *stored, const TextureSource *source) {
    stored->digest = source->digest;
    DIGEST_ADD_NUMBERS(&stored->digest, stored->wrap, stored->filter, stored->decodes);
    if (stored->flips)
        digest_add_text(&stored->digest, "flipped");
}

const StoredTexture *library_texture(Loader *loader, const TextureChoice *choice, bool decodes,
                                     const MeshAsset *asset, const ModelPart *part) {
    const TextureKeys *keys = keys_of(choice);
    const TextureWrap wrap = part && !choice->sets_wrap ? part->wrap : keys->wrap;
    const TextureFilter filter = part && !choice->sets_filter ? part->filter : keys->filter;
    TextureSource *source = find_source(loader, choice, asset, part ? part->texture : NULL);
    if (!source)
        return NULL;
    for (StoredTexture *stored = source->textures; stored; stored = stored->next)
        if (stored->wrap == wrap && stored->filter == filter && stored->decodes == decodes &&
            stored->flips == keys->flip)
            return stored;
    StoredTexture *stored = loader_lasting(loader, 1, sizeof *stored);
    if (!stored || !loader_append(loader, &loader->store->textures, stored))
        return NULL;
    *stored = (StoredTexture){
        .next = source->textures, .wrap = wrap, .filter = filter, .decodes = decodes};
    stored->flips = keys->flip;
    set_digest(stored, source);
    source->textures = stored;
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

static bool make_image(TextureSource *source, Image *image) {
    const TextureKeys *keys = keys_of(source->choice);
    if (source->choice->kind == TEXTURE_PLAIN)
        return draw_plain(image, source->choice->plain, &source->error);
    if (source->choice->kind == TEXTURE_PATTERN)
        return pattern_draw(image, keys->pattern, (uint32_t)keys->seed, &source->error);
    if (!image_file_load(image, keys->file, true, &source->sources, &source->error))
        return false;
    source->digest = cache_key("file", &source->sources.digest, sizeof(Digest));
    return true;
}

// Each source keeps its own error, so that all of them can be reported.
static bool build_source(void *context, int index, Error *error) {
    const Loader *loader = context;
    TextureSource *source = loader->texture_sources.items[index];
    Image made = {0};
    bool ok = source->image || make_image(source, &made);
    for (StoredTexture *stored = source->textures; ok && stored; stored = stored->next) {
        ok = texture_from_image(&stored->texture, source->image ? source->image : &made,
                                stored->wrap, stored->filter, stored->decodes, &source->error);
        set_digest(stored, source);
        if (ok && stored->flips)
            texture_flip(&stored->texture);
    }
    image_free(&made);
    if (ok)
        source->error.kind = ERROR_NONE;
    else
        *error = source->error;
    return ok || (loader->source->report && error->kind == ERROR_INPUT);
}

bool library_build_textures(Loader *loader) {
    bool ok =
        parallel_for((int)loader->texture_sources.count, build_source, loader, &loader->error);
    for (size_t i = 0; i < loader->texture_sources.count; i++) {
        TextureSource *source = loader->texture_sources.items[i];
        if (source->error.kind != ERROR_NONE) {
            loader->error = source->error;
            ok = loader_raise(loader, source->choice->place);
        }
        ok &= loader_add_sources(loader, &source->sources);
        sources_free(&source->sources);
    }
    return ok;
}

bool library_choice_image(const TextureChoice *choice, Image *image, Sources *sources,
                          Digest *digest, Error *error) {
    TextureSource source = {.choice = choice, .digest = source_digest(choice, NULL, NULL)};
    const bool ok = make_image(&source, image);
    *sources = source.sources;
    *digest = source.digest;
    *error = source.error;
    return ok;
}
