#include "shared/settings/console.h"

#include <string.h>
#include <strings.h>

#include "shared/base/text.h"
#include "shared/settings/run_mode.h"
#include "shared/settings/settings_file.h"
#include "shared/system/clock.h"

const CommandInfo COMMANDS[COMMAND_COUNT] = {
    [COMMAND_HELP] = {"help", "", "list the commands", .programs = PROGRAM_BOTH},
    [COMMAND_SET] = {"set", "SECTION.KEY VALUE", "change a setting", .programs = PROGRAM_BOTH},
    [COMMAND_KEEP] = {"keep", "SECTION.KEY VALUE", "change a setting, and save it",
                      .programs = PROGRAM_CLIENT},
    [COMMAND_WAIT] = {"wait", "TIME", "pause this list of commands", .programs = PROGRAM_BOTH},
    [COMMAND_QUIT] = {"quit", "", "exit", .programs = PROGRAM_BOTH},
    [COMMAND_STATUS] = {"status", "", "show the tick, the map and the players",
                        .programs = PROGRAM_BOTH},
    [COMMAND_SAY] = {"say", "TEXT", "chat to everyone", .programs = PROGRAM_BOTH},
    [COMMAND_BOTS] = {"bots", "N", "keep this many bots in the match", .programs = PROGRAM_SERVER},
    [COMMAND_PAUSE] = {"pause", "on|off", "hold the match, or on a client the replay",
                       .programs = PROGRAM_BOTH},
    [COMMAND_CLOCK] = {"clock", "stop|run|TIME",
                       "stop a local server's clock, start it, or run it for that long",
                       .programs = PROGRAM_SERVER},
    [COMMAND_FLUSH] = {"flush", "", "wait until all loading is done and the level is visible",
                       .programs = PROGRAM_BOTH},
    [COMMAND_KICK] = {"kick", "PLAYER", "send someone away, by seat or name",
                      .programs = PROGRAM_SERVER},
    [COMMAND_BAN] = {"ban", "PLAYER|KEY|ADDRESS", "keep someone out; a range is ADDRESS/BITS",
                     .programs = PROGRAM_SERVER},
    [COMMAND_UNBAN] = {"unban", "NAME|KEY|ADDRESS", "lift a ban", .programs = PROGRAM_SERVER},
    [COMMAND_BANS] = {"bans", "", "list the bans", .programs = PROGRAM_SERVER},
    [COMMAND_ROTATION] = {"rotation", "[MAP,MAP]", "show or set which map follows which",
                          .programs = PROGRAM_SERVER},
    [COMMAND_MAPS] = {"maps", "", "list the maps and the rotation", .programs = PROGRAM_SERVER},
    [COMMAND_SERVER_TRAVEL] = {"servertravel", "[URL]", "count down, then reload for a new match",
                               .programs = PROGRAM_SERVER},
    [COMMAND_SEAMLESS_TRAVEL] = {"seamlesstravel", "[URL]",
                                 "load a map during play, for a new match",
                                 .programs = PROGRAM_SERVER},
    [COMMAND_PREPARE_MAP_CHANGE] = {"preparemapchange", "[MAP]",
                                    "load a map during play, for a commit",
                                    .programs = PROGRAM_SERVER},
    [COMMAND_COMMIT_MAP_CHANGE] = {"commitmapchange", "",
                                   "carry this match over to the prepared map",
                                   .programs = PROGRAM_SERVER},
    [COMMAND_CANCEL_MAP_CHANGE] = {"cancelmapchange", "", "call off any change of map",
                                   .programs = PROGRAM_SERVER},
    [COMMAND_CLIENT_TRAVEL] = {"clienttravel", "PLAYER URL", "send a player to another server",
                               .programs = PROGRAM_SERVER},
    [COMMAND_SAVE] = {"save", "NAME", "save the match", .programs = PROGRAM_SERVER},
    [COMMAND_LOAD] = {"load", "NAME", "carry on from a save", .programs = PROGRAM_SERVER},
    [COMMAND_SAVES] = {"saves", "", "list the saves", .programs = PROGRAM_SERVER},
    [COMMAND_PROFILE_SCRIPT] = {"profilescript", "start|stop [FILE]|reset",
                                "time the level script's functions", PROGRAM_SERVER,
                                "scriptprofiler"},
    [COMMAND_OPEN] = {"open", "URL", "go to another server, or to a local map",
                      .programs = PROGRAM_CLIENT},
    [COMMAND_SERVERS] = {"servers", "", "list the servers on the LAN, and recent ones",
                         .programs = PROGRAM_CLIENT},
    [COMMAND_CANCEL] = {"cancel", "", "stop connecting to another server",
                        .programs = PROGRAM_CLIENT},
    [COMMAND_ADMIN] = {"admin", "COMMAND", "run a command on the server",
                       .programs = PROGRAM_CLIENT},
    [COMMAND_ADD_PLAYER] = {"addplayer", "", "split the screen for a second player",
                            .programs = PROGRAM_CLIENT},
    [COMMAND_REMOVE_PLAYER] = {"removeplayer", "", "close the newest viewport; the last one exits",
                               .programs = PROGRAM_CLIENT},
    [COMMAND_STALL] = {"stall", "TIME", "block the main thread, as alt-tab does",
                       .programs = PROGRAM_CLIENT},
    [COMMAND_STAT] = {"stat", "GROUP", "live figures: fps, hitches, memory, tick, none...",
                      .programs = PROGRAM_BOTH},
    [COMMAND_DUMP_CHARTS] = {"dumpcharts", "DIR", "save the frame, hitch and memory charts",
                             .programs = PROGRAM_BOTH},
    [COMMAND_TRACE] = {"trace", "start|stop FILE", "record the tick's steps for Perfetto",
                       .programs = PROGRAM_BOTH},
    [COMMAND_RECORD] = {"record", "FILE|stop", "record the match to a new .twr file",
                        .programs = PROGRAM_BOTH},
    [COMMAND_REPLAY] = {"replay", "FILE", "play a recording", .programs = PROGRAM_CLIENT},
    [COMMAND_REWIND] = {"rewind", "TIME|catch-up|stop",
                        "watch the last moments again, then catch up", .programs = PROGRAM_CLIENT},
    [COMMAND_SEEK] = {"seek", "TIME|end", "in a replay, go to that time from its start",
                      .programs = PROGRAM_CLIENT},
    [COMMAND_SPEED] = {"speed", "N", "in a replay, play at N times real time; N may be negative",
                       .programs = PROGRAM_CLIENT},
    [COMMAND_STEP] = {"step", "[N]", "in a replay, pause and move N ticks; N may be negative",
                      .programs = PROGRAM_CLIENT},
    [COMMAND_WATCH] = {"watch", "PLAYER|next|previous|free",
                       "in a replay, choose whose view to see", .programs = PROGRAM_CLIENT},
    [COMMAND_SCREENSHOT] = {"screenshot", "FILE", "save the picture as PNG",
                            .programs = PROGRAM_CLIENT},
    [COMMAND_SPECTATE] = {"spectate", "", "give up the seat and watch", .programs = PROGRAM_CLIENT},
    [COMMAND_JOIN] = {"join", "", "stop watching and take a seat", .programs = PROGRAM_CLIENT},
    [COMMAND_DISCONNECT] = {"disconnect", "", "leave, and free the seat",
                            .programs = PROGRAM_CLIENT},
    [COMMAND_RECONNECT] = {"reconnect", "", "connect afresh, keeping the seat",
                           .programs = PROGRAM_CLIENT},
};

