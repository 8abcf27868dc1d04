#include "server/commands.h"

#include <string.h>

#include "server/admin/moderation.h"
#include "server/admin/status.h"
#include "server/cook/map_files.h"
#include "server/state.h"
#include "shared/base/text.h"
#include "shared/stats/commands.h"

static void list_maps(const Settings *settings, const Level *playing, const Log *log) {
    MapNames names = map_names_list(&settings->server.content);
    for (size_t i = 0; i < names.count; i++)
        log_line(log, "  %s", names.items[i].text);
    map_names_free(&names);
    log_line(log, "Rotation: %s", settings->server.rotation);
    log_line(log, "Playing: %s", playing->name);
}

bool server_check_setting(const void *context, const Settings *settings, const Setting *setting,
                          const char *value, Error *error) {
    (void)context;
    if (setting->offset == offsetof(Settings, server.bots)) {
        int32_t bots;
        return setting->parse(setting, value, &bots, error) &&
               settings_check_bot_count(settings, bots, error);
    }
    return setting->offset != offsetof(Settings, server.rotation) ||
           map_list_check(settings, value, error);
}

static bool change_setting(Settings *settings, const char *name, const char *value, Error *error) {
    const Setting *setting = settings_find(name, error);
    return server_check_setting(NULL, settings, setting, value, error) &&
           settings_apply(settings, setting, value, error);
}

static bool run_rotation(Settings *settings, const Log *log, const char *list, Error *error) {
    if (*list != '\0' && !change_setting(settings, "server.rotation", list, error)) return false;
    log_line(log, "Rotation: %s", settings->server.rotation);
    return true;
}

// The stall lab pauses with this command. It needs a local server, because clients whose own clocks
// keep running would see a stopped clock as an outage.
static bool run_clock(const ServerDesc *desc, const char *argument, Error *error) {
    if (!desc->settings->server.local) return FAIL(error, "it needs server.local");
    int64_t length_us = strcmp(argument, "run") == 0 ? NEVER_US : 0;
    if (length_us == 0 && strcmp(argument, "stop") != 0 &&
        !text_parse_time(argument, &length_us, error))
        return false;
    clock_run_for(desc->clock, length_us);
    return true;
}

bool server_run_command(void *program, CommandId id, const char *argument, Error *error) {
    Server *server = program;
    switch (id) {
    case COMMAND_STATUS:
        status_report(&server->peers, server->late_ticks);
        return true;
    case COMMAND_SAY:
        return chat_room_announce(&server->chat, &server->peers, argument, server->now_us, error);
    case COMMAND_BOTS:
        return change_setting(server->desc.settings, "server.bots", argument, error);
    case COMMAND_PAUSE:
        server->seats.awaiting = false; // `pause` also ends a resumed match's wait for players.
        return text_parse_switch(argument, &server->seats.paused, error);
    case COMMAND_CLOCK:
        return run_clock(&server->desc, argument, error);
    case COMMAND_KICK:
        return moderation_kick(&server->peers, &server->admission, argument, server->now_us, error);
    case COMMAND_BAN:
        return moderation_ban(&server->peers, &server->bans, argument, server->now_us, error);
    case COMMAND_UNBAN:
        return moderation_unban(&server->bans, argument, error);
    case COMMAND_BANS:
        moderation_list_bans(&server->bans);
        return true;
    case COMMAND_ROTATION:
        return run_rotation(server->desc.settings, &server->log, argument, error);
    case COMMAND_MAPS:
        list_maps(server->desc.settings, server->world->level, &server->log);
        return true;
    case COMMAND_SERVER_TRAVEL:
        return travel_request(&server->travel, SWAP_TRAVEL, argument, error);
    case COMMAND_SEAMLESS_TRAVEL:
        return travel_request(&server->travel, SWAP_SEAMLESS, argument, error);
    case COMMAND_PREPARE_MAP_CHANGE:
        return travel_request(&server->travel, SWAP_COMMIT, argument, error);
    case COMMAND_COMMIT_MAP_CHANGE:
        return travel_commit(&server->travel, error);
    case COMMAND_CANCEL_MAP_CHANGE:
        if (!travel_cancel(&server->travel, error)) return false;
        log_line(&server->log, "The change of map is called off.");
        return true;
    case COMMAND_CLIENT_TRAVEL:
        return moderation_redirect(&server->peers, argument, error);
    case COMMAND_SAVE:
        return saves_save(server->saves, argument, error);
    case COMMAND_LOAD:
        return saves_load(server->saves, argument, &server->desc.console->pending, error);
    case COMMAND_SAVES:
        return saves_list(server->saves, &server->desc.console->pending, error);
    case COMMAND_PROFILE_SCRIPT:
        return scripts_run_profile(server->scripts, argument, error);
    case COMMAND_STAT:
        return stats_run_stat(server->stats, argument, error);
    case COMMAND_DUMP_CHARTS:
        return stats_run_dump(server->stats, argument, error);
    case COMMAND_TRACE:
        return stats_run_trace(server->stats, argument, error);
    case COMMAND_RECORD:
        return recorder_slot_run(&server->recorder, argument, server->world, &server->log, error);
    case COMMAND_FLUSH:
        travel_flush(&server->travel, server->world);
        console_hold(server->desc.console, server->now_us + 1);
        return true;
    default:
        return FAIL(error, "it is not a command of the server");
    }
}

// The admin secret gives control of the game. It does not let an admin choose a file to write.
bool server_run_admin_command(void *program, CommandId id, const char *argument, Error *error) {
    const bool names_file = id == COMMAND_DUMP_CHARTS || id == COMMAND_TRACE ||
                            id == COMMAND_RECORD ||
                            (id == COMMAND_PROFILE_SCRIPT && strpbrk(argument, " \t"));
    if (names_file) return FAIL(error, "only the server's own console may write files");
    return server_run_command(program, id, argument, error);
}
