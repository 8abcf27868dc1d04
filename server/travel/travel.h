// Changes of map. All three kinds are one mechanism: cook on the side, let clients load behind
// play, then put a swap into a frame. They differ in what the swap waits for and what it carries
// over.
#pragma once

#include "protocol/message.h"
#include "server/cook/map_cook.h"
#include "server/server.h"
#include "server/travel/match_options.h"
#include "server/travel/rotation.h"

// A change that has been asked for.
typedef struct {
    SwapKind kind; // SWAP_NONE if there is none.
    Url url;       // With only the options that were given, since the rest are already in force.
    TravelKind inheritance;
    bool committed;        // A prepared change is not, until commitmapchange.
    bool at_match_end;     // The rotation's.
    bool loads;            // Its match is a save's.
    uint32_t entry_number; // Of the rotation's entry that gave the URL, or 0.
    bool cook_started, waiting;
    uint32_t deadline_tick; // While waiting: for the countdown, or for clients to be ready.
} MapChange;

typedef struct {
    Settings *settings;
    Url url; // Of the present map, without options.
    CookedMap present, next;
    SwapKind how;
    uint32_t last_epoch;
    MapChange change;
    // A prepared change that gave way to a portal or the rotation. It is prepared again afterwards.
    MapChange deferred;
    RotationEntry entry;
    bool cooking;            // Perhaps for a change that has since been called off.
    uint32_t rotated_match;  // The last whose end set off the rotation.
    MatchOptions configured; // What an absolute travel goes back to.

    uint8_t flush_serial;
    bool flushing;
    uint32_t flush_deadline_tick;
} Travel;

void travel_init(Server *server, CookedMap *first); // Takes the map, and applies the URL's options.
void travel_destroy(Travel *travel);

// With an empty `text`, the next map of the rotation. Replaces any change under way.
bool travel_request(Travel *travel, SwapKind kind, const char *text, Error *error);
// For a portal or the rotation: a seamless travel that defers a prepared change, not replaces it.
bool travel_request_automatic(Travel *travel, const char *text, Error *error);
void travel_request_load(Travel *travel, const Path *map); // Ends in saves_begin_loaded_match().
// The change that a commit or a cancel acts on: the deferred one, or else the one under way.
const MapChange *travel_ordered_change(const Travel *travel);
bool travel_commit(Travel *travel, Error *error);
bool travel_cancel(Travel *travel, Error *error);
// Asks clients to finish loading. `flushing` is true until they have, or the wait has run out.
void travel_flush(Travel *travel, const World *world);

void travel_advance(Server *server);    // The rotation, cooking, and the waits for clients to load.
void travel_count_down(Server *server); // Starts a server travel's countdown, once it is cooked.
Swap travel_due_swap(Server *server);   // For the next frame; SWAP_NONE unless it is time.
void travel_swap(Server *server, const Swap *swap);

bool travel_is_busy(const Travel *travel);
MapNews travel_news(const Travel *travel);
uint8_t portal_named(const Level *level, const char *name); // Or NO_PORTAL.
