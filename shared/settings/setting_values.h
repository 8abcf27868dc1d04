// The description of a setting, and a parser for each kind of value. A parser either fills `field`,
// or leaves it unchanged and sets `error`.
#pragma once

#include "shared/base/error.h"
#include "shared/settings/keys.h"
#include "shared/sim/modes.h"
#include "shared/system/files.h"

typedef struct Game Game;

typedef enum { PROGRAM_SERVER = 1, PROGRAM_CLIENT = 2, PROGRAM_BOTH = 3 } Program;

enum { SECRET_SIZE = 128 };
enum { STALLS_MAX = 64 };
enum { PORT_OFF = -1 };

typedef struct {
    int32_t count;
    struct {
        int64_t at_us, length_us;
    } items[STALLS_MAX];
} StallPlan;

enum { FOLDER_LIST_MAX = 8 };

// Where maps and scripts are looked for: in these folders, and then in the game's own content.
typedef struct {
    int32_t count;
    Path items[FOLDER_LIST_MAX];
    const Game *game;
} FolderList;

// The faults that a simulated link applies to packets, in each direction.
typedef struct {
    int64_t delay_us, jitter_us; // Each packet takes the delay, plus or minus up to the jitter.
    double loss, duplicate;      // Probabilities, from 0 to 1.
    double burst_packets;        // The mean length of a run of losses; under 1 for no runs.
    double rate_bits_per_s;      // Of a bottleneck that all links share; 0 for none.
    int64_t queue_us;            // A packet that would wait longer at the bottleneck is lost.
} LinkFaults;

// Whether a value names files.
typedef enum {
    PATHS_NONE,
    PATHS_WRITTEN,
    PATHS_READ,
    PATHS_NAME_OR_FILE, // A map or a script. The value is a file's path if it has a dot or a slash.
    PATHS_LIST,         // A comma-separated list of PATHS_NAME_OR_FILE values.
} SettingPaths;

typedef struct Setting Setting;
struct Setting {
    const char *name;     // section.key
    const char *option;   // Without its dashes; NULL if there is only --set.
    const char *argument; // As --help shows it; NULL for an option that takes none.
    const char *initial, *help;
    Program programs;
    bool live; // Whether `set` may change it while the program runs.
    bool (*parse)(const Setting *setting, const char *text, void *field, Error *error);
    size_t offset, size;
    int64_t min, max;
    const char *const *choices;
    SettingPaths paths;
    unsigned modes; // The RunMode bits of the runs in which it has an effect; 0 for RUN_ANY_GAME.
};

typedef bool SettingParser(const Setting *setting, const char *text, void *field, Error *error);

SettingParser parse_switch, parse_integer, parse_time, parse_choice, parse_text, parse_name;
SettingParser parse_secret_file, parse_speed, parse_link_faults, parse_binding, parse_neighbours;
SettingParser parse_game;
SettingParser parse_stall, parse_folder, parse_commands; // These append to the current value.
SettingParser parse_optional_port, parse_host_names, parse_addresses;
