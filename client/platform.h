// What the client needs from a window. view/ implements it with SDL, and the lab and the tests have
// their own.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "client/scene.h"
#include "shared/base/error.h"

enum { FRONTEND_LIST_SIZE = 1024 };
#define TYPED_MARK "> " // Marks the echo of a typed line in the log's tail.

// What the menus and the window's console ask for. Each command ends with a newline.
typedef struct {
    char chosen[FRONTEND_LIST_SIZE]; // Commands from a menu, which run at once.
    char typed[FRONTEND_LIST_SIZE];  // Commands from the console, which are queued.
    // A password travels apart from any URL, because it may hold a ? or a #.
    char password[SECRET_SIZE];
    char password_url[256]; // The URL that the password is for. Empty means the last server.
    KeyText accepted_key;   // The new key of lobby.key_change, if the player has accepted it.
    bool browsing;          // The Join page is open.
} FrontendInput;

typedef struct {
    Input held;    // What is down now, with no tap set.
    Input presses; // For each button and tap, how often it was pressed since the last poll.
} PlayerInput;

typedef struct {
    PlayerInput first, second; // The second only on a split screen.
    int8_t spectate_step;      // 1 to follow the next player, -1 the one before.
    Vec camera_pan; // For a replay's free camera: the movement keys, as -1, 0 or 1 on each axis.
    bool escape_tapped;
    bool focused, minimised, closed;
    bool stat_window_closed;
    char commands[256];        // Commands from bound keys, separated as for --exec.
    char said[CHAT_TEXT_SIZE]; // A line of chat, kept apart so that it can never be a command.
    FrontendInput frontend;
} PlatformInput;

typedef struct Platform Platform;
struct Platform {
    // Pumps events. `stale` says that they have waited through a stall, so presses are discarded.
    void (*poll)(Platform *platform, bool stale, PlatformInput *input);
    void (*draw)(Platform *platform, const Scene *scene);
    bool (*screenshot)(Platform *platform, const Scene *scene, const char *path, Error *error);
    // Loads textures, and evicts others, until the clock reads `until_us`: first those that
    // the last frame drawn wanted, then what the first frame of `next` (which may be NULL) will.
    // True once none that the last frame wanted is missing. NULL if there is nothing to stream.
    bool (*stream)(Platform *platform, const Level *level, const Level *next, Clock *clock,
                   int64_t until_us);
    uint32_t frames_per_second; // The cap to keep when the user sets none.
    bool redraws_stalls; // Whether to keep drawing during a stall, to show the backlog growing.
    // Plays the sounds of the scene that was just drawn. NULL if there is no sound.
    void (*sound)(Platform *platform, const Scene *scene);
};
