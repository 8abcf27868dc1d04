#include "client/view/hud/teams.h"

#include "games/arena/rules/state.h"

enum { PLATE_WIDTH = 72, PLATE_GAP = 4, TOTAL_INSET = 70 };

const char *team_name(Team team) { return team == TEAM_BLUE ? "Blue" : "Red"; }

static Box plate_beside(Box clock, bool left) {
    return (Box){left ? clock.x - PLATE_GAP - PLATE_WIDTH : clock.x + clock.width + PLATE_GAP,
                 clock.y, PLATE_WIDTH, clock.height};
}

static void draw_plate(const Ui *ui, Box plate, Colour colour, bool filled, int32_t figure) {
    ui_panel(ui, plate, filled ? colour : COLOUR_PANEL);
    ui_print(ui, plate.x + plate.width / 2, plate.y + plate.height / 2,
             BOLD(16, filled ? COLOUR_BACKDROP : colour, .align = ALIGN_CENTRE,
                  .width_max = plate.width),
             "%d", figure);
}

// Everyone's score, and how many creatures there are to beat.
static void draw_coop_plates(const Ui *ui, const World *world, Box clock) {
    draw_plate(ui, plate_beside(clock, true), COLOUR_ACCENT, true,
               world->match.team_scores[TEAM_BLUE]);
    int living = 0;
    for (uint16_t i = 0; i < arena_of(world)->creature_count; i++)
        living += arena_of(world)->creatures[i].health > 0;
    const Box plate = plate_beside(clock, false);
    const float y = plate.y + plate.height / 2;
    const Colour colour = living > 0 ? COLOUR_CREATURE : COLOUR_FAINT;
    ui_panel(ui, plate, COLOUR_PANEL);
    ui_icon(ui, plate.x + 17, y, 26, ICON_CREATURE, colour);
    ui_print(ui, plate.x + 49, y, BOLD(16, colour, .align = ALIGN_CENTRE), "%d", living);
}

// The player's own side is filled in, so that it says which one they are on.
void teams_draw_beside(const Ui *ui, const Scene *scene, Box clock) {
    const World *world = scene->confirmed;
    if (world->match.mode == MODE_COOP) draw_coop_plates(ui, world, clock);
    if (world->match.mode != MODE_TEAMS) return;
    for (Team team = TEAM_BLUE; team <= TEAM_RED; team++) {
        const bool own =
            scene->seat < world->seat_count && world->players[scene->seat].team == team;
        draw_plate(ui, plate_beside(clock, team == TEAM_BLUE), colour_of_team(team), own,
                   world->match.team_scores[team]);
    }
}

static void draw_total(const Ui *ui, const Match *match, Box card, Team team, const char *name) {
    const float x = card.x + (team == TEAM_BLUE ? TOTAL_INSET : card.width - TOTAL_INSET);
    const Colour colour = colour_of_team(team);
    ui_print(ui, x, card.y + 32, BOLD(26, colour, .align = ALIGN_CENTRE), "%d",
             match->team_scores[team]);
    ui_text(ui, x, card.y + 56, BOLD(12, colour, .align = ALIGN_CENTRE), name);
}

void teams_draw_totals(const Ui *ui, const Match *match, Box card) {
    if (match->mode == MODE_COOP) draw_total(ui, match, card, TEAM_BLUE, "Together");
    if (match->mode != MODE_TEAMS) return;
    for (Team team = TEAM_BLUE; team <= TEAM_RED; team++)
        draw_total(ui, match, card, team, team_name(team));
}
