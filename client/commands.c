#include "client/commands.h"

#include <string.h>

#include "client/draw.h"
#include "client/lifecycle.h"
#include "client/net/reconnect.h"
#include "client/replays.h"
#include "shared/base/text.h"
#include "shared/log/world_report.h"
#include "shared/stats/commands.h"

static bool run_admin(Client *client, const char *command, Error *error) {
    if (!client->game) return FAIL(error, "not in a game");
    if (*client_admin_secret(client) == '\0') return FAIL(error, NO_SECRET_REASON);
    return admin_call_start(&client->admin, &client->players.items->connection.session,
                            &client->secrets, client_admin_secret(client), command,
                            client->timing.now_us, error);
}

void commands_tick_admin(Client *client) {
    AdminCall *call = &client->admin;
    if (!admin_call_tick(call, &client->players.items->connection.session, client->desc.log,
                         client->timing.now_us) ||
        call->problem.text[0] == '\0')
        return;
    const Path line = path_format("admin: %s", call->problem.text);
    log_warning(client->desc.log, "%s", line.text);
    notice_show(&client->notice, client->timing.now_us, line.text);
}

static bool run_status(const Client *client, Error *error) {
    if (!client_shown_world(client)) return FAIL(error, "not in a game");
    report_status(client->desc.log, client_shown_world(client), NULL);
    return true;
}

static bool run_say(Client *client, const char *text, Error *error) {
    if (!client->game) return FAIL(error, "not in a game");
    return chat_say(&client->game->chat, text, &client->say_count, client->timing.now_us, error);
}

static bool run_stall(Client *client, const char *argument, Error *error) {
    int64_t length_us;
    if (!text_parse_time(argument, &length_us, error)) return false;
    stall_for(&client->stall, length_us, client->timing.now_us);
    console_hold(client->desc.console, client->stall.until_us);
    return true;
}

static bool run_cancel(Client *client, Error *error) {
    if (!client->travel) return FAIL(error, "not going anywhere");
    if (client->game)
        lifecycle_cancel_travel(client);
    else
        lifecycle_leave(client, "You stopped connecting to");
    return true;
}

// Keeps the next command from running in this pass. In later passes, commands_run() holds it until
// this command's work is done.
static bool hold_console(const Client *client) {
    console_hold(client->desc.console, client->timing.now_us + 1);
    return true;
}

static bool writes_a_file(CommandId id) {
    return id == COMMAND_DUMP_CHARTS || id == COMMAND_TRACE || id == COMMAND_RECORD ||
           id == COMMAND_SCREENSHOT;
}

static bool run_command(void *program, CommandId id, const char *argument, Error *error) {
    Client *client = program;
    const int64_t now_us = client->timing.now_us;
    if (client->desc.in_browser &&
        (writes_a_file(id) || id == COMMAND_SERVERS || id == COMMAND_REPLAY))
        return FAIL(error, "it needs the native client");
    switch (id) {
    case COMMAND_STATUS:
        return run_status(client, error);
    case COMMAND_SAY:
        return run_say(client, argument, error) && hold_console(client);
    case COMMAND_STALL:
        return run_stall(client, argument, error);
    case COMMAND_STAT:
        return stats_run_stat(client->stats, argument, error);
    case COMMAND_DUMP_CHARTS:
        return stats_run_dump(client->stats, argument, error);
    case COMMAND_TRACE:
        return stats_run_trace(client->stats, argument, error);
    case COMMAND_RECORD:
        return recorder_slot_run(&client->recorder, argument, client_world(client),
                                 client->desc.log, error);
    case COMMAND_REPLAY:
    case COMMAND_REWIND:
    case COMMAND_SEEK:
    case COMMAND_SPEED:
    case COMMAND_STEP:
    case COMMAND_PAUSE:
    case COMMAND_WATCH:
        return replays_run_command(client, id, argument, error);
    case COMMAND_SCREENSHOT:
        return draw_screenshot(client, argument, error);
    case COMMAND_OPEN:
        return lifecycle_browse(client, argument, TRAVEL_PARTIAL, error) &&
               (client->game || hold_console(client));
    case COMMAND_SERVERS:
        if (!client_state_is_idle(client->state)) return FAIL(error, "leave this game first");
        recents_ask(&client->recents, now_us);
        lan_search_start(&client->lan, now_us);
        return true;
    case COMMAND_CANCEL:
        return run_cancel(client, error);
    case COMMAND_DISCONNECT:
        if (client->viewer && !client->game)
            client_close_viewer(client);
        else
            lifecycle_leave(client, "You have left");
        return true;
    case COMMAND_RECONNECT:
        if (!client->game)
            return lifecycle_browse(client, "", TRAVEL_RELATIVE, error) && hold_console(client);
        reconnect_all(&client->players);
        return true;
    case COMMAND_ADD_PLAYER:
        if (!client->game) return FAIL(error, "not in a game");
        return local_players_split_screen(&client->players, &client->notice, now_us, error);
    case COMMAND_REMOVE_PLAYER:
        local_players_close_viewport(&client->players);
        return hold_console(client);
    case COMMAND_SPECTATE:
    case COMMAND_JOIN:
        client->desc.settings->client.spectate = id == COMMAND_SPECTATE;
        return true;
    case COMMAND_FLUSH:
        if (client->game) client->game->maps.flushing = true;
        return hold_console(client);
    case COMMAND_ADMIN:
        return run_admin(client, argument, error) && hold_console(client);
    default:
        return FAIL(error, "it is not a command of the client");
    }
}

