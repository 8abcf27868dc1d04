#include "client/commands.h"

#include <strings.h>

#include "client/present.h"
#include "client/session.h"
#include "protocol/report.h"
#include "shared/base/text.h"

static bool run_status(const Client *client, Error *error) {
    if (!client->game || !client->game->replica.world) return FAIL(error, "not in a game");
    report_status(client->desc.log, client->game->replica.world);
    return true;
}

static bool run_stall(Client *client, const char *argument, Error *error) {
    int64_t length_us;
    if (!text_parse_time(argument, &length_us, error)) return false;
    stall_for(&client->stall, length_us, client->now_us);
    console_hold(client->desc.console, client->stall.until_us);
    return true;
}

static bool run_stat(Client *client, const char *group, Error *error) {
    if (strcasecmp(group, "pacing") == 0)
        client->stat_groups ^= STAT_PACING;
    else if (strcasecmp(group, "net") == 0)
        client->stat_groups ^= STAT_NET;
    else
        return FAIL(error, "'%s' is not one of: pacing, net", group);
    return true;
}

bool client_run_command(void *program, CommandId id, const char *argument, Error *error) {
    Client *client = program;
    switch (id) {
    case COMMAND_STATUS:
        return run_status(client, error);
    case COMMAND_STALL:
        return run_stall(client, argument, error);
    case COMMAND_STAT:
        return run_stat(client, argument, error);
    case COMMAND_SCREENSHOT:
        return present_screenshot(client, argument, error);
    case COMMAND_DISCONNECT:
        session_leave(client);
        error_format(&client->reason, "You have left %s.", client->desc.server_name);
        log_line(client->desc.log, "%s", client->reason.text);
        return true;
    case COMMAND_RECONNECT:
        session_reconnect(client);
        return true;
    default:
        return FAIL(error, "it is not a command of the client");
    }
}
