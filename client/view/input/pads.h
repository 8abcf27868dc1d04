// Gamepads: assigns them to players, and turns their sticks and buttons into input.
#pragma once

#include <SDL.h>

#include "client/view/game_view.h"

typedef struct {
    SDL_GameController *pad;          // Or NULL.
    uint16_t aim;                     // Kept when the stick is let go.
    bool aims;                        // Whether the stick aims, rather than the mouse.
    bool right_trigger, left_trigger; // Whether they were pulled at the last poll.
    bool wants_scores;
} PadPlayer;

// A zeroed Pads has no gamepad.
typedef struct {
    PadPlayer players[VIEWPORTS_MAX];
    uint32_t plugged_count;
    int64_t joining_until_us;
    int64_t leave_at_us; // While the second player holds Back; otherwise 0.
} Pads;

enum { PRESSES_MAX = 64 };

// The actions that one player has pressed in one poll, in order.
typedef struct {
    uint8_t count;
    uint8_t actions[PRESSES_MAX];
} Presses;

static inline void presses_add(Presses *presses, int action) {
    if (presses->count < PRESSES_MAX) presses->actions[presses->count++] = (uint8_t)action;
}

// One poll: pads_take() for each event, then pads_read().
typedef struct {
    const Settings *settings;
    int64_t now_us;
    bool stale, split;
    const Action *actions;          // The game's; NULL outside a game.
    Presses presses[VIEWPORTS_MAX]; // The keyboard adds to the first player's too.
    const char *command;            // Set to what a pad asks of the console, if anything.
} PadPoll;

// Pads that are already plugged in arrive as events too. On failure the game runs without gamepads.
void pads_start(void);
void pads_take(Pads *pads, PadPoll *poll, const SDL_Event *event); // Accepts any event.
// Adds to what the keyboard and mouse have put in `players`.
void pads_read(Pads *pads, PadPoll *poll, PlayerControls players[VIEWPORTS_MAX]);
PadUse pads_use(const Pads *pads, uint8_t viewport);
