#include "games/arena/view/title.h"

#include <math.h>

#include "client/view/menu/title.h"
#include "games/arena/view/sprites.h"

enum { CHASES = 6, CHASE_OVERRUN = 420 };

#define SPRITE_SCALE 1.5f

static void draw_enlarged(const Ui *ui, SDL_Texture *sprites, Point at, Sprite sprite) {
    const int side_px = SHEETS[sprite.kind].side_px;
    const float side = SPRITE_SCALE * (float)side_px;
    ui_picture(ui, (Box){at.x - side / 2, at.y - side / 2, side, side}, sprites,
               sprite_source(sprite));
}

// Each is a pawn that runs and fires at a creature, which flees.
void arena_draw_title(const Ui *ui, SDL_Texture *sprites, float clock_seconds) {
    const uint32_t tick = (uint32_t)(clock_seconds * TICKS_PER_SECOND);
    for (int i = 0; i < CHASES; i++) {
        const uint16_t angle = i % 2 ? AIM_STEPS / 2 : 0;
        const float lap = fmodf(title_scatter(i + 1, 0.618f) + clock_seconds / (float)(10 + i), 1);
        const float run = lap * (ui->width + CHASE_OVERRUN) - 0.8f * CHASE_OVERRUN;
        // The lanes keep clear of the logo, which is over the card.
        const float lane = i < 2 ? 0.05f + 0.07f * (float)i : 0.13f * (float)i + 0.27f;
        const Point pawn = {i % 2 ? ui->width - run : run,
                            lane * ui->height + 8 * sinf(2 * clock_seconds + (float)i)};
        const float flight = fmodf(2.2f * clock_seconds + title_scatter(i, 0.4142f), 1);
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
            draw_enlarged(ui, sprites, point_along(pawn, angle, parts[n].ahead),
                          (Sprite){kind, parts[n].variant, sprite_frame(kind, tick, 4),
                                   sprite_direction(kind, angle)});
        }
    }
}
