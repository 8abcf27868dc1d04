#include "client/view/ui/fonts.h"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>
#include <hb.h>
#include <utf8proc.h>

#include "client/view/ui/script.h"
#include "shared/base/memory.h"
#include "shared/base/util.h"

enum { OPEN_MAX = 12 };

typedef struct {
    const FcPattern *pattern;
    TTF_Font *font; // NULL if it would not open.
} OpenFont;

struct Fonts {
    FcFontSet *choices[2];   // Regular and bold, each with the best first.
    OpenFont open[OPEN_MAX]; // When all are in use, the oldest is replaced.
    unsigned opened_count;
};

static FcFontSet *sort_fonts(FcConfig *config, const char *description) {
    FcPattern *wanted = FcNameParse((const FcChar8 *)description);
    if (!wanted) return NULL;
    FcConfigSubstitute(config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcFontSet *choices = FcFontSort(config, wanted, FcTrue, NULL, &result);
    FcPatternDestroy(wanted);
    return choices;
}

static TTF_Font *open_font(Fonts *fonts, const FcPattern *pattern) {
    for (const OpenFont *open = fonts->open; open < fonts->open + OPEN_MAX; open++)
        if (open->pattern == pattern) return open->font;
    OpenFont *open = &fonts->open[fonts->opened_count++ % OPEN_MAX];
    TTF_CloseFont(open->font);
    FcChar8 *file;
    int index = 0;
    FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
    const bool found = FcPatternGetString(pattern, FC_FILE, 0, &file) == FcResultMatch;
    *open = (OpenFont){pattern, found ? TTF_OpenFontIndex((const char *)file, 12, index) : NULL};
    if (open->font) TTF_SetFontHinting(open->font, TTF_HINTING_LIGHT);
    return open->font;
}

// A bitmap font, such as colour emoji, can be neither scaled nor coloured.
static bool can_draw(const FcPattern *pattern, uint32_t code) {
    FcCharSet *letters;
    FcBool outline = FcFalse;
    FcPatternGetBool(pattern, FC_OUTLINE, 0, &outline);
    return outline && FcPatternGetCharSet(pattern, FC_CHARSET, 0, &letters) == FcResultMatch &&
           FcCharSetHasChar(letters, code);
}

static TTF_Font *first_with(Fonts *fonts, const FcFontSet *choices, uint32_t code) {
    TTF_Font *font = NULL;
    for (int i = 0; choices && !font && i < choices->nfont; i++)
        if (can_draw(choices->fonts[i], code)) font = open_font(fonts, choices->fonts[i]);
    return font;
}

// The font lasts until the next call.
static TTF_Font *fonts_find(Fonts *fonts, bool bold, uint32_t code) {
    TTF_Font *font = first_with(fonts, fonts->choices[bold], code);
    return font ? font : first_with(fonts, fonts->choices[bold], '?');
}

RenderedPiece fonts_render(Fonts *fonts, bool bold, Piece piece, int size_px) {
    RenderedPiece out = {0};
    TTF_Font *font = fonts_find(fonts, bold, piece.first_code);
    if (!font) return out;
    char text[PIECE_SIZE_MAX + 1] = "", script[5] = "";
    memcpy(text, piece.text, piece.size);
    hb_tag_to_string(script_of(piece.first_code).id, script);
    TTF_SetFontSize(font, size_px);
    TTF_SetFontScriptName(font, script);
    TTF_SetFontDirection(font, piece.right_to_left ? TTF_DIRECTION_RTL : TTF_DIRECTION_LTR);

    // SDL_ttf measures a string by its ink, so only a lone letter's overhang is known.
    int left_px = 0;
    uint8_t lone[4];
    if ((size_t)utf8proc_encode_char((int32_t)piece.first_code, lone) == piece.size)
        TTF_GlyphMetrics32(font, piece.first_code, &left_px, NULL, NULL, NULL, &out.advance_px);
    else
        TTF_SizeUTF8(font, text, &out.advance_px, NULL);
    out.offset_px = (SDL_Point){MIN(left_px, 0), -TTF_FontAscent(font)};
    out.surface = TTF_RenderUTF8_Blended(font, text, (SDL_Color){255, 255, 255, 255});
    return out;
}

Fonts *fonts_create(Error *error) {
    if (TTF_Init() != 0) {
        error_format(error, "cannot start SDL_ttf: %s", TTF_GetError());
        return NULL;
    }
    Fonts *fonts = NEW(Fonts, 1);
    FcConfig *config = FcInitLoadConfigAndFonts();
    if (config) {
        fonts->choices[false] = sort_fonts(config, "DejaVu Sans,sans-serif:semicondensed");
        fonts->choices[true] = sort_fonts(config, "DejaVu Sans,sans-serif:semicondensed:bold");
        FcConfigDestroy(config);
    }
    if (fonts_find(fonts, false, '?') && fonts_find(fonts, true, '?')) return fonts;
    error_format(error, "found no font: install one, such as fonts-dejavu-extra");
    fonts_destroy(fonts);
    return NULL;
}

void fonts_destroy(Fonts *fonts) {
    if (!fonts) return;
    for (size_t i = 0; i < OPEN_MAX; i++)
        TTF_CloseFont(fonts->open[i].font);
    for (size_t i = 0; i < COUNT_OF(fonts->choices); i++)
        if (fonts->choices[i]) FcFontSetDestroy(fonts->choices[i]);
    TTF_Quit();
    memory_free(fonts);
}
