// The server's side of a map change, from the request to the swap. Server travel, seamless travel
// and a prepared change all take the same steps:
//
//   1. Request. The URL is checked and becomes `change`.
//   2. Cook. The map is cooked on another thread and becomes `next`, with a new epoch.
//   3. Wait. Each Pong names that epoch, so clients load the map while they play. A server travel
//      waits for its countdown. The others wait until they are committed and clients are ready.
//   4. Swap. A Swap goes into a tick input, so every world changes its map on the same tick.
//
// An epoch numbers the maps that this run has cooked, from 1. Only this module assigns them. The
// client's side is client/travel/map_change.c, and docs/travel.md follows a change through both.
#pragma once

#include "server/cook/map_cook.h"
#include "server/net/peers.h"
#include "server/travel/rotation.h"
#include "shared/level/url.h"

// A map change that has been requested.
typedef struct {
    SwapKind kind; // SWAP_NONE if there is none.
    Url url;       // With only the options that were given, since the rest are already in force.
    TravelKind inheritance; // What the URL inherits from the present one.
    bool committed;         // False for a prepared change, until commitmapchange.
    bool at_match_end;      // The rotation requested it, so it waits for the intermission to end.
    uint32_t entry_number;  // The rotation entry that gave the URL, or 0.
    bool loads;             // The new match is loaded from a save, which has these options.
    MatchOptions saved_options;

    bool cook_started;      // It has reached step 2.
    bool waiting;           // It has reached step 3.
    uint32_t deadline_tick; // When the countdown, or the wait for clients, ends.
} MapChange;

typedef struct {
    Settings *settings; // A URL's options are applied to these at the swap.
    const Log *log;
    MapCook *cook;
    const Peers *peers; // Read to see which clients are ready.

    Url url; // Of the present map, without options.
    CookedMap present, next;
    SwapKind how; // The kind of swap that brought the present map.
    uint32_t last_epoch;
    MapChange change;
    // A prepared change that a portal or the rotation displaced. It is prepared again afterwards.
    MapChange deferred;
    RotationEntry entry;
    bool cooking;           // The cook is busy, perhaps with a change that has been cancelled.
    uint32_t rotated_match; // The number of the last match whose end started the rotation.
    // The settings without any URL's options. Absolute travel restores them.
    MatchOptions configured;

    uint8_t flush_serial; // Pongs carry it, and a client's Pings echo it once it has flushed.
    bool flushing;
    uint32_t flush_deadline_tick;
} Travel;

// Takes `first`, and applies the URL's options to the settings.
void travel_init(Travel *travel, Settings *settings, const Log *log, MapCook *cook,
                 const Peers *peers, const Url *url, CookedMap *first);
void travel_resume(Travel *travel, const MatchOptions *saved); // If the first match is from a save.
// Undoes travel_init(), so that a new run can start on the present map. The caller owns the map.
CookedMap travel_release_map(Travel *travel);
void travel_destroy(Travel *travel);

// Replaces any change under way. An empty `text` means the next map of the rotation.
bool travel_request(Travel *travel, SwapKind kind, const char *text, Error *error);
// A seamless travel for a portal or the rotation. A prepared change is deferred, and not replaced.
bool travel_request_automatic(Travel *travel, const char *text, Error *error);
// A seamless travel to a save's map, with the save's options.
void travel_request_load(Travel *travel, const Path *map, const MatchOptions *saved);
// The change that a commit or a cancel acts on: the deferred one, or else the one under way.
const MapChange *travel_requested_change(const Travel *travel);
bool travel_commit(Travel *travel, Error *error);
bool travel_cancel(Travel *travel, Error *error);
// Asks clients to finish loading. `flushing` is true until they have, or the wait has run out.
void travel_flush(Travel *travel, const World *world);

// Call both on each pass. The first advances the rotation, the cooking and the waits for clients.
// The second starts a server travel's countdown, once its map is cooked.
void travel_advance(Travel *travel, const World *world);
void travel_count_down(Travel *travel, const World *world);

bool travel_swap_is_due(const Travel *travel, const World *world);
// Applies the new match's options, and returns the Swap for the next tick input.
Swap travel_begin_swap(Travel *travel);
// Destroys `left`, and returns the world on the new map.
World *travel_swap(Travel *travel, World *left, const Swap *swap);

bool travel_is_busy(const Travel *travel); // If so, an empty server must keep ticking.
MapNews travel_news(const Travel *travel); // For each Pong.
