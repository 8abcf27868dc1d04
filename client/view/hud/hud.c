#include "client/view/hud/hud.h"

#include "client/view/hud/key_line.h"
#include "client/view/hud/teams.h"
#include "client/view/input/key_label.h"
#include "client/view/replay/replay_bar.h"

enum { LAST_SECONDS = 10 };
enum { BANNER_TOP = 118, BANNER_HEIGHT = 46, BANNER_PADDING = 26, BANNER_FADE_TICKS = 20 };

static Box draw_clock(const Ui *ui, const Scene *scene) {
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
    return box;
}

// The match's caption, or else that the player is waiting to change teams.
static void draw_caption(const Ui *ui, const Scene *scene, Box clock) {
    const World *world = scene->confirmed;
    const Team wanted = scene->settings->client.team;
    const bool waiting = world->match.mode == MODE_TEAMS && wanted != TEAM_NONE &&
                         scene->seat < world->seat_count &&
                         world->players[scene->seat].team != wanted;
    const Path text = waiting ? path_format("You will join %s when it has room", team_name(wanted))
                              : path_format("%s", world->match.caption);
    if (text.text[0] == '\0') return;
    const TextStyle style =
        BOLD(14, COLOUR_TEXT, .align = ALIGN_CENTRE, .width_max = ui->width / 2);
    const Box box =
        ui_centred(ui, clock.y + clock.height + 4, ui_text_width(ui, style, text.text) + 24, 24);
    ui_panel(ui, box, COLOUR_PANEL);
    ui_text(ui, ui->width / 2, box.y + box.height / 2, style, text.text);
}

// The match's banner goes below the strips of screens.c and above the player.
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

static void draw_watching(const Ui *ui, const Scene *scene, float top) {
    const World *world = scene->confirmed;
    const bool anyone = scene->watched != NO_SEAT;
    const Colour colour = anyone ? colour_of_seat(world, scene->watched) : COLOUR_TEXT;
    const float x = ui->width / 2, width = 420;
    ui_panel(ui, ui_centred(ui, top, width, GAUGE_HEIGHT), COLOUR_PANEL);
    ui_print(ui, x, top + 17, BOLD(16, colour, .align = ALIGN_CENTRE, .width_max = width - 20),
             "Watching %s", anyone ? world->players[scene->watched].name : "nobody");
    const TextStyle hint = REGULAR(12, COLOUR_MUTED, .align = ALIGN_CENTRE);
    const Action *actions = world->game->actions;
    const bool by_actions = spectates_by_actions(world->game);
    const Path follow =
        path_format("%s: next player  ·  %s: previous",
                    by_actions ? actions[0].label : key_label(scene->settings, KEY_RIGHT).text,
                    by_actions ? actions[1].label : key_label(scene->settings, KEY_LEFT).text);
    const Binding join = settings_binding(scene->settings, &ENGINE_ACTIONS[KEY_SPECTATE]);
    const char *key = button_name(join.buttons[0]);
    if (key && scene->settings->client.spectate)
        ui_print(ui, x, top + 38, hint, "%s  ·  %s: join the match", follow.text, key);
    else
        ui_text(ui, x, top + 38, hint, follow.text);
}

HudLayout hud_draw(const Ui *ui, const Scene *scene) {
    const float top =
        ui->height - (scene->replay.shown ? replay_bar_draw(ui, scene) : key_line_draw(ui, scene)) -
        8 - GAUGE_HEIGHT;
    const Box clock = draw_clock(ui, scene);
    // The strips of screens.c and the catch-up's banner take the same place.
    if (scene->screen == SCREEN_NONE && !(scene->banner && *scene->banner) &&
        scene->catch_up.phase == PHASE_LIVE)
        draw_caption(ui, scene, clock);
    if (scene->catch_up.phase == PHASE_LIVE) draw_banner(*ui, &scene->confirmed->match.banner);
    if (scene->seat >= scene->confirmed->seat_count && !scene->replay.shown)
        draw_watching(ui, scene, top);
    return (HudLayout){top, teams_plate_beside(clock, false)};
}
