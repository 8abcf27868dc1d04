#include "client/view/hud/scores.h"

#include <ctype.h>

#include "client/ranking.h"
#include "client/view/hud/result.h"
#include "client/view/hud/teams.h"
#include "shared/base/text.h"

enum { ROWS_MAX = 20, TOP_ROWS = 4, TOP_ROW_HEIGHT = 20, BOARD_ROW_HEIGHT = 24 };
enum { POOR_RTT_MS = 200, TALLY_WIDTH = 64, USUAL_TALLIES = 2 };

typedef struct {
    uint16_t seat;
    int rank; // From 1.
} Row;

typedef struct {
    Row rows[ROWS_MAX];
    int row_count, player_count;
} Ranking;

// The best few, in one pass with no sort. The last row goes to `own_seat` if it is not among them.
static Ranking rank(const World *world, int rows_max, uint16_t own_seat) {
    Ranking ranking = {0};
    const bool playing = own_seat < world->seat_count && world->players[own_seat].present;
    const int own_rank = playing ? ranking_place(world, own_seat) : 1;
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        if (!world->players[seat].present) continue;
        ranking.player_count++;
        int place = ranking.row_count;
        for (; place > 0 && ranking_is_ahead(world, seat, ranking.rows[place - 1].seat); place--)
            if (place < rows_max)
                ranking.rows[place] = (Row){ranking.rows[place - 1].seat, place + 1};
        if (place < rows_max) ranking.rows[place] = (Row){seat, place + 1};
        ranking.row_count = MIN(ranking.row_count + 1, rows_max);
    }
    if (own_rank > rows_max) ranking.rows[rows_max - 1] = (Row){own_seat, own_rank};
    return ranking;
}

// What both lists show of a player. `name_width` leaves room for the columns that differ.
static void draw_row(const Ui *ui, const Scene *scene, Row row, Box box, float size,
                     float name_width, float score_x) {
    const Player *player = &scene->confirmed->players[row.seat];
    const Colour colour = player->away ? COLOUR_MUTED : COLOUR_TEXT;
    const float y = box.y + box.height / 2;
    if (row.seat == scene->seat) ui_panel(ui, box, COLOUR_TRACK);
    if (scene->confirmed->match.mode == MODE_TEAMS)
        ui_panel(ui, (Box){box.x, box.y + 1, box.width, box.height - 2},
                 colour_faded(colour_of_team(player->team), 0.16f));
    ui_print(ui, box.x + 2.4f * size, y, REGULAR(size - 1, COLOUR_MUTED, .align = ALIGN_RIGHT),
             "%d", row.rank);
    ui_icon(ui, box.x + 3.2f * size, y, 0.7f * size, ICON_DISC,
            colour_of_seat(scene->confirmed, row.seat));
    ui_text(ui, box.x + 4 * size, y, REGULAR(size, colour, .width_max = name_width), player->name);
    ui_print(ui, score_x, y, BOLD(size, colour, .align = ALIGN_RIGHT), "%d",
             player->standing.score);
}

void scores_draw_top(const Ui *ui, const Scene *scene) {
    const Ranking ranking = rank(scene->confirmed, TOP_ROWS, scene->seat);
    if (ranking.row_count == 0) return;
    const Box panel = {UI_MARGIN, UI_MARGIN, 184, (float)ranking.row_count * TOP_ROW_HEIGHT + 8};
    ui_panel(ui, panel, COLOUR_PANEL);
    for (int i = 0; i < ranking.row_count; i++) {
        const Box box = {panel.x + 4, panel.y + 4 + (float)i * TOP_ROW_HEIGHT, panel.width - 8,
                         TOP_ROW_HEIGHT};
        draw_row(ui, scene, ranking.rows[i], box, 12, 86, box.x + box.width - 8);
    }
}

static void draw_heading(const Ui *ui, const World *world, const Ranking *ranking, Box card) {
    const float x = card.x + card.width / 2;
    ui_text(ui, x, card.y + 30,
            BOLD(24, COLOUR_TEXT, .align = ALIGN_CENTRE, .width_max = card.width - 280),
            world->level->name);
    ui_print(ui, x, card.y + 56, REGULAR(13, COLOUR_MUTED, .align = ALIGN_CENTRE),
             "Match %u  ·  %d playing", world->match.number, ranking->player_count);
}

