#include "shared/base/console.h"

#include <string.h>
#include <strings.h>

#include "shared/base/clock.h"
#include "shared/base/text.h"

typedef struct {
    const char *name, *argument, *help;
    Program programs;
} CommandInfo;

static const CommandInfo COMMANDS[COMMAND_COUNT] = {
    [COMMAND_HELP] = {"help", "", "list the commands", PROGRAM_BOTH},
    [COMMAND_SET] = {"set", "SECTION.KEY VALUE", "change a setting", PROGRAM_BOTH},
    [COMMAND_WAIT] = {"wait", "TIME", "pause this list of commands", PROGRAM_BOTH},
    [COMMAND_QUIT] = {"quit", "", "exit", PROGRAM_BOTH},
    [COMMAND_STATUS] = {"status", "", "show the tick, the map and the players", PROGRAM_BOTH},
    [COMMAND_BOTS] = {"bots", "N", "keep this many bots in the match", PROGRAM_SERVER},
    [COMMAND_PAUSE] = {"pause", "on|off", "hold the match", PROGRAM_SERVER},
    [COMMAND_STALL] = {"stall", "TIME", "block the main thread, as alt-tab does", PROGRAM_CLIENT},
    [COMMAND_STAT] = {"stat", "pacing|net", "show or hide live figures", PROGRAM_CLIENT},
    [COMMAND_SCREENSHOT] = {"screenshot", "FILE", "save the picture as PNG", PROGRAM_CLIENT},
    [COMMAND_DISCONNECT] = {"disconnect", "", "leave, and free the seat", PROGRAM_CLIENT},
    [COMMAND_RECONNECT] = {"reconnect", "", "connect afresh, keeping the seat", PROGRAM_CLIENT},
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

// Where the first command ends, or the list's size if it has not ended yet.
static size_t command_end(const CommandList *list) {
    bool quoted = false;
    size_t end = 0;
    for (; end < list->size && list->text[end] != '\n'; end++) {
        if (list->text[end] == '"') quoted = !quoted;
        if (list->text[end] == ';' && !quoted && !list->overlong) break;
    }
    return end;
}

static CommandId find_command(Program program, const char *name) {
    CommandId id = 0;
    while (id < COMMAND_COUNT &&
           !(COMMANDS[id].programs & program && strcasecmp(COMMANDS[id].name, name) == 0))
        id++;
    return id;
}

static void print_help(const Console *console) {
    for (const CommandInfo *info = COMMANDS; info < COMMANDS + COMMAND_COUNT; info++)
        if (info->programs & console->program)
            log_line(console->log, "  %s %-*s %s", info->name, 22 - (int)strlen(info->name),
                     info->argument, info->help);
}

typedef struct {
    int64_t now_us;
    bool ready;
    CommandHandler *handler;
    void *program;
} Run;

static bool execute(Console *console, CommandList *list, const Run *run, CommandId id,
                    const char *argument, Error *error) {
    const CommandInfo *info = &COMMANDS[id];
    if ((*argument == '\0') != (*info->argument == '\0'))
        return FAIL(error, "write it as: %s %s", info->name, info->argument);
    int64_t wait_us;
    switch (id) {
    case COMMAND_HELP:
        print_help(console);
        return true;
    case COMMAND_SET:
        return settings_assign(console->settings, console->program, true, argument, error);
    case COMMAND_WAIT:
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

    char line[COMMAND_LIST_SIZE];
    *(char *)mempcpy(line, list->text, list->overlong ? 0 : end) = '\0';
    char *argument = text_trim(line);
    const char *name = strsep(&argument, " \t");
    const CommandId id = find_command(console->program, name);
    if (!run->ready && id > COMMAND_QUIT && id < COMMAND_COUNT) return false;
    list->size -= end + 1;
    list->overlong = false;
    memmove(list->text, list->text + end + 1, list->size);

    Error error;
    if (*name == '\0') return true;
    if (id == COMMAND_COUNT)
        log_warning(console->log, "Unknown command '%s'. Type help for a list.", name);
    else if (!execute(console, list, run, id, argument ? text_unquote(argument) : "", &error))
        log_warning(console->log, "%s: %s", name, error.text);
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
