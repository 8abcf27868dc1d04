#include "client/view/glyphs.h"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>
#include <stb_image_resize.h>

#include "client/view/image.h"
#include "shared/base/memory.h"

enum { TEXTURE_PX = 1024, SIZE_MAX_PX = 255, SLOT_BITS = 12, SLOTS = 1 << SLOT_BITS };

typedef struct {
    uint64_t key; // 0 while free.
    Glyph glyph;
} Slot;

struct Glyphs {
    TTF_Font *fonts[FACE_ICONS];
    SDL_Surface *icons;
    SDL_Texture *texture;
    struct {
        Slot slots[SLOTS]; // A hash table, never over half full.
        int count;
        SDL_Rect shelf; // What is taken of the row being filled.
    } cache;
};

static TTF_Font *open_font(FcConfig *config, const char *description) {
    FcPattern *wanted = FcNameParse((const FcChar8 *)description);
    if (!wanted) return NULL;
    FcConfigSubstitute(config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcPattern *match = FcFontMatch(config, wanted, &result);
    FcPatternDestroy(wanted);
    if (!match) return NULL;

    FcChar8 *file;
    int index = 0;
    FcPatternGetInteger(match, FC_INDEX, 0, &index);
    const bool found = FcPatternGetString(match, FC_FILE, 0, &file) == FcResultMatch;
    TTF_Font *font = found ? TTF_OpenFontIndex((const char *)file, 12, index) : NULL;
    FcPatternDestroy(match);
    if (font) TTF_SetFontHinting(font, TTF_HINTING_LIGHT);
    return font;
}

static bool load(Glyphs *glyphs, SDL_Renderer *renderer, Error *error) {
    FcConfig *config = FcInitLoadConfigAndFonts();
    if (config) {
        glyphs->fonts[FACE_REGULAR] = open_font(config, "DejaVu Sans,sans-serif:semicondensed");
        glyphs->fonts[FACE_BOLD] = open_font(config, "DejaVu Sans,sans-serif:semicondensed:bold");
        FcConfigDestroy(config);
    }
    if (!glyphs->fonts[FACE_REGULAR] || !glyphs->fonts[FACE_BOLD])
        return FAIL(error, "found no font: install one, such as fonts-dejavu-core");

    glyphs->texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888,
                                        SDL_TEXTUREACCESS_STATIC, TEXTURE_PX, TEXTURE_PX);
    if (!glyphs->texture) return FAIL(error, "cannot make a texture: %s", SDL_GetError());
    SDL_SetTextureBlendMode(glyphs->texture, SDL_BLENDMODE_BLEND);
    glyphs->icons = image_load("art/icons.png", ICON_PX, ICON_COUNT * ICON_PX, error);
    return glyphs->icons != NULL;
}

Glyphs *glyphs_create(SDL_Renderer *renderer, Error *error) {
    if (TTF_Init() != 0) {
        error_format(error, "cannot start SDL_ttf: %s", TTF_GetError());
        return NULL;
    }
    Glyphs *glyphs = NEW(Glyphs, 1);
    if (load(glyphs, renderer, error)) return glyphs;
    glyphs_destroy(glyphs);
    return NULL;
}

void glyphs_destroy(Glyphs *glyphs) {
    if (!glyphs) return;
    if (glyphs->texture) SDL_DestroyTexture(glyphs->texture);
    SDL_FreeSurface(glyphs->icons);
    for (size_t i = 0; i < COUNT_OF(glyphs->fonts); i++)
        TTF_CloseFont(glyphs->fonts[i]);
    TTF_Quit();
    memory_free(glyphs);
}

SDL_Texture *glyphs_texture(const Glyphs *glyphs) { return glyphs->texture; }

static uint32_t *pixel_at(const SDL_Surface *surface, int x, int y) {
    return (uint32_t *)surface->pixels + y * (surface->pitch / (int)sizeof(uint32_t)) + x;
}

