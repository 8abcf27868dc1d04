#include "client/view/teams.h"

enum { PLATE_WIDTH = 72, PLATE_GAP = 4, TOTAL_INSET = 70 };

const char *team_name(Team team) { return team == TEAM_BLUE ? "Blue" : "Red"; }

// The player's own side is filled in, so that it says which one they are on.
void teams_draw_beside(const Ui *ui, const Scene *scene, Box clock) {
    const World *world = scene->confirmed;
    if (world->match.mode != MODE_TEAMS) return;
    for (Team team = TEAM_BLUE; team <= TEAM_RED; team++) {
        const float x = team == TEAM_BLUE ? clock.x - PLATE_GAP - PLATE_WIDTH
                                          : clock.x + clock.width + PLATE_GAP;
        const bool own =
            scene->seat < world->seat_count && world->players[scene->seat].team == team;
        const Colour colour = colour_of_team(team);
        ui_panel(ui, (Box){x, clock.y, PLATE_WIDTH, clock.height}, own ? colour : COLOUR_PANEL);
        ui_print(ui, x + PLATE_WIDTH / 2.0f, clock.y + clock.height / 2,
                 BOLD(16, own ? COLOUR_BACKDROP : colour, .align = ALIGN_CENTRE,
                      .width_max = PLATE_WIDTH),
                 "%d", world->match.team_scores[team]);
    }
}

void teams_draw_totals(const Ui *ui, const Match *match, Box card) {
    if (match->mode != MODE_TEAMS) return;
    for (Team team = TEAM_BLUE; team <= TEAM_RED; team++) {
        const float x = card.x + (team == TEAM_BLUE ? TOTAL_INSET : card.width - TOTAL_INSET);
        const Colour colour = colour_of_team(team);
        ui_print(ui, x, card.y + 32, BOLD(26, colour, .align = ALIGN_CENTRE), "%d",
                 match->team_scores[team]);
        ui_text(ui, x, card.y + 56, BOLD(12, colour, .align = ALIGN_CENTRE), team_name(team));
    }
}
