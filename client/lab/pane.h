// One of the lab's clients: a whole Client with its own settings, socket and network thread. It
// draws into a picture of its own, which the lab's window shows.
#pragma once

#include "client/client.h"
#include "client/lab/pane_events.h"
#include "client/lab/scenes.h"
#include "client/lab/view/pane_picture.h"

// The clients share one thread, so a draw cost or a step cost must not sleep. It moves this clock
// ahead instead, and the client gets no pass until the lab's clock has reached that time.
typedef struct {
    Clock base;
    Clock *lab;
    int64_t busy_until_us;
} PaneClock;

// What the client's latest frame showed.
typedef struct {
    bool has_world;
    uint32_t tick;
    Screen screen;
    CatchUpView catch_up;
    PacingCounts pacing;
    uint16_t seat;
    bool interpolating;
    bool followed_alive;
    Point followed, own; // Where the followed player and the client's own player were drawn.
} PaneFrame;

typedef struct {
    Platform platform; // First, so that a pointer to it is a pointer to the pane.
    PaneRole role;
    Settings settings;
    Console console;
    Log log;
    PaneClock clock;
    Identity identity;
    Url url;
    Locator *locator;
    Transport *transport;
    Client *client;
    Wake wake;

    // The lab sets these.
    uint16_t followed_seat;
    uint8_t move;        // The direction that a seated client's player holds.
    const Point *centre; // Of a fixed camera; NULL to follow the player.

    int64_t stall_wanted_us;
    void *game_memory; // For GameView.sample_input.
    PanePicture *picture;
    PaneFrame frame;
    PaneEvents events;
    int64_t interrupted_us; // How long transition screens have hidden play.
} Pane;

typedef struct {
    PaneRole role;
    const char *name;
    const Game *game;
    bool seated;
    uint16_t port; // Of the server, on loopback.
    Clock *clock;
    const Log *log;       // For the client's warnings.
    PanePicture *picture; // It must outlive the pane.
} PaneDesc;

Pane *pane_create(const PaneDesc *desc, Error *error);
void pane_destroy(Pane *pane);

int64_t pane_tick(Pane *pane); // Runs the client's passes that are due. Returns when the next is.
void pane_stall(Pane *pane, int64_t length_us);
bool pane_is_stalled(const Pane *pane);
bool pane_has_joined(const Pane *pane);
bool pane_is_live(const Pane *pane);
const Timeline *pane_timeline(const Pane *pane);
