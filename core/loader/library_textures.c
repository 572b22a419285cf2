// Collects the textures that are asked for, then makes them all, a picture to a thread.
#include <stdio.h>

#include "core/image/convert.h"
#include "core/loader/library.h"
#include "core/os/parallel.h"
#include "core/texture/image_file.h"
#include "core/texture/patterns.h"

// The source of some textures, which differ in how they are sampled.
typedef struct TextureSource {
    const TextureChoice *choice;
    const Model *model; // if set, one of its images takes the place of the choice's picture
    int image;
    const char *missing; // if set, this is no picture but a material that was not found
    Digest digest;       // of what it is; for a file, of its name until it has been read
    StoredTexture *textures;
    Sources sources;
    Error error;
} TextureSource;

static Digest picture_digest(const TextureChoice *choice, const ModelTexture *own) {
    if (own) {
        const Model *model = &own->file->model;
        const ModelImage *image = &model->images.items[own->image];
        if (image->path && !image->adds_metal)
            return cache_file_key("model's picture file", image->path);
        Digest digest = cache_key("model's picture", &own->file->digest, sizeof(Digest));
        DIGEST_ADD_NUMBERS(&digest, own->image);
        return digest;
    }
    const TextureKeys *keys = texture_choice_keys(choice);
    if (choice->kind == TEXTURE_FILE)
        return cache_file_key("picture", keys->file);
    if (choice->kind == TEXTURE_PLAIN)
        return cache_key("plain", &choice->plain, sizeof choice->plain);
    Digest digest = cache_key("pattern", &keys->seed, sizeof keys->seed);
    digest_add_text(&digest, pattern_names[keys->pattern]);
    return digest;
}

static Digest with_conversion(Digest digest, const TextureChoice *choice) {
    const TextureKeys *keys = texture_choice_keys(choice);
    if (keys->convert != CONVERT_NONE)
        DIGEST_ADD_NUMBERS(&digest, keys->convert, keys->bumpiness);
    return digest;
}

static Digest source_digest(const TextureChoice *choice, const ModelTexture *own) {
    return with_conversion(picture_digest(choice, own), choice);
}

static TextureSource *find_source(Loader *loader, const TextureChoice *choice,
                                  const ModelTexture *own) {
    const Digest digest = source_digest(choice, own);
    bool is_new;
    TextureSource *source = loader_cached(loader, digest, sizeof *source, &is_new);
    if (!source || !is_new)
        return source;
    source->choice = choice;
    source->model = own ? &own->file->model : NULL;
    source->image = own ? own->image : MODEL_NONE;
    source->digest = digest;
    return loader_append(loader, &loader->texture_sources, source) ? source : NULL;
}

bool library_check_texture(Loader *loader, const TextureChoice *choice) {
    return choice->kind != TEXTURE_FILE || find_source(loader, choice, NULL);
}

bool library_add_missing(Loader *loader, const ModelMaterial *material) {
    bool is_new;
    TextureSource *source =
        loader_cached(loader, cache_address_key("missing", material), sizeof *source, &is_new);
    if (!source || !is_new)
        return source != NULL;
    source->missing = material->missing;
    return loader_append(loader, &loader->texture_sources, source);
}

static void set_digest(StoredTexture *stored, const TextureSource *source) {
    stored->digest = source->digest;
    DIGEST_ADD_NUMBERS(&stored->digest, stored->wrap, stored->filter, stored->decodes);
    if (stored->flips)
        digest_add_text(&stored->digest, "flipped");
    if (stored->premultiplies)
        digest_add_text(&stored->digest, "premultiplied");
}

// Of two wraps, the texture has the one that a shader could not imitate.
static TextureWrap wrap_of(const UvMapping *mapping) {
    const TextureWrap u = mapping->wrap[0], v = mapping->wrap[1];
    return u == WRAP_CLAMP || v == WRAP_REPEAT ? v : u;
}

const StoredTexture *library_texture(Loader *loader, const TextureChoice *choice, bool decodes,
                                     bool premultiplies, const ModelTexture *own) {
    const TextureKeys *keys = texture_choice_keys(choice);
    const TextureWrap wrap = own && !choice->sets_wrap ? wrap_of(&own->mapping) : keys->wrap;
    const TextureFilter filter = own && !choice->sets_filter ? own->filter : keys->filter;
    TextureSource *source = find_source(loader, choice, own);
    if (!source)
        return NULL;
    for (StoredTexture *stored = source->textures; stored; stored = stored->next)
        if (stored->wrap == wrap && stored->filter == filter && stored->decodes == decodes &&
            stored->flips == keys->flip && stored->premultiplies == premultiplies)
            return stored;
    StoredTexture *stored = loader_lasting(loader, 1, sizeof *stored);
    if (!stored || !loader_append(loader, &loader->store->textures, stored))
        return NULL;
    *stored = (StoredTexture){
        .next = source->textures, .wrap = wrap, .filter = filter, .decodes = decodes};
    stored->flips = keys->flip;
    stored->premultiplies = premultiplies;
    stored->from_model = own != NULL;
    set_digest(stored, source);
    source->textures = stored;
    return stored;
}

