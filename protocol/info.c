#include "protocol/info.h"

#include <jansson.h>

#include "shared/settings/settings.h"

static json_t *list_players(const Info pages[INFO_PAGES_MAX]) {
    json_t *players = json_array();
    for (int seat = 0; seat < pages->page_count * INFO_PAGE_SEATS; seat++) {
        const InfoSeat *holder = &pages[seat / INFO_PAGE_SEATS].seats[seat % INFO_PAGE_SEATS];
        if (!holder->present) continue;
        json_array_append_new(players, json_pack("{sisssisbsb}", "player", seat, "name",
                                                 holder->name, "score", holder->score, "away",
                                                 holder->away, "bot", holder->bot));
    }
    return players;
}

void info_print(FILE *out, const Info pages[INFO_PAGES_MAX], int64_t rtt_us) {
    const Info *info = pages;
    json_t *answer = json_pack(
        "{sssssssssisisisbsIso?}", "name", info->name, "game", info->game, "map", info->map, "mode",
        GAME_MODE_NAMES[info->mode], "people", info->people, "bots", info->bots, "max_players",
        info->players_max, "locked", info->locked, "ping_ms", (json_int_t)(rtt_us / MILLISECOND_US),
        "players", info->locked ? NULL : list_players(pages));
    json_dumpf(answer, out, 0);
    fputc('\n', out);
    json_decref(answer);
}
