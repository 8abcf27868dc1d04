// A change of map on the server that the client is on, from its announcement to the swap. The
// server numbers its maps, and a map's number is its epoch. Every kind of change takes these steps:
//
//  1. A Pong announces the next epoch: map_change_follow_server().
//  2. That map is downloaded and loaded while play goes on: map_change_load().
//  3. Pings tell the server that it is ready: map_change_report().
//  4. The confirmed world reaches the tick input that carries the swap, and stops there until the
//     map is in: map_change_reach_swap().
//  5. The world moves to the new level, in make_swap() of world/replica.c. The old level is then
//     freed: map_change_finish_swap().
//  6. The textures of the first frames are streamed in: map_change_precache().
//
// Seamless travel and a committed map change need no more. Server travel also repeats the handshake
// between 4 and 5: map_change_needs_handshake(). A client that missed the swap during a stall loads
// the server's current map in step 2, and makes step 5 with a snapshot.
#pragma once

#include "client/desc.h"
#include "client/loading/map_fetch.h"

typedef struct {
    Level *level; // The confirmed world's.
    uint32_t epoch;
    Level *next_level; // Loaded, and waiting for its swap. NULL, with epoch 0, if none is.
    uint32_t next_epoch;
    MapFetch fetch; // The map that is being loaded. Its epoch is 0 if none is.
    struct {
        uint32_t epoch, count;
        int64_t since_us;
    } not_found; // The server's answers that it lacks a map which it has announced.

    uint32_t server_epoch;   // The newest map that the server is known to be on.
    SwapKind server_how;     // The kind of swap that brought that map.
    uint32_t welcomed_epoch; // The map of the last Welcome that a reconnection brought.
    Swap awaited;            // The swap at which the confirmed world is stopped, if any.
    uint32_t begun_epoch;    // The last map on which play has begun.
    uint32_t drawn_epoch;    // The last map that was drawn.

    bool precaching;        // The first view of a map that was not prepared is still filling.
    bool flushing;          // After `flush`: the Loading screen stays until all loading is done.
    uint8_t flushed_serial; // The serial of the last server `flush` that has finished here.
} ClientMapChange;

ClientMapChange map_change_create(Level *level, uint32_t epoch); // Takes over the level.
void map_change_destroy(ClientMapChange *maps);

void map_change_note_server_map(ClientMapChange *maps, uint32_t epoch, SwapKind how);
void map_change_follow_server(ClientMapChange *maps, const MapNews *news);
bool map_change_load(ClientMapChange *maps, const Game *game, const DownloadPass *pass,
                     Error *error);
void map_change_report(const ClientMapChange *maps, Readiness *readiness);

typedef enum {
    SWAP_IS_READY,
    SWAP_MUST_WAIT,  // For the map to load, or for a server travel's handshake.
    SWAP_WAS_MISSED, // The server has left that map too, so only a snapshot can go on from here.
} SwapReadiness;

SwapReadiness map_change_reach_swap(ClientMapChange *maps, const Swap *swap);
bool map_change_needs_handshake(const ClientMapChange *maps);
// Call it when the first player has reconnected.
void map_change_take_welcome(ClientMapChange *maps, uint32_t epoch);
// The confirmed world has been replaced by one on `level`, which is the current level or the next.
void map_change_finish_swap(ClientMapChange *maps, const Level *level);
// True once for each map. A map that does not arrive in `live` play gets the Precaching screen.
bool map_change_begin_play(ClientMapChange *maps, bool live);

// Returns whether the map may be drawn, and marks it as drawn. During a flush it is drawn only
// once.
bool map_change_draw(ClientMapChange *maps);
void map_change_precache(ClientMapChange *maps, const ClientDesc *desc, int64_t budget_us);
// Streams textures, and ends the flush once they are complete and `loading` is false.
void map_change_flush(ClientMapChange *maps, const ClientDesc *desc, int64_t budget_us,
                      bool loading, const MapNews *news);

// The level of that epoch, or NULL if it is not loaded.
Level *map_change_level_of(const ClientMapChange *maps, uint32_t epoch);
static inline bool map_change_is_loading(const ClientMapChange *maps) {
    return maps->fetch.epoch != 0;
}