// Someone who is away, and a bot, have a mark in place of a ping.
static void draw_ping(const Ui *ui, const Scene *scene, uint16_t seat, float x, float y) {
    const Player *player = &scene->confirmed->players[seat];
    const uint16_t rtt_ms = scene->rtts_ms ? scene->rtts_ms[seat] : 0;
    const Colour colour = rtt_ms < POOR_RTT_MS ? COLOUR_MUTED : COLOUR_BAD;
    if (player->away || player->bot)
        ui_text(ui, x, y, BOLD(10, player->away ? COLOUR_WARP : COLOUR_FAINT, .align = ALIGN_RIGHT),
                player->away ? "AWAY" : "BOT");
    else if (rtt_ms > 0)
        ui_print(ui, x, y, REGULAR(14, colour, .align = ALIGN_RIGHT), "%d", rtt_ms);
}

static void draw_caption(const Ui *ui, float right, float y, const char *name) {
    char capitals[32];
    text_copy(capitals, sizeof capitals, name);
    for (char *letter = capitals; *letter; letter++)
        *letter = (char)(*letter == '_' ? ' ' : toupper((unsigned char)*letter));
    ui_text(ui, right, y,
            BOLD(10, COLOUR_MUTED, .align = ALIGN_RIGHT, .width_max = TALLY_WIDTH - 2), capitals);
}

void scores_draw_board(const Ui *ui, const Scene *scene) {
    const char *const *tally_names = scene->confirmed->game->tally_names;
    int tally_count = 0;
    while (tally_count < TALLIES_MAX && tally_names[tally_count])
        tally_count++;
    const float width =
        (float)(SCORE_BOARD_WIDTH + TALLY_WIDTH * MAX(tally_count - USUAL_TALLIES, 0));
    const bool over = scene->confirmed->match.intermission_ticks > 0;
    const float heading_height = over ? RESULT_HEIGHT + 24 : 96;
    const int rows_that_fit = (int)((ui->height - heading_height - 160) / BOARD_ROW_HEIGHT);
    const Ranking ranking = rank(scene->confirmed, CLAMP(rows_that_fit, 3, ROWS_MAX), scene->seat);
    const float height = heading_height + (float)ranking.row_count * BOARD_ROW_HEIGHT + 14;
    const Box card = ui_centred(ui, (ui->height - height) / 2 - 16, width, height);
    if (over) {
        result_draw(ui, scene, card, ranking.player_count);
    } else {
        ui_card(ui, card, COLOUR_ACCENT);
        draw_heading(ui, scene->confirmed, &ranking, card);
    }
    teams_draw_totals(ui, &scene->confirmed->match, card);

    const float total_x = card.x + width - 22, score_x = total_x - 70;
    const float tallies_x = score_x - 8 - (float)(TALLY_WIDTH * tally_count),
                ping_x = tallies_x - 52;
    const float caption_y = card.y + heading_height - 12;
    draw_caption(ui, ping_x, caption_y, "ping");
    for (int tally = 0; tally < tally_count; tally++)
        draw_caption(ui, tallies_x + (float)(TALLY_WIDTH * tally), caption_y, tally_names[tally]);
    draw_caption(ui, score_x, caption_y, "score");
    draw_caption(ui, total_x, caption_y, "total");
    for (int i = 0; i < ranking.row_count; i++) {
        const Player *player = &scene->confirmed->players[ranking.rows[i].seat];
        const Box box = {card.x + 14, card.y + heading_height + (float)i * BOARD_ROW_HEIGHT,
                         width - 28, BOARD_ROW_HEIGHT};
        const float y = box.y + box.height / 2;
        const TextStyle figure = REGULAR(14, COLOUR_MUTED, .align = ALIGN_RIGHT);
        draw_row(ui, scene, ranking.rows[i], box, 14, 195, score_x);
        draw_ping(ui, scene, ranking.rows[i].seat, ping_x, y);
        for (int tally = 0; tally < tally_count; tally++)
            ui_print(ui, tallies_x + (float)(TALLY_WIDTH * tally), y, figure, "%d",
                     player->standing.tallies[tally]);
        ui_print(ui, total_x, y, figure, "%d",
                 player->standing.earlier_score + player->standing.score);
    }
}