void console_init(Console *console, Program program, Settings *settings, const Log *log) {
    *console = (Console){.program = program, .settings = settings, .log = log};
    console_add(console, SOURCE_EXEC, settings->run.exec, strlen(settings->run.exec));
}

size_t console_room(const Console *console, CommandSource source) {
    return COMMAND_LIST_SIZE - console->lists[source].size;
}

void console_add(Console *console, CommandSource source, const char *text, size_t size) {
    CommandList *list = &console->lists[source];
    if (size > console_room(console, source)) {
        log_warning(console->log, "Too many commands are waiting; some were dropped.");
        return;
    }
    memcpy(list->text + list->size, text, size);
    list->size += size;
}

size_t console_command_size(const char *text, size_t size) {
    bool quoted = false;
    size_t end = 0;
    for (; end < size && text[end] != '\n' && text[end] != '\r' && (text[end] != ';' || quoted);
         end++)
        if (text[end] == '"') quoted = !quoted;
    return end;
}

// Where the first command ends, or the list's size if it has not ended yet.
static size_t command_end(const CommandList *list) {
    if (!list->overlong) return console_command_size(list->text, list->size);
    const char *newline = memchr(list->text, '\n', list->size);
    return newline ? (size_t)(newline - list->text) : list->size;
}

static bool is_called(const CommandInfo *info, const char *name) {
    return strcasecmp(info->name, name) == 0 || (info->alias && strcasecmp(info->alias, name) == 0);
}

static CommandId find_command(Program program, const char *name) {
    CommandId id = 0;
    while (id < COMMAND_COUNT &&
           !(COMMANDS[id].programs & program && is_called(&COMMANDS[id], name)))
        id++;
    return id;
}

static void print_help(const Console *console) {
    for (const CommandInfo *info = COMMANDS; info < COMMANDS + COMMAND_COUNT; info++)
        if (info->programs & console->program)
            log_line(console->log, "  %s %-*s %s", info->name, 28 - (int)strlen(info->name),
                     info->argument, info->help);
}

typedef struct {
    int64_t now_us;
    bool ready;
    CommandHandler *handler;
    void *program;
} Run;

typedef struct {
    char text[COMMAND_LIST_SIZE];
    const char *name, *argument; // In `text`.
    CommandId id;
} Command;

