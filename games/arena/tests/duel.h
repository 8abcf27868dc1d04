// One client shoots at another that dodges, on the virtual clock and network. Everything is judged
// from the scenes that the two clients draw, against the server's world.
#pragma once

#include "games/arena/tests/rig.h"

typedef struct {
    uint64_t seed;
    const char *settings; // Of both clients, such as their client.net_sim.
    bool dashing;         // Whether the target dashes as well as strafes.
    uint32_t shot_count;
} DuelDesc;

// Of the shots that one of the players watched.
typedef struct {
    uint32_t seen;         // Drawn touching the target.
    uint32_t seen_counted; // Those of them that the server counted.
} Sightings;

typedef struct {
    uint32_t counted;
    Sightings by_shooter, by_target;
    double error_px; // From the drawn target to the path that it really took: the 99th percentile.
    double speed_ratio; // Its peak drawn speed over its true one.
    double muzzle_px;   // The farthest from the drawn shooter that the target first saw a shot.
    // The longest from the target's being where it was hit, until the hit, and until it saw the
    // hit.
    double rewind_ms, notice_ms;
} DuelResult;

DuelResult duel_run(const DuelDesc *desc);
