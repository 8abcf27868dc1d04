#include "client/view/ui/ui.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { CORNER_RADIUS = 6 };

#define ELLIPSIS piece_at("…")
#define LINE_SPACING 1.4f
#define CAPITAL_HEIGHT 0.73f // Of the font's size.

Ui ui_for_area(SDL_Renderer *renderer, Glyphs *glyphs, int width_px, int height_px) {
    // Text is hard to read below a scale of 0.8, at which 620 x 400 pixels hold 775 x 500 points.
    const float scale = MAX(0.8f, MIN((float)width_px / 1280, (float)height_px / 720));
    return (Ui){.renderer = renderer,
                .glyphs = glyphs,
                .px_per_point = scale,
                .width = (float)width_px / scale,
                .height = (float)height_px / scale,
                .opacity = 1};
}

Ui ui_scaled(const Ui *ui, float px_per_point) {
    Ui scaled = *ui;
    scaled.px_per_point = px_per_point;
    scaled.width = roundf(ui->width * ui->px_per_point) / px_per_point;
    scaled.height = roundf(ui->height * ui->px_per_point) / px_per_point;
    return scaled;
}

Box ui_whole(const Ui *ui) { return (Box){0, 0, ui->width, ui->height}; }

Box ui_centred(const Ui *ui, float y, float width, float height) {
    return (Box){(ui->width - width) / 2, y, width, height};
}

Box ui_clear_of_players(const Ui *ui, Box box) {
    enum { REACH = 44 }; // Of a player's body and name.
    const bool upper = box.y + box.height / 2 < ui->height / 2;
    for (uint8_t i = 0; i < ui->player_count; i++) {
        const float x = ui->players_px[i].x / ui->px_per_point,
                    y = ui->players_px[i].y / ui->px_per_point;
        if (x > box.x - REACH && x < box.x + box.width + REACH && y > box.y - REACH &&
            y < box.y + box.height + REACH)
            box.y = upper ? y + REACH : y - REACH - box.height;
    }
    return box;
}

static int to_px(const Ui *ui, float points) { return (int)lroundf(points * ui->px_per_point); }

// Rounds the edges rather than the size, so that boxes which touch leave no gap.
SDL_Rect ui_rect(const Ui *ui, Box box) {
    const int x = to_px(ui, box.x), y = to_px(ui, box.y);
    return (SDL_Rect){x, y, to_px(ui, box.x + box.width) - x, to_px(ui, box.y + box.height) - y};
}

