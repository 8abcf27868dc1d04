// The lab's scenes, as tables: which clients each one compares, and the phases that it repeats.
#pragma once

#include "shared/settings/settings.h"

enum { PANES_MAX = 4, LAB_PHASES_MAX = 5 };

typedef struct {
    const char *title, *summary;
    const char *setting; // The assignment that makes this client differ, or NULL.
    const char *track;   // The pane's name in the timeline, if the title is too long for that.
    bool reference;      // No stall, cost or link fault touches this client.
} PaneRole;

typedef enum {
    ACTION_NONE,
    ACTION_STALL,    // The phase lasts as long as the stall.
    ACTION_CATCH_UP, // The phase lasts until every client that catches up is live.
    ACTION_RESET,    // Every client that is still behind skips to the present.
    ACTION_TRAVEL,   // Each server changes map. The phase lasts until each client plays on it.
} PhaseAction;

typedef struct {
    const char *name; // NULL ends the list.
    PhaseAction action;
    int64_t least_us;
    const char *caption;
    const char *caption_if_predicted; // For a game that interpolates nobody, or NULL.
} LabPhase;

typedef struct {
    const char *title;
    uint8_t pane_count;
    bool strafing; // The clients take seats and strafe. In other scenes they watch bots play.
    PaneRole panes[PANES_MAX];
    // If there are any, each pane has its own server, which changes map by that command.
    const char *travel_commands[PANES_MAX];
    int64_t draw_cost_us, delay_us; // The controls start at these.
    int64_t timeline_us;            // The span of the timeline; 0 for none.
    LabPhase phases[LAB_PHASES_MAX + 1];
} LabScene;

extern const LabScene LAB_SCENES[LAB_SCENE_COUNT];

PaneRole scene_role_of_mode(CatchUpMode mode); // The title and summary of a pane that stalls.
