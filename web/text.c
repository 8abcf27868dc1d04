// Stands in for client/view/ui/fonts.c and script.c. The browser shapes and draws the text.
#include "client/view/ui/fonts.h"
#include "client/view/ui/script.h"
#include "shared/base/memory.h"
#include "web/browser.h"

struct Fonts {
    TextBox box;
};

Fonts *fonts_create(Error *error) {
    (void)error;
    return NEW(Fonts, 1);
}

void fonts_destroy(Fonts *fonts) { memory_free(fonts); }

// The canvas has red first and SDL has blue first, which is all the same for white.
RenderedPiece fonts_render(Fonts *fonts, bool bold, Piece piece, int size_px) {
    TextBox *box = &fonts->box;
    browser_draw_text(piece.text, piece.size, bold, size_px, piece.right_to_left, box);
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, box->width_px, box->height_px, 32,
                                                          SDL_PIXELFORMAT_ARGB8888);
    if (surface) browser_read_text(surface->pixels);
    return (RenderedPiece){surface, {box->left_px, box->top_px}, box->advance_px};
}

// Scripts of one kind count as one, since the browser picks a font for each letter itself.
Script script_of(uint32_t code) {
    const ScriptKind kind = (ScriptKind)browser_script_kind(code);
    return (Script){kind, kind};
}
