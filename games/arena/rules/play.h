// What the files of the rules share. Nothing outside this folder includes it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "games/arena/rules/actors.h"
#include "games/arena/rules/state.h"
#include "shared/geometry/grid.h"
#include "shared/geometry/paths.h"
#include "shared/geometry/search.h"
#include "shared/geometry/vicinity.h"
#include "shared/geometry/walls.h"
#include "shared/sim/history.h"
#include "shared/sim/match.h"

// From the middle of a projectile's move, a circle of this radius covers all of it.
enum { PROJECTILE_SWEEP = PROJECTILE_RADIUS + PROJECTILE_SPEED_MAX / 2 };
enum { CONTACTS_MAX = 4 }; // In a crowd, an actor is pushed by at most this many others.

// A constraint's frame: a chain, as the solver needs it.
typedef struct {
    uint8_t ball, holder; // Weights.
    bool holder_gives;    // It is a ball too, and takes half of each pull.
    int32_t length_subpx;
} TetherFrame;

typedef struct {
    bool dirty; // They must be built again before they are used.
    uint8_t count;
    TetherFrame frames[LEVEL_TETHER_ENDS_MAX];
} Constraints;

// A living creature whose turn it is, and its thought so far.
typedef struct {
    Creature *creature;
    const GridItem *prey; // The nearest pawn within range of its sight, or NULL.
    Vec lead;             // The offset to what it is after,
    uint16_t bearing;     // and the angle of that.
    Actor actor;
} Thinker;

enum { PAST_COLUMNS = 64, PAST_ROWS = 128 };

// The pawns as they moved in one past tick.
typedef struct {
    // A bit for each corner of the Vicinity near which a shot may have met a pawn. Columns and rows
    // wrap, so the size does not depend on the map.
    uint64_t corners[PAST_ROWS];
    uint32_t key; // Names that tick. It is 0 until the grid is filled.
    Grid grid;
} PastPawns;

static inline bool past_pawns_are_midway(const PastPawns *past, Vec a, Vec b) {
    const size_t column = vicinity_line_midway(a.x, b.x), row = vicinity_line_midway(a.y, b.y);
    return past->corners[row % PAST_ROWS] >> column % PAST_COLUMNS & 1;
}

// A projectile on its way through one bucket of a PastPawns grid.
typedef struct {
    GridWalk walk;
    Vec middle; // Of its move.
    uint16_t projectile, owner;
} PastCursor;

struct ArenaCache {
    // These last from one tick to the next.
    uint8_t *solid; // The level's walls and the shut doors. NULL if the level has no doors.
    bool stamped_shut[LEVEL_DOORS_MAX]; // The doors as `solid` has them.
    Vicinity vicinity;
    Pathfinder *pathfinder;
    PathField *scent_field;
    bool scent_field_stale; // It must be spread again before it is used.
    uint16_t spawn_count;
    uint16_t *spawns;           // Indexes in the level's objects.
    uint32_t constraint_builds; // How often this copy has built its constraint frames.
    Constraints constraints;
    PastPawns past_pawns[VIEW_LAG_MAX_TICKS];

    // These are valid only within one tick.
    Grid bodies;           // Every actor in play, where it stood at the start of the tick.
    Grid prey;             // The pawns among them, with a longer reach.
    Grid foes[TEAM_COUNT]; // Those that a side's shots can hit, in a match that has that side.
    const PastPawns **seen_pawns; // By seat: as that player saw them. Empty for no view lag.
    const GridItem **found;       // Room for one for each actor.
    SearchRoom search_room;
    uint32_t thinker_count;
    Thinker *thinkers;
    uint16_t *shortlist;       // The projectiles that are near a wall or a body, or are spent.
    uint16_t *near_seen_pawns; // Those that are near a pawn as their owner saw it.
    PastCursor *past_cursors;  // Room for one for each projectile.
    uint64_t *eventful;        // A bit for each projectile whose move may have been its last.
};

// One tick under way.
typedef struct {
    World *world;
    Events *events; // May be NULL.
    bool harmless;  // In a prediction and between matches, nobody is hurt.
    bool predicted;
} Play;

static inline void play_report(const Play *play, Vec place, Event event) {
    event.place = place;
    world_emit(play->world, play->events, event);
}