bool commands_check_setting(const void *context, const Settings *settings, const Setting *setting,
                            const char *value, Error *error) {
    const Client *client = context;
    SettingCheck *own_check = client->desc.check_setting;
    if (own_check && !own_check(NULL, settings, setting, value, error)) return false;
    if (setting->offset != offsetof(Settings, client.bot)) return true;
    bool bot;
    const World *world = client_world(client);
    return setting->parse(setting, value, &bot, error) &&
           (!bot || !world || game_check_has_bots(world->game, error));
}

// Commands wait while the client is on its way into a game.
static bool is_ready(const Client *client) {
    return client_state_is_idle(client->state) ||
           (client_state_has_played(client->state) && !client->commands_held);
}

void commands_run(Client *client) {
    const JoinedGame *game = client->game;
    const int64_t now_us = client->timing.now_us;
    const bool busy = game && (game->maps.flushing || client->admin.state != ADMIN_IDLE ||
                               chat_is_sending(&game->chat, now_us));
    console_run(client->desc.console, now_us, is_ready(client) && !busy, run_command, client);
}

// A menu's commands run at once. In the console's queue, a semicolon in a name would end the
// command, and a `wait` would hold it up.
static void run_chosen(Client *client, const FrontendInput *input) {
    char commands[sizeof input->chosen];
    text_copy(commands, sizeof commands, input->chosen);
    Error error;
    for (char *rest = commands, *line; (line = strsep(&rest, "\n"));)
        if (*line && !console_execute(client->desc.console, line, run_command, client, &error))
            notice_announce(&client->notice, client->timing.now_us, "%s", error.text);
}

// Shows typed lines in the window's console only, with any password hidden.
static void echo(LogTail *tail, const char *lines) {
    for (const char *end; tail && (end = strchr(lines, '\n')); lines = end + 1) {
        Path line = path_format(TYPED_MARK "%.*s", (int)(end - lines), lines);
        char *password = strcasestr(line.text, "?password=");
        if (password) text_copy(password, sizeof "?password=…", "?password=…");
        log_tail_add(tail, false, line.text);
    }
}

static void queue_key_command(Console *console, const char *line) {
    console_add(console, SOURCE_KEYS, line, strlen(line));
    console_add(console, SOURCE_KEYS, "\n", 1);
}

void commands_take_input(Client *client, const PlatformInput *input) {
    Console *console = client->desc.console;
    const FrontendInput *frontend = &input->frontend;
    Error error;
    if (input->escape_tapped && client->travel) queue_key_command(console, "cancel");
    if (input->said[0] != '\0' && !run_say(client, input->said, &error))
        notice_announce(&client->notice, client->timing.now_us, "Not said: %s", error.text);
    // Keys that were pressed before the game was ready are dropped, not queued.
    if (input->commands[0] != '\0' && is_ready(client)) queue_key_command(console, input->commands);
    if (frontend->password[0] != '\0' && !client->game &&
        !lifecycle_open_with_password(client, frontend->password_url, frontend->password, &error))
        notice_announce(&client->notice, client->timing.now_us, "%s", error.text);
    if (frontend->accepted_key.text[0] != '\0' &&
        !lifecycle_accept_key(client, &frontend->accepted_key, &error))
        notice_announce(&client->notice, client->timing.now_us, "%s", error.text);
    run_chosen(client, frontend);
    echo(client->desc.log->tail, frontend->typed);
    console_add(console, SOURCE_WINDOW, frontend->typed, strlen(frontend->typed));
}
