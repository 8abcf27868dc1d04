// The game interface: all that the engine asks of a game's rules. The folder games/NAME/ defines
// `const Game NAME_game`. docs/your-own-game.md is the tutorial.
//
// The server and every client run these functions on the same inputs, and must get the same state.
// So they use integers only, take chance from `world->random`, and keep nothing outside the state.
#pragma once

#include "shared/base/error.h"
#include "shared/geometry/body.h"
#include "shared/level/objects.h"
#include "shared/sim/events.h"
#include "shared/sim/schema.h"
#include "shared/sim/tick_input.h"

enum { GAME_NAME_SIZE = 32 };

typedef enum {
    PLAYER_JOINED, // They have a seat and, in a match of teams, a team.
    PLAYER_LEFT,
    PLAYER_WENT_AWAY, // They have stalled or lost the connection. Their input is neutral meanwhile.
    PLAYER_CAME_BACK,
    PLAYER_CHANGED_TEAM, // At their own request, or to even the teams.
} PlayerChange;

// Bots read the world and answer with an input, as a person does. They are no part of the state.
typedef struct {
    // Called once a tick for each bot. `input` starts as all zeros.
    void (*think)(void *memory, const World *world, uint16_t seat, void *input);
    // For bots that remember: the `memory` of all the bots on one level.
    void *(*create)(const World *world, BotStyle style, uint64_t seed);
    void (*destroy)(void *memory);
} GameBots;

// For a game that keeps FIELD_DERIVED members, such as spatial indexes and path fields.
typedef struct {
    void (*create)(World *world);               // In a new world, before `start`.
    void (*copy)(World *to, const World *from); // After the state has been copied.
    void (*rebuild)(World *world);              // After the state has come from a snapshot.
    void (*destroy)(World *world);
} GameCache;

// A number that the `status` event and level scripts show.
typedef struct {
    const char *name; // NULL ends the list.
    int64_t (*read)(const World *world, uint16_t seat);
} Gauge;

typedef struct Game {
    const char *name; // Its folder's.
    const char *maps; // The default rotation, separated by commas. The first is the default map.
    const Field *input;
    const struct Action *actions; // The keys and buttons behind the input: shared/settings/keys.h.
    const Field *state;
    size_t state_size;

    // Begins a match: in a new world, whose state is all zeros, and again after each intermission.
    void (*start)(World *world, Events *events);
    // One tick. A predicted one is a client's guess, so it should not score or end anything.
    void (*step)(World *world, bool predicted, Events *events);
    void (*on_player)(World *world, uint16_t seat, PlayerChange change);
    // Where a player is: for the camera, the minimap, portals, triggers and `status`.
    const Body *(*player_body)(const World *world, uint16_t seat);

    // All the rest is optional.

    // Whether a player's body is in the world now. Without it, every seated player's is.
    bool (*is_alive)(const World *world, uint16_t seat);
    const EventType *events;
    const ObjectClass *object_classes; // What a map may hold besides spawns, triggers and portals.
    bool (*check_level)(const Level *level, Error *error); // Rules for a map's objects as a whole.
    const char *tally_names[TALLIES_MAX]; // The scoreboard's columns, and their keys in a save.
    bool has_mode; // Whether it is always played in `mode`, whatever the server's is.
    GameMode mode;
    GameBots bots;
    GameCache cache;
    const Gauge *player_gauges, *world_gauges; // The latter are read with NO_SEAT.

    // What a player takes to another server or into a save.
    void (*pack_inventory)(const World *world, uint16_t seat, Inventory *inventory);
    // After PLAYER_JOINED: applies the portal, spot and inventory. Any of them may be nonsense.
    // Without it, the engine moves the player's body to the spot or the portal.
    void (*on_arrival)(World *world, uint16_t seat, const Arrival *arrival);
    // Brings one player across a change of map. Without it, each gets PLAYER_JOINED on the new map,
    // and the engine moves their body to the swap's portal, if it has one.
    void (*on_travel)(World *to, const World *from, uint16_t seat, const Swap *swap);
    // Does a TICK_GAME command, unless it makes no sense.
    void (*on_command)(World *world, const TickCommand *command, Events *events);
} Game;

// The games that the program was built with, the default first. The Makefile generates the list.
extern const Game *const GAMES[];          // It ends with NULL.
extern const uint64_t GAME_FINGERPRINTS[]; // In the same order.

// Fails, and names those that there are, if the program has no such game.
const Game *game_find(const char *name, Error *error);
// A hash of the source of the game's rules, which a client must share with the server.
uint64_t game_fingerprint(const Game *game);
// Whether its players' bodies are a FIELD_BODY_INTERPOLATED.
bool game_interpolates(const Game *game);
// Each refuses what the game cannot do, and says so.
bool game_check_has_bots(const Game *game, Error *error);
bool game_check_mode(const Game *game, GameMode mode, Error *error);
// Whether a game has all that is required, and its schemas are within the engine's limits.
bool game_check(const Game *game, Error *error);
// Whether a level was cooked for this game, and its objects keep to the game's classes. A level
// must pass this before it is stepped or drawn, and then the rules and the view may rely on the
// classes.
bool game_check_level(const Game *game, const Level *level, Error *error);
