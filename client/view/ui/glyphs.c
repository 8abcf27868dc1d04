#include "client/view/ui/glyphs.h"

#include <stb_image_resize.h>
#include <xxhash.h>

#include "client/view/ui/fonts.h"
#include "client/view/ui/image.h"
#include "shared/base/memory.h"

enum { TEXTURE_PX = 1024, SIZE_MAX_PX = 255, SLOT_BITS = 12, SLOTS = 1 << SLOT_BITS };

typedef struct {
    uint64_t key; // 0 while free.
    Glyph glyph;
} Slot;

struct Glyphs {
    Fonts *fonts;
    SDL_Surface *icons;
    const SDL_Surface *game_icons; // Or NULL.
    SDL_Texture *texture;
    struct {
        Slot slots[SLOTS]; // A hash table, never over half full.
        int count;
        SDL_Rect row; // The used part of the row that is being filled.
    } cache;
};

static bool load(Glyphs *glyphs, SDL_Renderer *renderer, Error *error) {
    glyphs->fonts = fonts_create(error);
    if (!glyphs->fonts) return false;
    glyphs->texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888,
                                        SDL_TEXTUREACCESS_STATIC, TEXTURE_PX, TEXTURE_PX);
    if (!glyphs->texture) return FAIL(error, "cannot make a texture: %s", SDL_GetError());
    SDL_SetTextureBlendMode(glyphs->texture, SDL_BLENDMODE_BLEND);
    glyphs->icons =
        image_load(path_of_content("art/icons.png"), ICON_PX, FIRST_GAME_ICON * ICON_PX, error);
    return glyphs->icons != NULL;
}

Glyphs *glyphs_create(SDL_Renderer *renderer, Error *error) {
    Glyphs *glyphs = NEW(Glyphs, 1);
    if (load(glyphs, renderer, error)) return glyphs;
    glyphs_destroy(glyphs);
    return NULL;
}

void glyphs_destroy(Glyphs *glyphs) {
    if (!glyphs) return;
    if (glyphs->texture) SDL_DestroyTexture(glyphs->texture);
    SDL_FreeSurface(glyphs->icons);
    fonts_destroy(glyphs->fonts);
    memory_free(glyphs);
}

SDL_Texture *glyphs_texture(const Glyphs *glyphs) { return glyphs->texture; }

void glyphs_use_game_icons(Glyphs *glyphs, const SDL_Surface *icons) {
    if (icons != glyphs->game_icons) memset(&glyphs->cache, 0, sizeof glyphs->cache);
    glyphs->game_icons = icons;
}

static uint32_t *pixel_at(const SDL_Surface *surface, int x, int y) {
    return (uint32_t *)surface->pixels + y * (surface->pitch / (int)sizeof(uint32_t)) + x;
}

static SDL_Surface *render_icon(const Glyphs *glyphs, Icon icon, int size_px) {
    const SDL_Surface *sheet = icon < FIRST_GAME_ICON ? glyphs->icons : glyphs->game_icons;
    const int top_px = (icon < FIRST_GAME_ICON ? icon : icon - FIRST_GAME_ICON) * ICON_PX;
    if (!sheet || top_px >= sheet->h) return NULL;
    SDL_Surface *scaled =
        SDL_CreateRGBSurfaceWithFormat(0, size_px, size_px, 32, SDL_PIXELFORMAT_RGBA32);
    if (!scaled) return NULL;
    stbir_resize_uint8_generic((const uint8_t *)pixel_at(sheet, 0, top_px), ICON_PX, ICON_PX, 0,
                               scaled->pixels, size_px, size_px, scaled->pitch, 4, 3, 0,
                               STBIR_EDGE_CLAMP, STBIR_FILTER_BOX, STBIR_COLORSPACE_LINEAR, NULL);
    SDL_Surface *converted = SDL_ConvertSurfaceFormat(scaled, SDL_PIXELFORMAT_ARGB8888, 0);
    SDL_FreeSurface(scaled);
    return converted;
}

