#include "client/view/hud/result.h"

#include <stdio.h>

#include "client/ranking.h"
#include "client/view/hud/teams.h"

enum { BAND_HEIGHT = 76, HEADLINE_WIDTH = 330, INSET = 22, FADE_TICKS = 20 };

static Colour colour_of_winner(const World *world, Winner winner) {
    return winner.team != TEAM_NONE ? colour_of_team(winner.team)
           : winner.seat != NO_SEAT ? colour_of_seat(world, winner.seat)
                                    : COLOUR_MUTED;
}

typedef struct {
    char title[NAME_SIZE];
    const char *verdict;
    Colour colour;
} Headline;

static Headline headline_of_contest(const Scene *scene) {
    const World *world = scene->confirmed;
    const Winner winner = ranking_winner(world);
    const Colour colour = colour_of_winner(world, winner);
    if (winner.team == TEAM_NONE && winner.seat == NO_SEAT)
        return (Headline){"A draw", "Nobody wins", colour};
    const bool teams = winner.team != TEAM_NONE, playing = scene->seat < world->seat_count;
    if (playing &&
        (teams ? winner.team == world->players[scene->seat].team : winner.seat == scene->seat))
        return (Headline){"Victory!", teams ? "Your team wins" : "You win", colour};
    Headline headline = {.verdict = "wins", .colour = colour};
    if (teams)
        snprintf(headline.title, sizeof headline.title, "%s team", team_name(winner.team));
    else
        snprintf(headline.title, sizeof headline.title, "%s", world->players[winner.seat].name);
    return headline;
}

static Headline headline_of(const Scene *scene) {
    const Match *match = &scene->confirmed->match;
    if (match->outcome == OUTCOME_WON) return (Headline){"Victory!", "Everyone wins", COLOUR_GOOD};
    if (match->outcome == OUTCOME_LOST) return (Headline){"Defeat", "Everyone loses", COLOUR_BAD};
    if (match->mode == MODE_COOP) return (Headline){"Match over", "Played together", COLOUR_ACCENT};
    return headline_of_contest(scene);
}

static void draw_headline(const Ui *ui, const Headline *headline, const char *map, Box card) {
    const float x = card.x + card.width / 2;
    ui_text(ui, x, card.y + 31,
            BOLD(32, headline->colour, .align = ALIGN_CENTRE, .width_max = HEADLINE_WIDTH),
            headline->title);
    ui_print(ui, x, card.y + 60,
             REGULAR(13, COLOUR_TEXT, .align = ALIGN_CENTRE, .width_max = HEADLINE_WIDTH),
             "%s on %s", headline->verdict, map);
}

static const char *ordinal_suffix(int number) {
    static const char *const suffixes[] = {"th", "st", "nd", "rd"};
    return number % 10 > 3 || number % 100 / 10 == 1 ? "th" : suffixes[number % 10];
}

static void draw_own_result(const Ui *ui, const Scene *scene, float x, float y, int player_count) {
    const World *world = scene->confirmed;
    if (scene->seat >= world->seat_count) {
        ui_print(ui, x, y, REGULAR(13, COLOUR_MUTED), "Match %u  ·  %d played", world->match.number,
                 player_count);
        return;
    }
    const Standing *standing = &world->players[scene->seat].standing;
    const int place = ranking_place(world, scene->seat);
    x += ui_print(ui, x, y, BOLD(17, COLOUR_TEXT), "You came %d%s of %d", place,
                  ordinal_suffix(place), player_count);
    const TextStyle style = REGULAR(13, COLOUR_MUTED);
    x += 12;
    x += ui_print(ui, x, y + 1, style, "%d point%s", standing->score,
                  standing->score == 1 ? "" : "s");
    const char *tally = world->game->tally_names[0];
    if (!tally || !*tally) return;
    // A tally's name is a plural, such as "goals".
    const size_t length = strlen(tally);
    const bool singular = standing->tallies[0] == 1 && tally[length - 1] == 's';
    ui_print(ui, x, y + 1, style, ", %d %.*s", standing->tallies[0], (int)(length - singular),
             tally);
}

void result_draw(const Ui *ui, const Scene *scene, Box card, int player_count) {
    const World *world = scene->confirmed;
    const int left_ticks = world->match.intermission_ticks;
    const Headline headline = headline_of(scene);
    const Colour colour = headline.colour;
    const float shown = (float)MIN(INTERMISSION_TICKS - left_ticks, FADE_TICKS) / FADE_TICKS;
    ui_fill(ui, ui_whole(ui), colour_faded(COLOUR_BACKDROP, 0.55f * shown));
    ui_card(ui, card, colour);
    ui_panel(ui, (Box){card.x, card.y, card.width, BAND_HEIGHT + 4}, colour_faded(colour, 0.14f));
    draw_headline(ui, &headline, world->level->name, card);

    const float y = card.y + BAND_HEIGHT + 30;
    draw_own_result(ui, scene, card.x + INSET, y, player_count);
    ui_print(ui, card.x + card.width - INSET, y + 1, BOLD(13, COLOUR_TEXT, .align = ALIGN_RIGHT),
             "Next match in %d", (left_ticks + TICKS_PER_SECOND - 1) / TICKS_PER_SECOND);
    ui_bar(ui, (Box){card.x + INSET, y + 22, card.width - 2 * INSET, 4},
           (float)left_ticks / INTERMISSION_TICKS, colour);
}