static SDL_Surface *render_icon(const Glyphs *glyphs, Icon icon, int size_px) {
    SDL_Surface *scaled =
        SDL_CreateRGBSurfaceWithFormat(0, size_px, size_px, 32, SDL_PIXELFORMAT_RGBA32);
    if (!scaled) return NULL;
    stbir_resize_uint8_generic((const uint8_t *)pixel_at(glyphs->icons, 0, (int)icon * ICON_PX),
                               ICON_PX, ICON_PX, 0, scaled->pixels, size_px, size_px, scaled->pitch,
                               4, 3, 0, STBIR_EDGE_CLAMP, STBIR_FILTER_BOX, STBIR_COLORSPACE_LINEAR,
                               NULL);
    SDL_Surface *converted = SDL_ConvertSurfaceFormat(scaled, SDL_PIXELFORMAT_ARGB8888, 0);
    SDL_FreeSurface(scaled);
    return converted;
}

// NULL for a letter that shows nothing.
static SDL_Surface *render_letter(TTF_Font *font, uint32_t code, int size_px, Glyph *glyph) {
    int left_px = 0;
    TTF_SetFontSize(font, size_px);
    TTF_GlyphMetrics32(font, code, &left_px, NULL, NULL, NULL, &glyph->advance_px);
    glyph->offset_px = (SDL_Point){MIN(left_px, 0), -TTF_FontAscent(font)};
    return TTF_RenderGlyph32_Blended(font, code, (SDL_Color){255, 255, 255, 255});
}

// Colours a white glyph, and returns the part that is not clear.
static SDL_Rect dye(const SDL_Surface *surface, Colour colour) {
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

// SDL finishes queued copies from a texture before it changes it, so starting again is safe.
static SDL_Rect reserve(Glyphs *glyphs, int width_px, int height_px) {
    SDL_Rect *shelf = &glyphs->cache.shelf;
    if (shelf->w + width_px > TEXTURE_PX) *shelf = (SDL_Rect){.y = shelf->y + shelf->h};
    if (shelf->y + height_px > TEXTURE_PX || glyphs->cache.count == SLOTS / 2)
        memset(&glyphs->cache, 0, sizeof glyphs->cache);
    const SDL_Rect place = {shelf->w, shelf->y, width_px, height_px};
    shelf->w += width_px;
    shelf->h = MAX(shelf->h, height_px);
    glyphs->cache.count++;
    return place;
}

static Glyph render(Glyphs *glyphs, Face face, uint32_t code, int size_px, Colour colour) {
    Glyph glyph = {0};
    SDL_Surface *surface = face == FACE_ICONS
                               ? render_icon(glyphs, (Icon)code, size_px)
                               : render_letter(glyphs->fonts[face], code, size_px, &glyph);
    const SDL_Rect inked = surface ? dye(surface, colour) : (SDL_Rect){0};
    glyph.source = reserve(glyphs, inked.w, inked.h);
    glyph.offset_px.x += inked.x;
    glyph.offset_px.y += inked.y;
    if (surface)
        SDL_UpdateTexture(glyphs->texture, &glyph.source, pixel_at(surface, inked.x, inked.y),
                          surface->pitch);
    SDL_FreeSurface(surface);
    return glyph;
}

static Slot *slot_for(Glyphs *glyphs, uint64_t key) {
    uint64_t index = key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS);
    while (glyphs->cache.slots[index].key != 0 && glyphs->cache.slots[index].key != key)
        index = (index + 1) % SLOTS;
    return &glyphs->cache.slots[index];
}

Glyph glyphs_find(Glyphs *glyphs, Face face, uint32_t code, int size_px, Colour colour) {
    size_px = CLAMP(size_px, 1, SIZE_MAX_PX);
    const uint64_t key =
        (uint64_t)colour << 32 | (uint32_t)size_px << 24 | (uint32_t)face << 21 | code;
    const Slot *slot = slot_for(glyphs, key);
    if (slot->key == key) return slot->glyph;
    const Glyph glyph = render(glyphs, face, code, size_px, colour); // Which may empty the table.
    *slot_for(glyphs, key) = (Slot){key, glyph};
    return glyph;
}
