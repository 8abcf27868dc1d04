#include "shared/log/world_report.h"

#include <inttypes.h>
#include <jansson.h>

#include "shared/settings/settings.h"
#include "shared/sim/names.h"

void report_map(const Log *log, const World *world, SwapKind how) {
    static const char *const names[] = {[SWAP_NONE] = "start",
                                        [SWAP_TRAVEL] = "travel",
                                        [SWAP_SEAMLESS] = "seamless",
                                        [SWAP_COMMIT] = "commit"};
    if (how != SWAP_NONE) log_line(log, "Now on %s (%s).", world->level->name, names[how]);
    log_event(log, "map", "{sssIss}", "map", world->level->name, "tick", (json_int_t)world->tick,
              "how", names[how]);
}

void report_game_ending(const Log *log, const World *world) {
    log_line(log, "The game on %s is ending.", world->level->name);
    log_event(log, "game_ending", "{sssI}", "map", world->level->name, "tick",
              (json_int_t)world->tick);
}

void report_checkpoint(const Log *log, uint32_t tick, uint64_t hash) {
    if (tick % CHECKPOINT_TICKS != 0) return;
    char text[17];
    snprintf(text, sizeof text, "%016" PRIx64, hash);
    log_event(log, "checkpoint", "{sIss}", "tick", (json_int_t)tick, "hash", text);
}

static void add_gauges(json_t *object, const Gauge *gauges, const World *world, uint16_t seat) {
    for (const Gauge *gauge = gauges; gauge && gauge->name; gauge++)
        json_object_set_new(object, gauge->name, json_integer(gauge->read(world, seat)));
}

static json_t *report_seat(const Log *log, const World *world, uint16_t seat, SeatDetails details) {
    const Player *player = &world->players[seat];
    const int x_px = world_player_body(world, seat)->x_subpx / SUBPX_PER_PX;
    const int y_px = world_player_body(world, seat)->y_subpx / SUBPX_PER_PX;
    const char *team = team_name_or_null((Team)player->team);
    const char *mark = player->bot ? "bot" : player->away ? "away" : "";
    log_line(log, "  %4u %7" PRId32 " %6d %6d  %-4s  %-4s  %s%s", seat, player->standing.score,
             x_px, y_px, mark, team ? team : "-", details.columns, player->name);
    json_t *fields = json_pack(
        "{sisssisisisbsbsiss?}", "player", seat, "name", player->name, "score",
        player->standing.score, "x", x_px, "y", y_px, "away", player->away, "bot", player->bot,
        "total", player->standing.earlier_score + player->standing.score, "team", team);
    add_gauges(fields, world->game->player_gauges, world, seat);
    json_object_update_new(fields, details.fields);
    return fields;
}

void report_status(const Log *log, const World *world, const StatusDetails *details) {
    log_line(log, "Tick %" PRIu32 " on %s%s", world->tick, world->level->name,
             world->paused ? ", paused" : "");
    const int32_t *scores = world->match.team_scores;
    const bool teams = world->match.mode == MODE_TEAMS;
    if (teams) log_line(log, "Blue %" PRId32 ", red %" PRId32, scores[TEAM_BLUE], scores[TEAM_RED]);
    if (world->match.mode == MODE_COOP) log_line(log, "Together: %" PRId32, scores[TEAM_BLUE]);
    log_line(log, "  seat   score      x      y        team  %sname",
             details ? details->heading : "");
    json_t *players = json_array();
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        if (!world->players[seat].present) continue;
        const SeatDetails more =
            details ? details->of_seat(details->context, seat) : (SeatDetails){0};
        json_array_append_new(players, report_seat(log, world, seat, more));
    }
    json_t *team_scores = teams ? json_pack("{sisi}", TEAM_NAMES[TEAM_BLUE], scores[TEAM_BLUE],
                                            TEAM_NAMES[TEAM_RED], scores[TEAM_RED])
                                : NULL;
    json_t *status = json_pack("{sIsssssbsoso?}", "tick", (json_int_t)world->tick, "game",
                               world->game->name, "map", world->level->name, "paused",
                               world->paused, "players", players, "teams", team_scores);
    add_gauges(status, world->game->world_gauges, world, NO_SEAT);
    if (details) json_object_update_new(status, details->fields);
    log_event(log, "status", "O", status);
    json_decref(status);
}