static inline void count_down(uint8_t *ticks, uint8_t elapsed_ticks) {
    *ticks = (uint8_t)(*ticks - MIN(*ticks, elapsed_ticks));
}

// The respawn time of a marker's creature or pickup: `usual_ticks`, unless the marker is dormant.
static inline uint16_t wait_at(const World *world, uint16_t marker, uint16_t usual_ticks) {
    return marker_is_dormant(&world->level->objects[marker]) ? WAIT_FOREVER : usual_ticks;
}

static inline uint32_t projectiles_max(const World *world) {
    return (uint32_t)world->players_max * PROJECTILES_PER_SEAT;
}

// schema.c
extern const Field ARENA_INPUT_FIELDS[], ARENA_STATE_FIELDS[];

// cache.c
void cache_create(World *world);
void cache_copy(World *to, const World *from);
void cache_rebuild(World *world);
void cache_destroy(World *world);

// arrivals.c
void pawn_pack_inventory(const World *world, uint16_t seat, Inventory *inventory);
void pawn_arrive(World *world, uint16_t seat, const Arrival *arrival);
void pawn_travel(World *to, const World *from, uint16_t seat, const Swap *swap);

// doors.c
void doors_create(World *world);

void doors_derive(World *world); // Makes the walls agree with the doors.
void doors_reset(const Play *play);
void door_set(const Play *play, uint16_t object, bool shut); // Ignores an object that is no door.
void doors_slide(World *world);

// tethers.c
void tethers_reset(World *world); // Puts every weight where the map has it.
void tethers_copy(World *to, const World *from);
void tethers_update_frames(World *world);
void ball_strike(const Play *play, Actor ball, Actor victim);
void tethers_swing(const Play *play);

// bodies.c
void bodies_index(World *world);
// Sets down a body that has come to life, somewhere in a cell.
void bodies_place(World *world, Actor actor, Cell cell);
// Adds an actor that was placed after this tick's spatial indexes were built.
void bodies_admit(World *world, Actor actor);
void bodies_jostle(const Play *play);
void bodies_move(World *world);

// pawns.c
void pawn_revive(World *world, uint16_t seat, Cell cell);
void pawns_respawn(const Play *play);
void pawns_act(const Play *play);

// weapons.c
void weapons_use(const Play *play, uint16_t seat);

// flight.c
// Moves every projectile. Leaves in the shortlist, in order, all whose move may have been their
// last, and returns how many.
size_t flight_advance(World *world);
const Grid *flight_targets(const World *world, uint16_t shooter); // After flight_advance().

// lag_compensation.c
void lag_compensation_create(World *world);
void lag_compensation_forget(World *world); // When the world's history has been replaced.
void lag_compensation_destroy(World *world);
// Fills in `seen_pawns`. Returns false if nobody has a view lag.
bool lag_compensation_prepare(World *world);

// stalls.c
void stall_count_silence(Pawn *pawn, const ArenaInput *input);
// How much of the damage a pawn takes from an attack that began `age_ticks` ago.
int32_t stall_limit_damage(const Pawn *pawn, int32_t damage, uint8_t age_ticks);
bool stall_has_lost_duel(const Pawn *pawn);

// projectiles.c
void projectiles_fly(const Play *play);
void projectiles_remove_in(World *world, Area area);
void projectiles_remove_owned(World *world, uint16_t seat);

// creatures.c
void creatures_reset(World *world);
void creatures_act(World *world);
void creature_touch(const Play *play, Actor actor, uint16_t seat);

// nests.c
void nest_spawn(World *world, uint16_t marker, int32_t count);
void nest_set_count(World *world, uint16_t marker, int32_t count);

// pickups.c
void pickups_reset(World *world);
void pickup_set_wait(World *world, uint16_t marker, int32_t ticks);
void pickups_offer(const Play *play);

// damage.c
typedef struct {
    uint16_t attacker; // A seat, or NO_SEAT for a creature.
    Weapon weapon;
    int32_t damage, knockback;
    uint16_t angle;
    uint16_t nest;     // Of a creature that deals it.
    uint8_t age_ticks; // Since the shot was fired.
} Blow;

void damage_deal(const Play *play, Actor victim, Blow blow);