void ui_set_draw_colour(SDL_Renderer *renderer, Colour colour) {
    const uint8_t alpha = (uint8_t)(colour >> 24);
    SDL_SetRenderDrawBlendMode(renderer, alpha == 255 ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(renderer, (uint8_t)(colour >> 16), (uint8_t)(colour >> 8),
                           (uint8_t)colour, alpha);
}

static void fill_rect(const Ui *ui, SDL_Rect rect, Colour colour) {
    if (SDL_RectEmpty(&rect)) return;
    ui_set_draw_colour(ui->renderer, colour_faded(colour, ui->opacity));
    SDL_RenderFillRect(ui->renderer, &rect);
}

static void copy_part(const Ui *ui, SDL_Rect source, int x_px, int y_px) {
    if (SDL_RectEmpty(&source)) return;
    SDL_Texture *texture = glyphs_texture(ui->glyphs);
    SDL_SetTextureAlphaMod(texture, (uint8_t)(255 * ui->opacity));
    SDL_RenderCopy(ui->renderer, texture, &source, &(SDL_Rect){x_px, y_px, source.w, source.h});
}

static void copy_glyph(const Ui *ui, Glyph glyph, int x_px, int y_px) {
    copy_part(ui, glyph.source, x_px + glyph.offset_px.x, y_px + glyph.offset_px.y);
}

void ui_fill(const Ui *ui, Box box, Colour colour) { fill_rect(ui, ui_rect(ui, box), colour); }

void ui_panel(const Ui *ui, Box box, Colour colour) {
    if (ui->solid && colour == COLOUR_PANEL) colour = COLOUR_CARD;
    const SDL_Rect rect = ui_rect(ui, box);
    const int radius = MIN(to_px(ui, CORNER_RADIUS), MIN(rect.w, rect.h) / 2);
    const SDL_Rect disc = glyphs_find_icon(ui->glyphs, ICON_DISC, 2 * radius, colour).source;
    for (int lower = 0; lower < 2; lower++) {
        const int y = rect.y + lower * (rect.h - radius);
        for (int right = 0; right < 2; right++) {
            const SDL_Rect quarter = {disc.x + right * radius, disc.y + lower * radius, radius,
                                      radius};
            copy_part(ui, quarter, rect.x + right * (rect.w - radius), y);
        }
        fill_rect(ui, (SDL_Rect){rect.x + radius, y, rect.w - 2 * radius, radius}, colour);
    }
    fill_rect(ui, (SDL_Rect){rect.x, rect.y + radius, rect.w, rect.h - 2 * radius}, colour);
}

void ui_card(const Ui *ui, Box box, Colour accent) {
    ui_panel(ui, box, COLOUR_CARD);
    ui_fill(ui, (Box){box.x + CORNER_RADIUS, box.y, box.width - 2 * CORNER_RADIUS, 2}, accent);
}

void ui_bar(const Ui *ui, Box box, float share, Colour colour) {
    ui_panel(ui, box, COLOUR_TRACK);
    box.width *= CLAMP(share, 0, 1);
    ui_panel(ui, box, colour);
}

void ui_edge_glow(const Ui *ui, Colour colour) {
    enum { RINGS = 10 };
    const int step = to_px(ui, 2);
    SDL_Rect ring = ui_rect(ui, ui_whole(ui));
    for (int i = RINGS; i > 0; i--) {
        const Colour faded = colour_faded(colour, 0.6f * (float)(i * i) / (RINGS * RINGS));
        const SDL_Rect inner = {ring.x + step, ring.y + step, ring.w - 2 * step, ring.h - 2 * step};
        fill_rect(ui, (SDL_Rect){ring.x, ring.y, ring.w, step}, faded);
        fill_rect(ui, (SDL_Rect){ring.x, inner.y + inner.h, ring.w, step}, faded);
        fill_rect(ui, (SDL_Rect){ring.x, inner.y, step, inner.h}, faded);
        fill_rect(ui, (SDL_Rect){inner.x + inner.w, inner.y, step, inner.h}, faded);
        ring = inner;
    }
}

void ui_picture(const Ui *ui, Box box, SDL_Texture *texture, SDL_Rect source) {
    const SDL_Rect rect = ui_rect(ui, box);
    SDL_RenderCopy(ui->renderer, texture, &source, &rect);
}

void ui_icon(const Ui *ui, float centre_x, float centre_y, float size, Icon icon, Colour colour) {
    const int size_px = to_px(ui, size);
    copy_glyph(ui, glyphs_find_icon(ui->glyphs, icon, size_px, colour),
               to_px(ui, centre_x) - size_px / 2, to_px(ui, centre_y) - size_px / 2);
}

static Glyph glyph_of(const Ui *ui, TextStyle style, Piece piece) {
    return glyphs_find_piece(ui->glyphs, style.face, piece, to_px(ui, style.size), style.colour);
}

// Steps past one piece.
static Glyph next_glyph(const Ui *ui, TextStyle style, const char **text) {
    const Piece piece = piece_at(*text);
    *text += piece.size;
    return glyph_of(ui, style, piece);
}

static int width_px_of(const Ui *ui, TextStyle style, const char *text, const char *end) {
    int width_px = 0;
    while (text < end)
        width_px += next_glyph(ui, style, &text).advance_px;
    return width_px;
}

typedef struct {
    const char *start, *end;
    int width_px;
    bool cut; // Whether an ellipsis follows, which the width includes.
} Line;

// The longest start of `text` that fits, and at least one piece.
static Line fit(const Ui *ui, TextStyle style, const char *text, int room_px) {
    Line line = {.start = text, .end = text};
    while (*text) {
        const int width_px = line.width_px + next_glyph(ui, style, &text).advance_px;
        if (width_px > room_px && line.end > line.start) break;
        line.end = text;
        line.width_px = width_px;
    }
    return line;
}

static int room_px_of(const Ui *ui, TextStyle style) {
    return to_px(ui, style.width_max > 0 ? style.width_max : ui->width);
}

static Line fit_or_cut(const Ui *ui, TextStyle style, const char *text) {
    Line line = fit(ui, style, text, room_px_of(ui, style));
    if (*line.end == '\0') return line;
    const int ellipsis_px = glyph_of(ui, style, ELLIPSIS).advance_px;
    line = fit(ui, style, text, room_px_of(ui, style) - ellipsis_px);
    line.width_px += ellipsis_px;
    line.cut = true;
    return line;
}

// Takes the next line off `text`, ending it at a space if there is one.
static Line wrap(const Ui *ui, TextStyle style, const char **text) {
    Line line = fit(ui, style, *text, room_px_of(ui, style));
    const char *space = *line.end ? memrchr(*text, ' ', (size_t)(line.end - *text) + 1) : NULL;
    if (space) {
        line.width_px -= width_px_of(ui, style, space, line.end);
        line.end = space;
    }
    *text = line.end + strspn(line.end, " ");
    return line;
}

// Returns where the pen ends.
static int draw_span(const Ui *ui, TextStyle style, const char *text, const char *end,
                     SDL_Point pen_px) {
    while (text < end) {
        const Glyph glyph = next_glyph(ui, style, &text);
        copy_glyph(ui, glyph, pen_px.x, pen_px.y);
        pen_px.x += glyph.advance_px;
    }
    return pen_px.x;
}

// Draws from the right, a word at a time, so that a number among the words keeps its digit order.
static int draw_backwards(const Ui *ui, TextStyle style, const char *text, const char *end,
                          SDL_Point pen_px) {
    const int right_px = pen_px.x += width_px_of(ui, style, text, end);
    for (const char *next; text < end; text = next) {
        next = text + word_size(text, end);
        pen_px.x -= width_px_of(ui, style, text, next);
        draw_span(ui, style, text, next, pen_px);
    }
    return right_px;
}

static void draw_line(const Ui *ui, float x, float y, TextStyle style, Line line) {
    SDL_Point pen_px = {to_px(ui, x) - line.width_px * (int)style.align / ALIGN_RIGHT,
                        to_px(ui, y + style.size * CAPITAL_HEIGHT / 2)};
    for (const char *text = line.start; text < line.end;) {
        const Piece run = run_at(text, line.end);
        pen_px.x = (run.right_to_left ? draw_backwards : draw_span)(ui, style, text,
                                                                    text + run.size, pen_px);
        text += run.size;
    }
    if (line.cut) copy_glyph(ui, glyph_of(ui, style, ELLIPSIS), pen_px.x, pen_px.y);
}

float ui_text(const Ui *ui, float x, float y, TextStyle style, const char *text) {
    const Line line = fit_or_cut(ui, style, text);
    draw_line(ui, x, y, style, line);
    return (float)line.width_px / ui->px_per_point;
}

float ui_print(const Ui *ui, float x, float y, TextStyle style, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return ui_text(ui, x, y, style, text);
}

float ui_text_width(const Ui *ui, TextStyle style, const char *text) {
    return (float)fit_or_cut(ui, style, text).width_px / ui->px_per_point;
}

void ui_paragraph(const Ui *ui, float x, float top, TextStyle style, const char *text) {
    for (int row = 0; *text; row++)
        draw_line(ui, x, top + ((float)row + 0.5f) * style.size * LINE_SPACING, style,
                  wrap(ui, style, &text));
}

float ui_paragraph_height(const Ui *ui, TextStyle style, const char *text) {
    int rows = 0;
    for (; *text; rows++)
        wrap(ui, style, &text);
    return (float)rows * style.size * LINE_SPACING;
}
