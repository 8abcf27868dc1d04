// The names in these schemas, and the numbers of their enums, are stored in recordings.
#include "shared/record/tick_record.h"

#include <stdio.h>

#include "shared/record/raw_world.h"

// The players' inputs are not here, because the world holds them after the step.
typedef struct {
    bool stepped;
    uint16_t input_count;
    Swap swap;
} Step;

static const Field STEP_FIELDS[] = {
    FIELD_BOOL(Step, stepped),
    FIELD_INT(Step, input_count, 0, PLAYERS_MAX),
    FIELD_INT(Step, swap.kind, 0, SWAP_KIND_COUNT - 1),
    FIELD_DERIVED(Step, swap.epoch),
    FIELD_DERIVED(Step, swap.level),
    FIELD_ANY(Step, swap.time_limit_ticks),
    FIELD_ANY(Step, swap.portal),
    FIELD_INT(Step, swap.mode, 0, MODE_COUNT - 1),
    FIELD_END,
};

static const Field COMMAND_FIELDS[] = {
    FIELD_INT(TickCommand, kind, 0, TICK_COMMAND_KIND_COUNT - 1),
    FIELD_ANY(TickCommand, seat),
    FIELD_ANY(TickCommand, serial),
    FIELD_BOOL(TickCommand, bot),
    FIELD_TEXT(TickCommand, name),
    FIELD_INT(TickCommand, arrival.standing.score, -SCORE_MAX, SCORE_MAX),
    FIELD_INT(TickCommand, arrival.standing.earlier_score, -SCORE_MAX, SCORE_MAX),
    FIELD_ARRAY(TickCommand, arrival.standing.tallies, 0, UINT16_MAX),
    FIELD_ARRAY(TickCommand, arrival.inventory.bytes, 0, UINT8_MAX),
    FIELD_ANY(TickCommand, arrival.portal),
    FIELD_ANY(TickCommand, arrival.spot.x_px),
    FIELD_ANY(TickCommand, arrival.spot.y_px),
    FIELD_INT(TickCommand, arrival.team, 0, TEAM_COUNT - 1),
    FIELD_ANY(TickCommand, action),
    FIELD_ANY(TickCommand, object),
    FIELD_INT(TickCommand, amount, -SCORE_MAX, SCORE_MAX),
    FIELD_INT(TickCommand, team, 0, TEAM_COUNT - 1),
    FIELD_INT(TickCommand, outcome, 0, OUTCOME_COUNT - 1),
    FIELD_TEXT(TickCommand, text),
    FIELD_END,
};

static const Field EVENT_FIELDS[] = {
    FIELD_INT(Event, kind, 0, EVENT_KINDS_MAX - 1),
    FIELD_INT_IN(Event, place.x, world_x_range_subpx),
    FIELD_INT_IN(Event, place.y, world_y_range_subpx),
    FIELD_ANY(Event, actor),
    FIELD_ANY(Event, target),
    FIELD_ANY(Event, angle),
    FIELD_ANY(Event, object),
    FIELD_ANY(Event, detail),
    FIELD_END,
};

static const RecordTable OWN_TABLES[] = {
    {"step", STEP_FIELDS}, {"commands", COMMAND_FIELDS}, {"events", EVENT_FIELDS}};

void tick_record_save(Buffer *out, const World *world, const TickInput *tick_input,
                      const Events *events) {
    const Step step =
        tick_input ? (Step){true, tick_input->input_count, tick_input->swap} : (Step){0};
    raw_world_save(out, world);
    raw_table_save(out, &step, 1, sizeof step);
    raw_table_save(out, tick_input ? tick_input->commands : NULL,
                   tick_input ? tick_input->command_count : 0, sizeof(TickCommand));
    raw_table_save(out, events ? events->items : NULL, events ? events->count : 0, sizeof(Event));
}

unsigned marks_of_tick(const World *world, const TickInput *tick_input, const Events *events) {
    bool stall = !tick_input, highlight = false;
    for (uint16_t i = 0; tick_input && i < tick_input->command_count; i++)
        stall |= tick_input->commands[i].kind == TICK_AWAY;
    for (uint16_t i = 0; events && !highlight && i < events->count; i++)
        highlight = world->game->events[events->items[i].kind].important;
    return (unsigned)stall << MARK_KIND_STALL | (unsigned)highlight << MARK_KIND_HIGHLIGHT;
}

