#include "client/view/hud/hud.h"

#include <stdio.h>

#include "client/view/hud/key_line.h"
#include "client/view/hud/teams.h"
#include "games/arena/rules/state.h"

enum { GAUGE_HEIGHT = 52, SLOT_WIDTH = 66, SLOT_GAP = 5, LAST_SECONDS = 10 };
enum { BANNER_TOP = 118, BANNER_HEIGHT = 46, BANNER_PADDING = 26, BANNER_FADE_TICKS = 20 };

#define FOLLOW_HINT "Fire: next player  ·  Dash: previous"

static void draw_clock(const Ui *ui, const Scene *scene) {
    const Match *match = &scene->confirmed->match;
    const bool limited = match->limit_ticks > 0;
    const uint32_t left_ticks = match->limit_ticks - MIN(match->elapsed_ticks, match->limit_ticks);
    const uint32_t seconds =
        (limited ? left_ticks + TICKS_PER_SECOND - 1 : match->elapsed_ticks) / TICKS_PER_SECOND;
    const Colour colour = limited && seconds <= LAST_SECONDS ? COLOUR_BAD : COLOUR_TEXT;
    const Box box = ui_centred(ui, UI_MARGIN, 96, 32);
    ui_panel(ui, box, COLOUR_PANEL);
    teams_draw_beside(ui, scene, box);
    ui_print(ui, ui->width / 2, UI_MARGIN + 16, BOLD(20, colour, .align = ALIGN_CENTRE), "%u:%02u",
             seconds / 60, seconds % 60);
}

// What the level's script has to say. It is below the strips of screens.c, and clear of the player.
static void draw_banner(Ui ui, const Banner *banner) {
    if (banner->ticks == 0 || banner->text[0] == '\0') return;
    const float room = ui.width - 2 * (UI_MARGIN + BANNER_PADDING);
    TextStyle style = BOLD(24, COLOUR_TEXT, .align = ALIGN_CENTRE);
    if (ui_text_width(&ui, style, banner->text) > room) style.size = 14;
    style.width_max = room;
    ui.opacity *= (float)MIN(banner->ticks, BANNER_FADE_TICKS) / BANNER_FADE_TICKS;
    const float width = ui_text_width(&ui, style, banner->text) + 2 * BANNER_PADDING;
    ui_card(&ui, ui_centred(&ui, BANNER_TOP, width, BANNER_HEIGHT), COLOUR_ACCENT);
    ui_text(&ui, ui.width / 2, BANNER_TOP + BANNER_HEIGHT / 2.0f + 1, style, banner->text);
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

static void draw_watching(const Ui *ui, const Scene *scene, float top) {
    const World *world = scene->confirmed;
    const bool anyone = scene->watched != NO_SEAT;
    const Colour colour = anyone ? colour_of_seat(world, scene->watched) : COLOUR_TEXT;
    const float x = ui->width / 2, width = 420;
    ui_panel(ui, ui_centred(ui, top, width, GAUGE_HEIGHT), COLOUR_PANEL);
    ui_print(ui, x, top + 17, BOLD(16, colour, .align = ALIGN_CENTRE, .width_max = width - 20),
             "Watching %s", anyone ? world->players[scene->watched].name : "an empty arena");
    const TextStyle hint = REGULAR(12, COLOUR_MUTED, .align = ALIGN_CENTRE);
    const char *key = button_name(scene->settings->keys[ACTION_SPECTATE].buttons[0]);
    if (key && scene->settings->client.spectate)
        ui_print(ui, x, top + 38, hint, FOLLOW_HINT "  ·  %s: join the match", key);
    else
        ui_text(ui, x, top + 38, hint, FOLLOW_HINT);
}

float hud_draw(const Ui *ui, const Scene *scene) {
    const float top = ui->height - key_line_draw(ui, scene) - 8 - GAUGE_HEIGHT;
    draw_clock(ui, scene);
    if (scene->catch_up.phase == PHASE_LIVE) draw_banner(*ui, &scene->confirmed->match.banner);
    if (scene->seat >= scene->confirmed->seat_count) {
        draw_watching(ui, scene, top);
        return top;
    }
    draw_vitals(ui, scene, top);
    draw_weapons(ui, &arena_of(scene->world)->pawns[scene->seat], top);
    const Pawn *pawn = &arena_of(scene->confirmed)->pawns[scene->seat];
    if (pawn->health == 0 && pawn->respawn_ticks > 0) {
        char status[32];
        snprintf(status, sizeof status, "Respawning in %.1f",
                 (double)pawn->respawn_ticks / TICKS_PER_SECOND);
        draw_status(ui, top, status);
    }
    return top;
}
