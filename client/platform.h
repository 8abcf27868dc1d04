// What the client needs of a window. view/ makes one with SDL; tests make their own.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "client/scene.h"
#include "shared/base/error.h"

enum { FRONTEND_LIST_SIZE = 1024 };
#define TYPED_MARK "> " // Before a typed line's echo in the log's tail.

// What the menus and the window's console ask for. Each command ends with a newline.
typedef struct {
    char chosen[FRONTEND_LIST_SIZE]; // In a menu, to be done at once.
    char typed[FRONTEND_LIST_SIZE];  // In the console.
    // A password travels apart from any URL, because it may hold a ? or a #.
    char password[SECRET_SIZE];
    char password_url[256]; // What to open with it; empty to try the last server again.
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
    char commands[256];        // What keys asked of the console, as for --exec.
    char said[CHAT_TEXT_SIZE]; // A line of chat, kept apart so that it can never be a command.
    FrontendInput frontend;
} PlatformInput;

typedef struct Platform Platform;
struct Platform {
    // Pumps events. With `stale`, presses waited through a stall and are thrown away.
    void (*poll)(Platform *platform, bool stale, PlatformInput *input);
    void (*draw)(Platform *platform, const Scene *scene);
    bool (*screenshot)(Platform *platform, const Scene *scene, const char *path, Error *error);
    // Loads textures, and evicts others, until the clock reads `until_us`: first those that
    // the last frame drawn wanted, then what the first frame of `next` (which may be NULL) will.
    // True once none that the last frame wanted is missing. NULL if there is nothing to stream.
    bool (*stream)(Platform *platform, const Level *level, const Level *next, Clock *clock,
                   int64_t until_us);
    uint32_t frames_per_second; // The cap to keep when the user sets none.
    bool redraws_stalls; // Whether it is drawn during a stall too, to count what is piling up.
    // Of the scene just drawn, which placed the listeners. NULL for no sound.
    void (*sound)(Platform *platform, const Scene *scene);
};