static bool draw_plain(Image *image, Color color, Error *error) {
    const double parts[] = {color.r, color.g, color.b, color.a};
    if (!image_create(image, (ImageFormat){1, 1, 16, true, IMAGE_COLOR}, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        ((uint16_t *)image->pixels)[i] = (uint16_t)(parts[i] * UINT16_MAX + 0.5);
    return true;
}

static bool make_picture(TextureSource *source, Image *image) {
    Error *error = &source->error;
    if (source->missing)
        return fail_input(error, "%s", source->missing);
    const TextureKeys *keys = texture_choice_keys(source->choice);
    if (!source->model && source->choice->kind == TEXTURE_PLAIN)
        return draw_plain(image, source->choice->plain, error);
    if (!source->model && source->choice->kind == TEXTURE_PATTERN)
        return pattern_draw(image, keys->pattern, (uint32_t)keys->seed, error);
    if (source->model
            ? !model_image_decode(source->model, source->image, image, &source->sources, error)
            : !image_file_load(image, keys->file, true, &source->sources, error))
        return false;
    if (source->sources.paths.count > 0)
        source->digest = cache_key(source->model ? "model's file" : "file", &source->sources.digest,
                                   sizeof(Digest));
    return true;
}

static bool make_image(TextureSource *source, Image *image) {
    if (!make_picture(source, image))
        return false;
    if (source->sources.paths.count > 0)
        source->digest = with_conversion(source->digest, source->choice);
    const TextureKeys *keys = texture_choice_keys(source->choice);
    return image_convert(image, keys->convert, keys->bumpiness, &source->error);
}

static bool lacks_model_input(const TextureSource *source) {
    return (source->model || source->missing) && source->error.kind == ERROR_INPUT;
}

// Each source keeps its own error, so that all of them can be reported.
static bool build_source(void *context, int index, Error *error) {
    const Loader *loader = context;
    TextureSource *source = loader->texture_sources.items[index];
    Image image = {0};
    bool ok = make_image(source, &image);
    for (StoredTexture *stored = source->textures; ok && stored; stored = stored->next) {
        ok = texture_from_image(&stored->texture, &image, stored->wrap, stored->filter,
                                stored->decodes, &source->error) &&
             (!stored->premultiplies || texture_premultiply(&stored->texture, &source->error));
        stored->premultiplies = stored->texture.premultiplied;
        set_digest(stored, source);
        if (ok && stored->flips)
            texture_flip(&stored->texture);
    }
    image_free(&image);
    if (ok)
        source->error.kind = ERROR_NONE;
    else
        *error = source->error;
    return ok || lacks_model_input(source) ||
           (loader->source->report && error->kind == ERROR_INPUT);
}

// Models tend to lose their textures together, so one message lists them.
static bool report_model_inputs(Loader *loader) {
    char list[sizeof loader->error.message - 400] = "", more[32] = "";
    size_t length = 0;
    int omitted = 0;
    for (size_t i = 0; i < loader->texture_sources.count; i++) {
        const TextureSource *source = loader->texture_sources.items[i];
        if (!lacks_model_input(source))
            continue;
        if (length > 0 && length + strlen(source->error.message) + 2 >= sizeof list)
            snprintf(more, sizeof more, "; and %d more", ++omitted);
        else
            length += snprintf(list + length, sizeof list - length, "%s%.*s", length ? "; " : "",
                               (int)sizeof list - 3, source->error.message);
    }
    return length == 0 ||
           loader_fail(
               loader, NULL,
               "%s%s. To draw without, give the object \"effect\": {\"type\": \"lambert\", "
               "\"texture\": \"white\"}, or give one material that effect under \"materials\"",
               list, more);
}

bool library_build_textures(Loader *loader) {
    bool ok =
        parallel_for((int)loader->texture_sources.count, build_source, loader, &loader->error);
    for (size_t i = 0; i < loader->texture_sources.count; i++) {
        TextureSource *source = loader->texture_sources.items[i];
        if (source->error.kind != ERROR_NONE && !lacks_model_input(source)) {
            loader->error = source->error;
            ok = loader_raise(loader, source->choice->place);
        }
        ok &= loader_add_sources(loader, &source->sources);
        sources_free(&source->sources);
    }
    return report_model_inputs(loader) && ok;
}

bool library_choice_image(const TextureChoice *choice, Image *image, Sources *sources,
                          Digest *digest, Error *error) {
    TextureSource source = {.choice = choice, .digest = source_digest(choice, NULL)};
    const bool ok = make_image(&source, image);
    *sources = source.sources;
    *digest = source.digest;
    *error = source.error;
    return ok;
}
