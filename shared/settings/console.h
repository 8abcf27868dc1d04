// Console commands. One table (console.c) serves --exec, standard input and the window's keys.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/log/log.h"
#include "shared/settings/settings.h"

typedef enum {
    COMMAND_HELP,
    COMMAND_SET,
    COMMAND_KEEP,
    COMMAND_WAIT,
    COMMAND_QUIT,
    COMMAND_CANCEL,
    COMMAND_STATUS, // This command and those below wait until the program is ready.
    COMMAND_FLUSH,
    COMMAND_SAY,
    COMMAND_BOTS,
    COMMAND_PAUSE,
    COMMAND_CLOCK,
    COMMAND_KICK,
    COMMAND_BAN,
    COMMAND_UNBAN,
    COMMAND_BANS,
    COMMAND_MAPS,
    COMMAND_ROTATION,
    COMMAND_SERVER_TRAVEL,
    COMMAND_SEAMLESS_TRAVEL,
    COMMAND_PREPARE_MAP_CHANGE,
    COMMAND_COMMIT_MAP_CHANGE,
    COMMAND_CANCEL_MAP_CHANGE,
    COMMAND_CLIENT_TRAVEL,
    COMMAND_SAVE,
    COMMAND_LOAD,
    COMMAND_SAVES,
    COMMAND_PROFILE_SCRIPT,
    COMMAND_OPEN,
    COMMAND_SERVERS,
    COMMAND_ADMIN,
    COMMAND_STALL,
    COMMAND_STAT,
    COMMAND_DUMP_CHARTS,
    COMMAND_TRACE,
    COMMAND_RECORD,
    COMMAND_REPLAY,
    COMMAND_REWIND,
    COMMAND_SEEK,
    COMMAND_SPEED,
    COMMAND_STEP,
    COMMAND_WATCH,
    COMMAND_SCREENSHOT,
    COMMAND_SPECTATE,
    COMMAND_JOIN,
    COMMAND_DISCONNECT,
    COMMAND_RECONNECT,
    COMMAND_ADD_PLAYER,
    COMMAND_REMOVE_PLAYER,
    COMMAND_COUNT
} CommandId;

typedef struct {
    const char *name, *argument, *help;
    Program programs;
    const char *alias; // Or NULL.
} CommandInfo;

extern const CommandInfo COMMANDS[COMMAND_COUNT];

// Each source has its own command list, so that a `wait` in one does not delay the others.
typedef enum { SOURCE_EXEC, SOURCE_INPUT, SOURCE_KEYS, SOURCE_WINDOW, SOURCE_COUNT } CommandSource;

enum { COMMAND_LIST_SIZE = 8192 };

typedef struct {
    char text[COMMAND_LIST_SIZE];
    size_t size;
    bool overlong; // The rest of the line is being thrown away.
    int64_t resume_us;
} CommandList;

// The console itself carries out help, set, keep, wait and quit; the program's handler does the
// rest.
typedef bool CommandHandler(void *program, CommandId id, const char *argument, Error *error);

// Refuses a value for a reason that the table of settings cannot know, such as a missing map.
typedef bool SettingCheck(const void *context, const Settings *settings, const Setting *setting,
                          const char *value, Error *error);

typedef struct {
    Program program;
    Settings *settings;
    SettingCheck *check_setting; // For `set`. May be NULL.
    const void *check_context;
    const Log *log;
    bool quit;
    // A handler sets this while its command waits for work in the background. The command stays at
    // the head of its list, and is run again in the next pass.
    bool pending;
    CommandList lists[SOURCE_COUNT];
} Console;

void console_init(Console *console, Program program, Settings *settings, const Log *log);
size_t console_room(const Console *console, CommandSource source);
// A command ends at a semicolon or a newline, and runs only once it has ended.
void console_add(Console *console, CommandSource source, const char *text, size_t size);
// Runs what is due. Until `ready`, --exec waits, and so does any command that needs a game.
void console_run(Console *console, int64_t now_us, bool ready, CommandHandler *handler,
                 void *program);
// How much of `text` is its first command: up to a newline, or a semicolon outside quotes.
size_t console_command_size(const char *text, size_t size);
// Runs one command at once, outside the command lists.
bool console_execute(Console *console, const char *text, CommandHandler *handler, void *program,
                     Error *error);
// Pauses every command list until `until_us`, as if the thread that runs them were blocked.
void console_hold(Console *console, int64_t until_us);
int64_t console_wake_us(const Console *console, int64_t now_us);
