#include "client/view/hud/teams.h"

enum { PLATE_WIDTH = 72, PLATE_GAP = 4, TOTAL_INSET = 70 };

const char *team_name(Team team) { return team == TEAM_BLUE ? "Blue" : "Red"; }

Box teams_plate_beside(Box clock, bool left) {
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

// The plate of the player's own team is filled in.
void teams_draw_beside(const Ui *ui, const Scene *scene, Box clock) {
    const World *world = scene->confirmed;
    if (world->match.mode == MODE_COOP)
        draw_plate(ui, teams_plate_beside(clock, true), COLOUR_ACCENT, true,
                   world->match.team_scores[TEAM_BLUE]);
    if (world->match.mode != MODE_TEAMS) return;
    for (Team team = TEAM_BLUE; team <= TEAM_RED; team++) {
        const bool own =
            scene->seat < world->seat_count && world->players[scene->seat].team == team;
        draw_plate(ui, teams_plate_beside(clock, team == TEAM_BLUE), colour_of_team(team), own,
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
