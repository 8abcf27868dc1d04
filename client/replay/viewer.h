// Plays a recording or a rewind: its clock, its camera and its commands. It hands each world to the
// game's ordinary view.
#pragma once

#include "client/present/spectator.h"
#include "client/replay/rewind.h"
#include "shared/settings/console.h"

typedef struct {
    Recording *recording; // Exactly one of these two is NULL.
    Rewind *rewind;
    ReplayView view;
    double time_ticks; // Up to one tick before `view.position`, so that slow motion is smooth.
    bool ended;        // Play has run forwards into the last tick.
    Spectator spectator;
    Events events; // Since the last frame drawn.
    ChatLog chat;
} Viewer;

// These take their argument.
Viewer *viewer_create(Recording *recording);
Viewer *viewer_create_for_rewind(Rewind *rewind);
void viewer_destroy(Viewer *viewer);

// NULL once the recording has proved to be damaged.
static inline const World *viewer_world(const Viewer *viewer) {
    return viewer->rewind ? rewind_world(viewer->rewind) : recording_world(viewer->recording);
}

// `pan` moves the free camera. It fails if the recording is damaged.
bool viewer_advance(Viewer *viewer, int64_t elapsed_us, Vec pan, Error *error);
// seek, speed, step, pause or watch.
bool viewer_run_command(Viewer *viewer, CommandId id, const char *argument, const Log *log,
                        Clock *clock, Error *error);
// Watches whoever holds `seat` in `world`, whenever they are in the recording.
void viewer_follow(Viewer *viewer, const World *world, uint16_t seat);
void viewer_fill_scene(Viewer *viewer, Scene *scene);
