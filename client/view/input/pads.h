// Gamepads: who holds which, and from sticks and buttons to their input.
#pragma once

#include <SDL.h>

#include "client/platform.h"
#include "client/view/input/weapon_choice.h"
#include "games/arena/rules/state.h"

typedef struct {
    SDL_GameController *pad; // Or NULL.
    uint16_t aim;            // Kept when the stick is let go.
    bool aims;               // Until the mouse takes over again.
    bool fires, dashes;      // The triggers, at the last poll.
    bool wants_scores;
    bool dash_tapped; // Since the last poll.
} PadPlayer;

// All zeros has none.
typedef struct {
    PadPlayer players[VIEWPORTS_MAX];
    WeaponChoice second_choice;
    uint32_t plugged_count;
    int64_t joining_until_us;
    int64_t leave_at_us; // While the second player holds Back; otherwise 0.
} Pads;

// One poll: pads_take() for each event, then pads_read().
typedef struct {
    const Settings *settings;
    int64_t now_us;
    bool stale, split;
    WeaponChoice *first_choice; // Shared with the keys.
    const Pawn *pawns[VIEWPORTS_MAX];
    const char *command; // Set to what a pad asks of the console, if anything.
} PadPoll;

// Those already plugged in arrive as events too. If it fails, the game goes on without gamepads.
void pads_start(void);
void pads_take(Pads *pads, PadPoll *poll, const SDL_Event *event); // Of any type.
// Adds to what the keyboard and mouse have put in `input`.
void pads_read(Pads *pads, PadPoll *poll, PlatformInput *input);
PadUse pads_use(const Pads *pads, uint8_t viewport);
