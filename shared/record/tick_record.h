// What a recording holds of one tick: the world after it, the tick input and the events.
#pragma once

#include "shared/record/columns.h"
#include "shared/record/format.h"
#include "shared/sim/world.h"

// Appends a raw copy. `tick_input` is NULL if the world was not stepped from the one before, as at
// the start or after a snapshot. `events` may be NULL.
void tick_record_save(Buffer *out, const World *world, const TickInput *tick_input,
                      const Events *events);
// A bit for each MarkKind that such a tick has.
unsigned marks_of_tick(const World *world, const TickInput *tick_input, const Events *events);

// The names and schemas of a record's tables, which are the same for every world of a game.
typedef struct {
    char name[COLUMN_NAME_SIZE];
    const Field *fields; // NULL ends the list.
} RecordTable;

RecordTable *tick_record_tables(const World *world); // For the caller to free.
ColumnSet tick_record_layout(const RecordTable *tables);
void tick_record_to_columns(Cursor *raw, const RecordTable *tables, ColumnSet *columns);

// The rest read columns that any build may have written, and that may hold anything.

uint16_t tick_record_players_max(const ColumnSet *columns);
// Leaves `world` as safe to step and draw as a snapshot would, unless it fails. See columns_read().
bool tick_record_read_world(const ColumnSet *columns, World *world, Error *clamped, Error *error);
// Returns false if the tick was not stepped from the one before.
bool tick_record_read_input(const ColumnSet *columns, const Game *game, TickInput *tick_input);

// For each kind of event in a recording, its kind in this build, or EVENT_KINDS_MAX if it has none.
typedef struct {
    uint8_t kinds[EVENT_KINDS_MAX];
} EventKinds;

void tick_record_read_events(const ColumnSet *columns, const EventKinds *kinds, const World *world,
                             Events *events); // Adds to `events`.
