// One scene of the lab as it runs: its servers, its clients, and the phase that it is in.
#pragma once

#include "client/lab/pane.h"
#include "client/system/local_server.h"

enum { PATH_SAMPLES = 150 }; // One sample for each 60th of a second.

// Where each pane drew two players along x, and which way the keys pointed, at one moment.
typedef struct {
    float followed_x[PANES_MAX], own_x[PANES_MAX];
    bool rightwards;
} PathSample;

typedef struct {
    const Settings *settings; // The lab's controls. They are read in every pass.
    const Log *log;
    Clock *clock;
    PanePicture *const *pictures; // PANES_MAX of them.
} ExperimentDesc;

typedef struct {
    ExperimentDesc desc;
    LabSceneId id;
    const LabScene *scene;
    const Game *game;
    uint8_t server_count;
    LocalServer servers[PANES_MAX];
    uint16_t ports[PANES_MAX];
    Pane *panes[PANES_MAX]; // NULL until the servers listen.

    const LabPhase *phase; // NULL until every client has joined.
    int64_t round_began_us, phase_began_us, stall_us, travel_began_us;
    int travel_count;

    // For a scene in which the clients strafe.
    Point centre;
    int64_t sampled_us;
    uint32_t sample_count;
    PathSample samples[PATH_SAMPLES]; // A ring.
} Experiment;

// Runs the scene and the game that the settings name.
Experiment *experiment_create(const ExperimentDesc *desc, Error *error);
void experiment_destroy(Experiment *experiment);
// Lowers `wake_us` to when the next pass is due. Fails if a server or a client has.
bool experiment_tick(Experiment *experiment, int64_t *wake_us, Error *error);

void experiment_stall(Experiment *experiment, int64_t length_us);
void experiment_travel(Experiment *experiment); // Only in a scene that has travel commands.
void experiment_tell_servers(const Experiment *experiment, const char *command);

const char *experiment_caption(const Experiment *experiment);
// How far a pane's picture is behind the reference pane's. 0 in a scene that has none.
uint32_t experiment_behind_ticks(const Experiment *experiment, const Pane *pane);
