#include "server/commands.h"

#include <string.h>

#include "protocol/report.h"
#include "server/cook/map_files.h"
#include "server/state.h"
#include "shared/base/text.h"
#include "shared/stats/commands.h"

// By seat, or by a name that only one person has.
static uint16_t find_person(const Server *server, const char *who, Error *error) {
    const Seats *seats = &server->seats;
    int64_t number;
    if (text_parse_integer(who, 0, server->world->players_max - 1, &number, error) &&
        seats->items[number].holder == HOLDER_PERSON)
        return (uint16_t)number;
    uint16_t found = NO_SEAT;
    error_format(error, "no person has the seat or the name '%s'", who);
    for (uint16_t index = 0; index < server->world->players_max; index++) {
        if (seats->items[index].holder != HOLDER_PERSON ||
            strcmp(seats->items[index].name, who) != 0)
            continue;
        if (found != NO_SEAT) {
            error_format(error, "several are called '%s': give a seat from `status`", who);
            return NO_SEAT;
        }
        found = index;
    }
    return found;
}

static bool send_away(Server *server, const char *who, bool ban, Error *error) {
    const uint16_t seat = find_person(server, who, error);
    if (seat == NO_SEAT) return false;
    const PublicKey identity = server->seats.items[seat].identity;
    if (ban && !gate_ban(&server->gate, &identity))
        return FAIL(error, "the limit is %d bans", BANS_MAX);
    Peer *peer = peer_in_seat(server, seat);
    if (peer) peer_refuse(server, peer, "%s", ban ? BANNED_REASON : KICKED_REASON);
    if (!ban) gate_note_kick(&server->gate, &identity);
    seats_quit(&server->seats, &identity);
    return true;
}

static bool send_to_server(Server *server, const char *argument, Error *error) {
    Path who = path_format("%s", argument);
    char *url = strrchr(who.text, ' ');
    if (!url) return FAIL(error, "write it as: clienttravel PLAYER URL");
    *url++ = '\0';
    const uint16_t seat = find_person(server, text_trim(who.text), error);
    if (seat == NO_SEAT) return false;
    Peer *peer = peer_in_seat(server, seat);
    return peer ? peer_order_travel(peer, url, error) : FAIL(error, "they are not connected now");
}

static void list_maps(const Server *server) {
    const Settings *settings = server->desc.settings;
    MapNames names = map_names_list(&settings->server.content);
    for (size_t i = 0; i < names.count; i++)
        log_line(server->desc.log, "  %s", names.items[i].text);
    map_names_free(&names);
    log_line(server->desc.log, "Rotation: %s", settings->server.rotation);
    log_line(server->desc.log, "Playing: %s", server->world->level->name);
}

bool server_run_command(void *program, CommandId id, const char *argument, Error *error) {
    Server *server = program;
    switch (id) {
    case COMMAND_STATUS:
        report_status(server->desc.log, server->world);
        return true;
    case COMMAND_SAY:
        return chat_room_announce(server, argument, error);
    case COMMAND_BOTS:
        return settings_apply(server->desc.settings, settings_find("server.bots", error), argument,
                              error);
    case COMMAND_PAUSE:
        return text_parse_switch(argument, &server->seats.paused, error);
    case COMMAND_KICK:
    case COMMAND_BAN:
        return send_away(server, argument, id == COMMAND_BAN, error);
    case COMMAND_MAPS:
        list_maps(server);
        return true;
    case COMMAND_SERVER_TRAVEL:
        return travel_request(server, SWAP_TRAVEL, argument, error);
    case COMMAND_SEAMLESS_TRAVEL:
        return travel_request(server, SWAP_SEAMLESS, argument, error);
    case COMMAND_PREPARE_MAP_CHANGE:
        return travel_request(server, SWAP_COMMIT, argument, error);
    case COMMAND_COMMIT_MAP_CHANGE:
        return travel_commit(&server->travel, error);
    case COMMAND_CANCEL_MAP_CHANGE:
        return travel_cancel(&server->travel, error);
    case COMMAND_CLIENT_TRAVEL:
        return send_to_server(server, argument, error);
    case COMMAND_SAVE:
        return saves_save(server->saves, argument, error);
    case COMMAND_LOAD:
        return saves_load(server->saves, argument, error);
    case COMMAND_SAVES:
        saves_list(server->saves);
        return true;
    case COMMAND_PROFILE_SCRIPT:
        return scripts_run_profile(server->scripts, argument, error);
    case COMMAND_STAT:
        return stats_run_stat(server->stats, argument, error);
    case COMMAND_DUMP_CHARTS:
        return stats_run_dump(server->stats, argument, error);
    case COMMAND_TRACE:
        return stats_run_trace(server->stats, argument, error);
    case COMMAND_FLUSH:
        travel_flush(server);
        console_hold(server->desc.console, server->now_us + 1);
        return true;
    default:
        return FAIL(error, "it is not a command of the server");
    }
}

// The admin secret runs the game; it does not give the run of the host's files.
static bool run_for_admin(void *server, CommandId id, const char *argument, Error *error) {
    if (id == COMMAND_DUMP_CHARTS || id == COMMAND_TRACE)
        return FAIL(error, "only the server's own console may write files");
    return server_run_command(server, id, argument, error);
}

// False if the request must come again.
static bool obey_admin(Server *server, Peer *peer, const Admin *admin, Error *problem) {
    const char *secret = server->desc.settings->run.admin_secret;
    error_format(problem, "the server has no admin secret (run.admin_file)");
    if (*secret == '\0') return true;
    const Guess guess = gate_check(&server->gate, peer->address, &peer->channel.seal, secret,
                                   &admin->secret, server->now_us);
    error_format(problem, "the admin secret is wrong, or was too often");
    if (guess != GUESS_RIGHT) return guess != GUESS_LATER;
    log_line(server->desc.log, "Admin %s: %.*s", peer->login.name,
             (int)strcspn(admin->command, "?"),
             admin->command); // A URL's options may hold a password.
    if (console_execute(server->desc.console, admin->command, run_for_admin, server, problem))
        problem->text[0] = '\0';
    return true;
}

void server_take_admin(Server *server, Peer *peer, const Admin *admin) {
    const uint16_t newer_by = (uint16_t)(admin->serial - peer->admin_reply.serial);
    if (newer_by > 0 && newer_by <= UINT16_MAX / 2) {
        Error problem;
        if (!obey_admin(server, peer, admin, &problem)) return;
        peer->admin_reply.serial = admin->serial;
        text_copy(peer->admin_reply.problem, sizeof peer->admin_reply.problem, problem.text);
        text_make_plain(peer->admin_reply.problem);
    }
    channel_send(&peer->channel,
                 &(Message){.kind = MESSAGE_ADMIN_REPLY, .admin_reply = peer->admin_reply});
}
