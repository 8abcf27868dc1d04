// Keyboard and mouse: from SDL's events to a player's input and console commands.
#pragma once

#include <SDL.h>

#include "client/platform.h"
#include "client/view/game_view.h"
#include "client/view/hud/chat_box.h"
#include "client/view/input/pads.h"
#include "client/view/menu/overlay.h"
#include "client/view/replay/replay_bar.h"

// What the last frame showed. The player's aim and commands are interpreted against it.
typedef struct {
    const GameView *view; // NULL outside a game.
    // The game's view state for each viewport. It is valid until the next frame.
    void *memories[VIEWPORTS_MAX];
    Point player_px;                  // In the window.
    Point listeners[VIEWPORTS_MAX];   // In the world.
    Point followed_px[VIEWPORTS_MAX]; // What each camera follows, in the window.
    bool split;
    bool steering; // Whether the mouse now turns the player.
    MapName next_map;
    ReplayView replay;
    Box replay_track_px;
} LastFrame;

// A zeroed Controls has no key held.
typedef struct {
    Overlay *overlay; // Gets each event first. May be NULL.
    bool down[BUTTON_COUNT];
    Point pointer_px;
    bool pointed;                // Whether the pointer's place is known yet.
    const GameView *view;        // The game that `inputs` are for.
    Input inputs[VIEWPORTS_MAX]; // As last sampled.
    Pads pads;
    ReplayControls replay;
    bool scores_held;
    TextField chat;
    bool unfocused, minimised;
    uint8_t last_move;
    int64_t moved_us, polled_us; // When that move began, and when it was last reported.
} Controls;

// Takes all of SDL's waiting events. See Platform.poll.
void controls_poll(Controls *controls, const Settings *settings, const LastFrame *last_frame,
                   bool stale, int64_t now_us, PlatformInput *input);
uint16_t controls_aim(const Controls *controls, const LastFrame *last_frame);
bool controls_are_covered(const Controls *controls); // By a menu or the console.
