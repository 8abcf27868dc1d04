#include "client/view/menu/title.h"

#include <math.h>

#include "client/view/world/stage.h"

enum { GRID = 40, STREAKS = 28, STREAK_PIECES = 6, CHASES = 6, CHASE_OVERRUN = 420 };

#define SPRITE_SCALE 1.5f

// Spreads things evenly, with no pattern that the eye can find.
static float scatter(int index, float irrational) { return fmodf((float)index * irrational, 1); }

void title_draw_backdrop(const Ui *ui, float clock_seconds) {
    const Colour line = 0xff1a2232;
    ui_fill(ui, ui_whole(ui), 0xff151b29);
    for (int x = (int)ui->width / 2 % GRID; x < (int)ui->width; x += GRID)
        ui_fill(ui, (Box){(float)x, 0, 1.3f, ui->height}, line);
    for (int y = (int)ui->height / 2 % GRID; y < (int)ui->height; y += GRID)
        ui_fill(ui, (Box){0, (float)y, ui->width, 1.3f}, line);

    for (int i = 1; i <= STREAKS; i++) {
        const float nearness = 0.25f + 0.75f * scatter(i, 0.4142f), piece = 40 * nearness;
        const float lap = fmodf(scatter(i, 0.7549f) + 0.16f * nearness * clock_seconds, 1);
        const float x = lap * (ui->width + STREAK_PIECES * piece) - STREAK_PIECES * piece;
        for (int n = 0; n < STREAK_PIECES; n++)
            ui_fill(ui, (Box){x + (float)n * piece, scatter(i, 0.618f) * ui->height, piece, 2},
                    colour_faded(i % 3 ? COLOUR_ACCENT : COLOUR_WARP,
                                 0.06f * nearness * (float)(n + 1)));
    }
}

void title_draw_logo(const Ui *ui, float bottom) {
    const TextStyle tick = BOLD(64, COLOUR_TEXT), warp = BOLD(64, COLOUR_WARP);
    const float mark = 60, gap = 12, y = bottom - 0.6f * TITLE_LOGO_HEIGHT;
    float x = (ui->width - ui_text_width(ui, tick, "TICKWARP") - gap - mark) / 2;
    x += ui_text(ui, x, y, tick, "TICK");
    x += ui_text(ui, x, y, warp, "WARP");
    ui_icon(ui, x + gap + mark / 2, y, mark, ICON_FAST_FORWARD, COLOUR_WARP);
}

static void draw_sprite(const Ui *ui, SDL_Texture *sprites, Point at, Sprite sprite) {
    const AtlasPlace place = atlas_place(sprite);
    const int side_px = SHEETS[sprite.kind].side_px;
    const float side = SPRITE_SCALE * (float)side_px;
    ui_picture(ui, (Box){at.x - side / 2, at.y - side / 2, side, side}, sprites,
               (SDL_Rect){place.x_px, place.y_px, side_px, side_px});
}

// Each is a pawn that runs and fires at a creature, which flees.
void title_draw_chase(const Ui *ui, SDL_Texture *sprites, float clock_seconds) {
    const uint32_t tick = (uint32_t)(clock_seconds * TICKS_PER_SECOND);
    for (int i = 0; i < CHASES; i++) {
        const uint16_t angle = i % 2 ? AIM_STEPS / 2 : 0;
        const float lap = fmodf(scatter(i + 1, 0.618f) + clock_seconds / (float)(10 + i), 1);
        const float run = lap * (ui->width + CHASE_OVERRUN) - 0.8f * CHASE_OVERRUN;
        // The lanes keep clear of the logo, which is over the card.
        const float lane = i < 2 ? 0.05f + 0.07f * (float)i : 0.13f * (float)i + 0.27f;
        const Point pawn = {i % 2 ? ui->width - run : run,
                            lane * ui->height + 8 * sinf(2 * clock_seconds + (float)i)};
        const float flight = fmodf(2.2f * clock_seconds + scatter(i, 0.4142f), 1);
        const struct {
            SpriteKind kind;
            int variant;
            float ahead;
        } parts[] = {{SPRITE_FEET, 0, 0},
                     {SPRITE_GUN, i, 22},
                     {SPRITE_HULL, i, 0},
                     {SPRITE_PROJECTILE, i, 50 + 210 * flight},
                     {SPRITE_CREATURE, flight < 0.15f ? MOOD_HURT : MOOD_CALM, 270}};
        for (size_t n = 0; n < COUNT_OF(parts); n++) {
            const SpriteKind kind = parts[n].kind;
            draw_sprite(ui, sprites, point_along(pawn, angle, parts[n].ahead),
                        (Sprite){kind, parts[n].variant, sprite_frame(kind, tick, 4),
                                 sprite_direction(kind, angle)});
        }
    }
}
