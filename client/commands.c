#include "client/commands.h"

#include "client/loading/loading.h"
#include "client/net/disconnect.h"
#include "client/net/reconnect.h"
#include "client/net/split_screen.h"
#include "client/present/notice.h"
#include "client/present/present.h"
#include "shared/base/text.h"
#include "shared/log/world_report.h"
#include "shared/stats/commands.h"

static bool run_status(const Client *client, Error *error) {
    if (!client->game || !client->game->replica.world) return FAIL(error, "not in a game");
    report_status(client->desc.log, client->game->replica.world, NULL);
    return true;
}

static bool run_stall(Client *client, const char *argument, Error *error) {
    int64_t length_us;
    if (!text_parse_time(argument, &length_us, error)) return false;
    stall_for(&client->stall, length_us, client->now_us);
    console_hold(client->desc.console, client->stall.until_us);
    return true;
}

static void leave(Client *client, const char *words) {
    client_travel_cancel(client);
    recents_stop_asking(client);
    disconnect_begin(client);
    client->desc.locator->settle(client->desc.locator, true); // Ends a local game's server.
    client->failed = false;
    notice_show(client, "");
    error_format(&client->reason, "%s %s.", words, client->destination.name);
    log_line(client->desc.log, "%s", client->reason.text);
}

static bool run_cancel(Client *client, Error *error) {
    if (!client->travel) return FAIL(error, "not going anywhere");
    if (client->game)
        client_travel_cancel(client);
    else
        leave(client, "You stopped connecting to");
    return true;
}

// Holds the next command back for the rest of this pass. After that, run_console() does, for as
// long as this one is busy.
static bool hold_console(const Client *client) {
    console_hold(client->desc.console, client->now_us + 1);
    return true;
}

bool client_run_command(void *program, CommandId id, const char *argument, Error *error) {
    Client *client = program;
    switch (id) {
    case COMMAND_STATUS:
        return run_status(client, error);
    case COMMAND_SAY:
        return chat_say(client, argument, error) && hold_console(client);
    case COMMAND_STALL:
        return run_stall(client, argument, error);
    case COMMAND_STAT:
        return stats_run_stat(client->stats, argument, error);
    case COMMAND_DUMP_CHARTS:
        return stats_run_dump(client->stats, argument, error);
    case COMMAND_TRACE:
        return stats_run_trace(client->stats, argument, error);
    case COMMAND_SCREENSHOT:
        return present_screenshot(client, argument, error);
    case COMMAND_OPEN:
        return client_travel_browse(client, argument, TRAVEL_PARTIAL, error) &&
               (client->game || hold_console(client));
    case COMMAND_SERVERS:
        return recents_ask(client, error);
    case COMMAND_CANCEL:
        return run_cancel(client, error);
    case COMMAND_DISCONNECT:
        leave(client, "You have left");
        return true;
    case COMMAND_RECONNECT:
        if (!client->game)
            return client_travel_browse(client, "", TRAVEL_RELATIVE, error) && hold_console(client);
        reconnect_all(client);
        return true;
    case COMMAND_ADD_PLAYER:
        return split_screen_add_player(client, error);
    case COMMAND_REMOVE_PLAYER:
        split_screen_close_viewport(client);
        return hold_console(client);
    case COMMAND_SPECTATE:
    case COMMAND_JOIN:
        client->desc.settings->client.spectate = id == COMMAND_SPECTATE;
        return true;
    case COMMAND_FLUSH:
        loading_request_flush(client);
        return hold_console(client);
    case COMMAND_ADMIN:
        return admin_start(client, argument, error) && hold_console(client);
    default:
        return FAIL(error, "it is not a command of the client");
    }
}