// Colours a white glyph, and returns the part that is not clear.
static SDL_Rect colour_glyph(const SDL_Surface *surface, Colour colour) {
    SDL_Rect inked = {0};
    for (int y = 0; y < MIN(surface->h, TEXTURE_PX); y++) {
        for (int x = 0; x < MIN(surface->w, TEXTURE_PX); x++) {
            uint32_t *pixel = pixel_at(surface, x, y);
            if (*pixel >> 24) SDL_UnionRect(&inked, &(SDL_Rect){x, y, 1, 1}, &inked);
            *pixel = colour_faded(colour, (float)(*pixel >> 24) / 255);
        }
    }
    return inked;
}

// SDL finishes queued copies from a texture before it changes it, so clearing the atlas is safe.
static SDL_Rect reserve(Glyphs *glyphs, int width_px, int height_px) {
    SDL_Rect *row = &glyphs->cache.row;
    if (row->w + width_px > TEXTURE_PX) *row = (SDL_Rect){.y = row->y + row->h};
    if (row->y + height_px > TEXTURE_PX || glyphs->cache.count == SLOTS / 2)
        memset(&glyphs->cache, 0, sizeof glyphs->cache);
    const SDL_Rect place = {row->w, row->y, width_px, height_px};
    row->w += width_px;
    row->h = MAX(row->h, height_px);
    glyphs->cache.count++;
    return place;
}

static Slot *slot_for(Glyphs *glyphs, uint64_t key) {
    uint64_t index = key >> (64 - SLOT_BITS);
    while (glyphs->cache.slots[index].key != 0 && glyphs->cache.slots[index].key != key)
        index = (index + 1) % SLOTS;
    return &glyphs->cache.slots[index];
}

// Takes the surface, which may be NULL.
static Glyph keep(Glyphs *glyphs, uint64_t key, Glyph glyph, SDL_Surface *surface, Colour colour) {
    const SDL_Rect inked = surface ? colour_glyph(surface, colour) : (SDL_Rect){0};
    glyph.source = reserve(glyphs, inked.w, inked.h); // This may clear the table.
    glyph.offset_px.x += inked.x;
    glyph.offset_px.y += inked.y;
    if (surface)
        SDL_UpdateTexture(glyphs->texture, &glyph.source, pixel_at(surface, inked.x, inked.y),
                          surface->pitch);
    SDL_FreeSurface(surface);
    *slot_for(glyphs, key) = (Slot){key, glyph};
    return glyph;
}

static uint64_t key_of(const void *bytes, size_t size, Face face, int size_px, Colour colour) {
    const uint64_t style = (uint64_t)colour << 32 | (uint32_t)size_px << 8 | (uint32_t)face;
    return XXH3_64bits_withSeed(bytes, size, style * UINT64_C(0x9e3779b97f4a7c15)) | 1;
}

Glyph glyphs_find_icon(Glyphs *glyphs, Icon icon, int size_px, Colour colour) {
    size_px = CLAMP(size_px, 1, SIZE_MAX_PX);
    const uint64_t key = key_of(&icon, sizeof icon, FACE_ICONS, size_px, colour);
    const Slot *slot = slot_for(glyphs, key);
    if (slot->key == key) return slot->glyph;
    return keep(glyphs, key, (Glyph){0}, render_icon(glyphs, icon, size_px), colour);
}

Glyph glyphs_find_piece(Glyphs *glyphs, Face face, Piece piece, int size_px, Colour colour) {
    size_px = CLAMP(size_px, 1, SIZE_MAX_PX);
    const uint64_t key = key_of(piece.text, piece.size, face, size_px, colour);
    const Slot *slot = slot_for(glyphs, key);
    if (slot->key == key) return slot->glyph;
    const RenderedPiece rendered = fonts_render(glyphs->fonts, face == FACE_BOLD, piece, size_px);
    const Glyph glyph = {.offset_px = rendered.offset_px, .advance_px = rendered.advance_px};
    return keep(glyphs, key, glyph, rendered.surface, colour);
}