static void parse_command(Program program, const char *text, size_t size, Command *command) {
    *(char *)mempcpy(command->text, text, size) = '\0';
    char *rest = text_trim(command->text + (text_skip_mark(command->text) - command->text));
    command->name = strsep(&rest, " \t");
    command->argument = rest ? text_unquote(rest) : "";
    command->id = find_command(program, command->name);
}

// `keep` may save a setting that has no effect in this run, for a later one.
static bool check_assignment(const Console *console, CommandId id, const char *assignment,
                             Error *error) {
    const char *value;
    const Setting *setting = settings_split(assignment, &value, error);
    if (!setting) return false;
    const Settings *settings = console->settings;
    const bool must_apply = id == COMMAND_SET && setting->programs & console->program;
    if ((must_apply && !run_mode_check_setting(settings, console->program, setting, error)) ||
        (console->check_setting &&
         !console->check_setting(console->check_context, settings, setting, value, error)))
        return FAIL(error, "%s: %s", setting->name, error->text);
    return true;
}

static bool dispatch(Console *console, CommandList *list, const Run *run, CommandId id,
                     const char *argument, Error *error) {
    const CommandInfo *info = &COMMANDS[id];
    if (*info->argument != '[' && (*argument == '\0') != (*info->argument == '\0'))
        return FAIL(error, "write it as: %s %s", info->name, info->argument);
    int64_t wait_us;
    switch (id) {
    case COMMAND_HELP:
        print_help(console);
        return true;
    case COMMAND_SET:
        return check_assignment(console, id, argument, error) &&
               settings_assign(console->settings, console->program, true, argument, error);
    case COMMAND_KEEP:
        return check_assignment(console, id, argument, error) &&
               settings_keep(console->settings, console->program, argument, error);
    case COMMAND_WAIT:
        if (!list) return FAIL(error, "there is no list of commands here to pause");
        if (!text_parse_time(argument, &wait_us, error)) return false;
        list->resume_us = run->now_us + wait_us;
        return true;
    case COMMAND_QUIT:
        console->quit = true;
        return true;
    default:
        return run->handler(run->program, id, argument, error);
    }
}

static bool execute(Console *console, CommandList *list, const Run *run, const Command *command,
                    Error *error) {
    console->pending = false;
    if (command->id == COMMAND_COUNT)
        return FAIL(error, "Unknown command '%s'. Type help for a list.", command->name);
    return dispatch(console, list, run, command->id, command->argument, error) ||
           FAIL(error, "%s: %s", command->name, error->text);
}

bool console_execute(Console *console, const char *text, CommandHandler *handler, void *program,
                     Error *error) {
    Command command;
    parse_command(console->program, text, strnlen(text, COMMAND_LIST_SIZE - 1), &command);
    return execute(console, NULL, &(Run){0, true, handler, program}, &command, error);
}

// False if the list has nothing more to run for now.
static bool run_next(Console *console, CommandList *list, const Run *run) {
    const size_t end = command_end(list);
    if (end == COMMAND_LIST_SIZE) {
        if (!list->overlong)
            log_warning(console->log, "A command of over %d bytes was ignored.", COMMAND_LIST_SIZE);
        list->overlong = true;
        list->size = 0;
    }
    if (end >= list->size) return false;

    Command command;
    parse_command(console->program, list->text, list->overlong ? 0 : end, &command);
    if (!list->overlong && memchr(list->text, '\0', end)) {
        log_warning(console->log,
                    "Commands that are not UTF-8 text were ignored: save them as that.");
        list->size = 0;
        return false;
    }
    if (!run->ready && command.id >= COMMAND_STATUS && command.id < COMMAND_COUNT) return false;
    Error error;
    if (*command.name != '\0' && !execute(console, list, run, &command, &error))
        log_warning(console->log, "%s", error.text);
    if (*command.name != '\0' && console->pending) {
        list->resume_us = run->now_us + 1;
        return false;
    }
    list->size -= end + 1;
    list->overlong = false;
    memmove(list->text, list->text + end + 1, list->size);
    return true;
}

void console_run(Console *console, int64_t now_us, bool ready, CommandHandler *handler,
                 void *program) {
    const Run run = {now_us, ready, handler, program};
    for (CommandSource source = 0; source < SOURCE_COUNT; source++) {
        CommandList *list = &console->lists[source];
        if (source == SOURCE_EXEC && !ready) continue;
        while (!console->quit && list->resume_us <= now_us && run_next(console, list, &run))
            continue;
    }
}

void console_hold(Console *console, int64_t until_us) {
    for (CommandList *list = console->lists; list < console->lists + SOURCE_COUNT; list++)
        list->resume_us = MAX(list->resume_us, until_us);
}

int64_t console_wake_us(const Console *console, int64_t now_us) {
    int64_t wake_us = NEVER_US;
    for (const CommandList *list = console->lists; list < console->lists + SOURCE_COUNT; list++)
        if (list->resume_us > now_us) wake_us = MIN(wake_us, list->resume_us);
    return wake_us;
}
