#include "games/arena/view/hud.h"

#include <stdio.h>

#include "games/arena/view/sprites.h"
#include "games/arena/view/weapon_choice.h"

enum { SLOT_WIDTH = 66, SLOT_GAP = 5, CREATURE_MARKS_MAX = 256 };

#define COLOUR_CREATURE (UINT32_C(0xff000000) | SLIME_RGB)

static Colour colour_of_health(float share) { return share > 0.3f ? COLOUR_GOOD : COLOUR_BAD; }

void arena_draw_health_bar(const Ui *ui, const Scene *scene, uint16_t seat, Point at) {
    const float health = (float)arena_of(scene->confirmed)->pawns[seat].health / PAWN_HEALTH_MAX;
    ui_fill(ui, (Box){at.x - 15, at.y - 3, 30, 5}, COLOUR_BACKDROP);
    ui_fill(ui, (Box){at.x - 14, at.y - 2, 28 * health, 3}, colour_of_health(health));
}

static void draw_vitals(const Ui *ui, const Scene *scene, float top) {
    const uint8_t health = arena_of(scene->confirmed)->pawns[scene->seat].health;
    const float share = (float)health / PAWN_HEALTH_MAX, x = UI_MARGIN;
    ui_panel(ui, (Box){x, top, 208, GAUGE_HEIGHT}, COLOUR_PANEL);
    ui_print(ui, x + 34, top + 26, BOLD(26, COLOUR_TEXT, .align = ALIGN_CENTRE), "%d", health);
    ui_icon(ui, x + 76, top + 18, 13, ICON_HEALTH, colour_of_health(share));
    ui_bar(ui, (Box){x + 90, top + 12, 106, 12}, share, colour_of_health(share));

    const uint8_t cooldown_ticks = arena_of(scene->world)->pawns[scene->seat].dash_cooldown_ticks;
    const Colour dash = cooldown_ticks == 0 ? COLOUR_ACCENT : COLOUR_FAINT;
    ui_icon(ui, x + 76, top + 36, 16, ICON_DASH, dash);
    ui_bar(ui, (Box){x + 90, top + 33, 106, 6}, 1 - (float)cooldown_ticks / DASH_COOLDOWN_TICKS,
           dash);
}

static void draw_weapons(const Ui *ui, const Pawn *pawn, float top) {
    for (Weapon weapon = 0; weapon < WEAPON_COUNT; weapon++) {
        const float x = ui->width - UI_MARGIN + SLOT_GAP -
                        (float)(WEAPON_COUNT - weapon) * (SLOT_WIDTH + SLOT_GAP);
        const Box slot = {x, top, SLOT_WIDTH, GAUGE_HEIGHT};
        Colour colour = pawn_can_fire(pawn, weapon) ? COLOUR_TEXT : COLOUR_FAINT;
        if (weapon == pawn->weapon) {
            colour = COLOUR_ACCENT;
            ui_card(ui, slot, colour);
        } else {
            ui_panel(ui, slot, COLOUR_PANEL);
        }
        ui_icon(ui, x + slot.width / 2 + 3, top + 22, 42, (Icon)(ICON_WEAPON + weapon), colour);
        ui_print(ui, x + 6, top + 10, REGULAR(10, COLOUR_MUTED), "%d", weapon + 1);
        const TextStyle ammo = BOLD(14, colour, .align = ALIGN_CENTRE);
        if (weapon == WEAPON_PULSE)
            ui_text(ui, x + slot.width / 2 + 3, top + 42, ammo, "∞");
        else
            ui_print(ui, x + slot.width / 2 + 3, top + 42, ammo, "%d", pawn->ammo[weapon]);
    }
}

// Between the gauges, where it hides nothing of the match.
static void draw_status(const Ui *ui, float top, const char *status) {
    ui_panel(ui, ui_centred(ui, top + 8, 210, GAUGE_HEIGHT - 16), COLOUR_PANEL);
    ui_text(ui, ui->width / 2, top + (float)GAUGE_HEIGHT / 2,
            BOLD(16, COLOUR_TEXT, .align = ALIGN_CENTRE), status);
}

static void draw_creature_count(const Ui *ui, const World *world, Box plate) {
    int living = 0;
    for (uint16_t i = 0; i < arena_of(world)->creature_count; i++)
        living += arena_of(world)->creatures[i].health > 0;
    const float y = plate.y + plate.height / 2;
    const Colour colour = living > 0 ? COLOUR_CREATURE : COLOUR_FAINT;
    ui_panel(ui, plate, COLOUR_PANEL);
    ui_icon(ui, plate.x + 17, y, 26, ICON_CREATURE, colour);
    ui_print(ui, plate.x + 49, y, BOLD(16, colour, .align = ALIGN_CENTRE), "%d", living);
}

void arena_draw_hud(const Ui *ui, const Scene *scene, const HudLayout *layout) {
    const float top = layout->gauges_top;
    if (scene->confirmed->match.mode == MODE_COOP)
        draw_creature_count(ui, scene->confirmed, layout->beside_clock);
    if (scene->seat >= scene->confirmed->seat_count) return;
    draw_vitals(ui, scene, top);
    draw_weapons(ui, &arena_of(scene->world)->pawns[scene->seat], top);
    const Pawn *pawn = &arena_of(scene->confirmed)->pawns[scene->seat];
    if (pawn->health == 0 && pawn->respawn_ticks > 0) {
        char status[32];
        snprintf(status, sizeof status, "Respawning in %.1f",
                 (double)pawn->respawn_ticks / TICKS_PER_SECOND);
        draw_status(ui, top, status);
    }
}

static void mark_doors(const MinimapArea *minimap, const World *world) {
    for (uint8_t i = 0; i < arena_of(world)->door_count; i++) {
        const Area area = world->level->objects[arena_of(world)->doors[i].object].area;
        minimap_mark_area(minimap, area, arena_of(world)->doors[i].shut ? COLOUR_BAD : COLOUR_GOOD);
    }
}

// Only co-op shows creatures, so that the last of a wave can be found.
static void mark_creatures(const MinimapArea *minimap, const Scene *scene) {
    const World *world = scene->world;
    if (world->match.mode != MODE_COOP) return;
    for (uint16_t i = 0, marked = 0;
         i < arena_of(world)->creature_count && marked < CREATURE_MARKS_MAX; i++) {
        if (arena_of(world)->creatures[i].health == 0) continue;
        minimap_mark(minimap, point_of_creature(scene, i), 3.5f, COLOUR_CREATURE);
        marked++;
    }
}

static Colour colour_of_pickup(const LevelObject *pickup) {
    if (pickup->class_index == CLASS_HEALTH) return COLOUR_GOOD;
    return 0xff000000 | WEAPON_LABELS[pickup_weapon(pickup)].rgb;
}

static void mark_pickups(const MinimapArea *minimap, const World *world) {
    const Level *level = world->level;
    for (uint16_t i = 0; i < arena_of(world)->pickup_count; i++) {
        const LevelObject *marker = &level->objects[arena_of(world)->pickups[i].marker];
        if (arena_of(world)->pickups[i].respawn_ticks == 0)
            minimap_mark(minimap, point_of_cell(marker->area.x_cell, marker->area.y_cell), 4,
                         colour_of_pickup(marker));
    }
}

void arena_mark_minimap(const MinimapArea *minimap, const Scene *scene) {
    mark_doors(minimap, scene->world);
    mark_pickups(minimap, scene->world);
    mark_creatures(minimap, scene);
}
