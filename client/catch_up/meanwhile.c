#include "client/catch_up/meanwhile.h"

#include <inttypes.h>
#include <stdio.h>

static size_t count_gauges(const Game *game) {
    size_t count = 0;
    while (game->player_gauges && count < MEANWHILE_GAUGES_MAX && game->player_gauges[count].name)
        count++;
    return count;
}

PlayerSummary player_summary(const World *world, uint16_t seat) {
    if (seat == NO_SEAT) return (PlayerSummary){0};
    const Player *player = &world->players[seat];
    PlayerSummary summary = {true, player->serial, world->match.number, player->standing, {0}};
    for (size_t i = 0; i < count_gauges(world->game); i++)
        summary.gauges[i] = world->game->player_gauges[i].read(world, seat);
    return summary;
}

static void add_change(Meanwhile *list, const char *name, int64_t before, int64_t after) {
    const size_t used = strlen(list->text);
    if (before != after)
        snprintf(list->text + used, sizeof list->text - used, "%s%s %" PRId64 " to %" PRId64,
                 used > 0 ? ", " : "", name, before, after);
}

Meanwhile meanwhile_describe(const Game *game, const PlayerSummary *before,
                             const PlayerSummary *after) {
    if (!before->present || !after->present || before->serial != after->serial)
        return (Meanwhile){""};
    if (before->match_number != after->match_number)
        return (Meanwhile){". Meanwhile a new match began."};
    Meanwhile list = {""}, sentence;
    for (size_t i = 0; i < TALLIES_MAX; i++)
        if (game->tally_names[i])
            add_change(&list, game->tally_names[i], before->standing.tallies[i],
                       after->standing.tallies[i]);
    for (size_t i = 0; i < count_gauges(game); i++)
        add_change(&list, game->player_gauges[i].name, before->gauges[i], after->gauges[i]);
    add_change(&list, "score", before->standing.score, after->standing.score);
    if (list.text[0] == '\0') return (Meanwhile){". Nothing happened to you meanwhile."};
    snprintf(sentence.text, sizeof sentence.text, ". Meanwhile: %.140s.", list.text);
    return sentence;
}