// A game's tables have a prefix, so that a game may use any name that the engine does.
static RecordTable describe(const World *world, const Table *table) {
    bool is_games = table->rows == world_state(world);
    for (const Field *field = world->game->state; field->name; field++)
        is_games |= field->name == table->name && field->row_fields == table->fields;
    RecordTable described = {.fields = table->fields};
    const char *name = table->name ? table->name : "world";
    snprintf(described.name, sizeof described.name, "%s%s", is_games ? "game." : "", name);
    return described;
}

RecordTable *tick_record_tables(const World *world) {
    RecordTable *tables = NEW(RecordTable, world->table_count + COUNT_OF(OWN_TABLES) + 1);
    for (size_t i = 0; i < world->table_count; i++)
        tables[i] = describe(world, &world->tables[i]);
    memcpy(tables + world->table_count, OWN_TABLES, sizeof OWN_TABLES);
    return tables;
}

ColumnSet tick_record_layout(const RecordTable *tables) {
    ColumnSet columns = {0};
    for (; tables->fields; tables++)
        columns_add(&columns, tables->name, tables->fields);
    return columns;
}

void tick_record_to_columns(Cursor *raw, const RecordTable *tables, ColumnSet *columns) {
    for (uint32_t i = 0; i < columns->count; i++) {
        const RawTable table = raw_table_take(raw);
        column_table_fill(&columns->tables[i], tables[i].fields, table.rows, table.row_size,
                          table.row_count);
    }
}

uint16_t tick_record_players_max(const ColumnSet *columns) {
    uint32_t row_count = 0;
    const Column *column = columns_find(columns, "world", "players_max", &row_count);
    return (uint16_t)(column && row_count > 0 ? CLAMP(column->words[0], 1, PLAYERS_MAX) : 1);
}

bool tick_record_read_world(const ColumnSet *columns, World *world, Error *clamped, Error *error) {
    const uint16_t players_max = world->players_max;
    for (const Table *table = world->tables; table < world->tables + world->table_count; table++) {
        const RecordTable stored = describe(world, table);
        const uint32_t row_count = table_row_count(table, world);
        const bool valid = row_count <= table->capacity &&
                           columns_read(columns, stored.name, table, row_count, world, clamped) &&
                           world->players_max == players_max;
        if (!valid) return FAIL(error, "its table '%s' is not valid", stored.name);
        // Going back in time empties seats, and the rules expect an unused seat to be all zeros.
        if (table->name)
            memset(table->rows + row_count * table->row_size, 0,
                   (table->capacity - row_count) * table->row_size);
    }
    if (world->game->cache.rebuild) world->game->cache.rebuild(world);
    return true;
}

// Returns how many rows it read.
static uint32_t read_rows(const ColumnSet *columns, const char *name, Table table,
                          const World *world) {
    const uint32_t row_count = MIN(columns_row_count(columns, name), table.capacity);
    memset(table.rows, 0, row_count * table.row_size);
    columns_read(columns, name, &table, row_count, world, NULL);
    return row_count;
}

#define ROWS_AT(first, schema, count)                                                              \
    ((Table){.fields = (schema),                                                                   \
             .rows = (uint8_t *)(first),                                                           \
             .row_size = sizeof *(first),                                                          \
             .capacity = (count)})

bool tick_record_read_input(const ColumnSet *columns, const Game *game, TickInput *tick_input) {
    Step step = {0};
    read_rows(columns, "step", ROWS_AT(&step, STEP_FIELDS, 1), NULL);
    const uint32_t input_count =
        read_rows(columns, "inputs", ROWS_AT(tick_input->inputs, game->input, PLAYERS_MAX), NULL);
    tick_input->predicted = false;
    tick_input->swap = step.swap;
    tick_input->input_count = (uint16_t)MIN(step.input_count, input_count);
    tick_input->command_count =
        (uint16_t)read_rows(columns, "commands",
                            ROWS_AT(tick_input->commands, COMMAND_FIELDS, TICK_COMMANDS_MAX), NULL);
    return step.stepped;
}

void tick_record_read_events(const ColumnSet *columns, const EventKinds *kinds, const World *world,
                             Events *events) {
    Event *added = events->items + events->count;
    const uint32_t room = (uint32_t)COUNT_OF(events->items) - events->count;
    const uint32_t count = read_rows(columns, "events", ROWS_AT(added, EVENT_FIELDS, room), world);
    for (uint32_t i = 0; i < count; i++) {
        Event event = added[i];
        event.kind = kinds->kinds[event.kind];
        if (event.actor >= world->seat_count) event.actor = NO_SEAT;
        if (event.target >= world->seat_count) event.target = NO_SEAT;
        if (event.kind != EVENT_KINDS_MAX) events->items[events->count++] = event;
    }
}
