#include "client/view/ui/image.h"

#include <stb_image.h>
#include <stb_image_write.h>

SDL_Surface *image_load(Path path, int width_px, int height_px, Error *error) {
    int width, height;
    uint8_t *rgba = stbi_load(path.text, &width, &height, NULL, 4);
    if (!rgba) {
        error_format(error, "cannot load %s: %s", path.text, stbi_failure_reason());
        return NULL;
    }
    SDL_Surface *surface = NULL;
    if (width != width_px || height != height_px)
        error_format(error, "%s is from another version of the game", path.text);
    else if (!(surface =
                   SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGBA32)))
        error_format(error, "cannot load %s: %s", path.text, SDL_GetError());
    else
        memcpy(surface->pixels, rgba, (size_t)surface->pitch * (size_t)height);
    stbi_image_free(rgba);
    return surface;
}

SDL_Texture *image_load_texture(SDL_Renderer *renderer, Path path, SDL_Point size_px,
                                Error *error) {
    SDL_Surface *surface = image_load(path, size_px.x, size_px.y, error);
    if (!surface) return NULL;
    SDL_Texture *texture = SDL_CreateTextureFromSurface(renderer, surface);
    if (!texture) error_format(error, "cannot make a texture: %s", SDL_GetError());
    SDL_FreeSurface(surface);
    return texture;
}

static void append(void *context, void *data, int size) {
    Bytes *bytes = context;
    bytes->data = memory_resize(bytes->data, bytes->size + (size_t)size, 1);
    memcpy(bytes->data + bytes->size, data, (size_t)size);
    bytes->size += (size_t)size;
}

bool image_save(const uint8_t *bytes, int width_px, int height_px, int channel_count,
                const char *path, Error *error) {
    // Trying every filter on each row takes twice as long, for files of about the same size.
    stbi_write_force_png_filter = 1; // PNG's Sub filter.
    stbi_write_png_compression_level = 5;
    Bytes png = {0};
    const bool saved =
        stbi_write_png_to_func(append, &png, width_px, height_px, channel_count, bytes, 0)
            ? file_write(path, png.data, png.size, WRITE_REPLACE, error)
            : FAIL(error, "cannot encode %s", path);
    bytes_free(&png);
    return saved;
}

bool image_save_frame(SDL_Renderer *renderer, const char *path, Error *error) {
    int width, height;
    SDL_GetRendererOutputSize(renderer, &width, &height);
    Bytes rgb = bytes_alloc((size_t)width * (size_t)height * 3);
    const bool saved =
        SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGB24, rgb.data, width * 3) == 0
            ? image_save(rgb.data, width, height, 3, path, error)
            : FAIL(error, "cannot read the frame back: %s", SDL_GetError());
    bytes_free(&rgb);
    return saved;
}
