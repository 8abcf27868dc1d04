#include "server/sync_test/sync_test.h"

#include <inttypes.h>
#include <stdio.h>

#include "server/sync_test/static_watch.h"
#include "shared/sim/bots.h"
#include "shared/sim/snapshot.h"
#include "shared/sim/step.h"
#include "shared/sim/world_diff.h"

enum {
    USUAL_PLAYERS = 8,
    ROLLBACK_TICKS = 4,
    GUESSED_TICKS = 2,
    STACK_FILL_SIZE = 32 << 10,
    ABSENCE_PERIOD_TICKS = 5 * TICKS_PER_SECOND,
};

// In the order in which they are compared, so that each can fail only for its own cause.
typedef enum { WAY_TWIN, WAY_DIRTY_STACK, WAY_SNAPSHOT, WAY_COPY, WAY_ROLLBACK, WAY_COUNT } Way;

static const struct {
    const char *how, *cause;
} WAYS[WAY_COUNT] = {
    [WAY_TWIN] = {"in a second world that had the same inputs",
                  "something outside the world, such as a static variable, an address or a clock"},
    [WAY_DIRTY_STACK] = {"when the stack holds other bytes", "an uninitialised variable or field"},
    [WAY_SNAPSHOT] = {"after a snapshot",
                      "state that is kept outside the schema, and that the cache does not restore"},
    [WAY_COPY] = {"in a copy", "a cache that the copy forgets: see cache.copy"},
    [WAY_ROLLBACK] = {"after a rollback", "a cache that the copy forgets: see cache.copy"},
};

typedef struct {
    World *world, *past; // `past` is ROLLBACK_TICKS behind.
    World *others[WAY_COUNT];
    World *fresh[2]; // Never stepped. A derived member that differs between them is an address.
    TickInput inputs[ROLLBACK_TICKS]; // By tick, in a ring.
    TickInput guess;
    Events events;
    Bots *bots;
    Random random;
    StaticWatch *statics;
} SyncTest;

SyncTestDesc sync_test_describe(const Settings *settings, const Level *level) {
    const int32_t players = settings->server.bots > 0 ? settings->server.bots
                            : SETTING_WAS_GIVEN(settings, server.max_players)
                                ? settings->server.max_players
                                : USUAL_PLAYERS;
    const int64_t length_us = settings->run.duration_us > 0 ? settings->run.duration_us : MINUTE_US;
    return (SyncTestDesc){level,
                          {settings->run.game, (uint16_t)players,
                           ticks_from_us(settings->server.time_limit_us), 1, settings->server.mode},
                          MAX(ticks_from_us(length_us), 1)};
}

// Playing

// For a game with no bots, and now and then for one with them.
static Input mash_keys(const World *world, uint16_t seat, Random *random) {
    Input input = world->inputs[seat];
    for (const Field *field = world->game->input; field->name; field++)
        if (random_below(random, 8) == 0)
            input_set(&input, field,
                      random_between(random, (int32_t)field->range.min, (int32_t)field->range.max));
    return input;
}

// The last player stalls, comes back, leaves and joins again, so that those rules are tested too.
static void plan_tick(SyncTest *test, TickInput *tick_input) {
    static const TickCommandKind ABSENCES[] = {TICK_JOIN, TICK_AWAY, TICK_BACK, TICK_LEAVE};
    const World *world = test->world;
    tick_input->command_count = 0;
    tick_input->input_count = world->seat_count;
    for (uint16_t seat = 0; seat < world->players_max; seat++) {
        const bool is_last = seat == world->players_max - 1;
        tick_input->inputs[seat] = !world->players[seat].present ? (Input){0}
                                   : world->game->bots.think && !is_last
                                       ? bots_think(test->bots, world, seat)
                                       : mash_keys(world, seat, &test->random);
        const bool joins = seat >= world->seat_count;
        if (tick_input->command_count == TICK_COMMANDS_MAX ||
            !(joins || (is_last && world->tick % ABSENCE_PERIOD_TICKS == 0)))
            continue;
        TickCommand *command = &tick_input->commands[tick_input->command_count++];
        *command = (TickCommand){
            .kind = ABSENCES[joins ? 0 : world->tick / ABSENCE_PERIOD_TICKS % COUNT_OF(ABSENCES)],
            .seat = seat,
            .bot = true};
        snprintf(command->name, sizeof command->name, "Bot %d", seat + 1);
    }
}

// An uninitialised variable holds whatever was on the stack, so this decides its value.
__attribute__((noinline, no_sanitize("address"))) static void fill_stack(bool dirty) {
    volatile uint64_t words[STACK_FILL_SIZE / sizeof(uint64_t)];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = dirty ? UINT64_C(0x0101010101010101) : 0;
}

// Only some ways listen to events, as only some passes of a client do.
static void step(SyncTest *test, World *world, const TickInput *tick_input) {
    test->events.count = 0;
    fill_stack(world == test->others[WAY_DIRTY_STACK]);
    world_step(world, tick_input,
               world == test->past || world == test->others[WAY_SNAPSHOT] ? NULL : &test->events);
}

static bool play_tick(SyncTest *test, Error *error) {
    World *world = test->world, **others = test->others;
    const uint32_t tick = world->tick;
    TickInput *tick_input = &test->inputs[tick % ROLLBACK_TICKS];
    if (tick >= ROLLBACK_TICKS) step(test, test->past, tick_input);
    plan_tick(test, tick_input);

    Bytes snapshot = snapshot_save(world);
    world_destroy(others[WAY_SNAPSHOT]);
    others[WAY_SNAPSHOT] = snapshot_load(world->game, world->level, snapshot, error);
    bytes_free(&snapshot);
    if (!others[WAY_SNAPSHOT])
        return FAIL(error, "at tick %" PRIu32 " the state is outside its schema: %s", tick,
                    error->text);

    // Before they are overwritten, the copies run ahead on guesses, as a prediction does.
    test->guess = *tick_input;
    test->guess.predicted = true;
    test->guess.command_count = 0;
    for (int i = 0; i < GUESSED_TICKS; i++)
        step(test, others[WAY_COPY], &test->guess);
    world_copy(others[WAY_COPY], world);
    world_copy(others[WAY_ROLLBACK], test->past);
    for (uint32_t again = test->past->tick; again < tick; again++)
        step(test, others[WAY_ROLLBACK], &test->inputs[again % ROLLBACK_TICKS]);

    static_watch_begin(test->statics);
    step(test, world, tick_input);
    for (Way way = 0; way < WAY_COUNT; way++)
        step(test, others[way], tick_input);
    static_watch_end(test->statics);
    return true;
}

// Comparing

static bool member_differs(const World *a, const World *b, size_t table, FieldRef ref) {
    FieldRef other = ref;
    ref.table = &a->tables[table];
    other.table = &b->tables[table];
    return memcmp(field_address(ref), field_address(other), ref.field->size) != 0;
}

// The members that the schema calls derived are not hashed or sent, but must agree all the same.
static bool derived_state_differs(const SyncTest *test, const World *other,
                                  WorldDifference *difference) {
    const World *world = test->world;
    for (size_t i = 0; i < world->table_count; i++) {
        FieldRef ref = {.table = &world->tables[i]};
        if (ref.table->rows == (const uint8_t *)world) continue; // The engine's own.
        for (ref.field = ref.table->fields; ref.field->name; ref.field++) {
            if (ref.field->type != TYPE_DERIVED) continue;
            for (ref.row = 0; ref.row < table_row_count(ref.table, world); ref.row++) {
                if (!member_differs(world, other, i, ref) ||
                    member_differs(test->fresh[0], test->fresh[1], i, ref))
                    continue;
                snprintf(difference->text, sizeof difference->text, "%s, which is FIELD_DERIVED",
                         field_name(ref).text);
                return true;
            }
        }
    }
    return false;
}

static bool check_tick(const SyncTest *test, Error *error) {
    for (Way way = 0; way < WAY_COUNT; way++) {
        WorldDifference difference;
        const World *other = test->others[way];
        const bool derived = derived_state_differs(test, other, &difference);
        if (!derived && (world_hash(other) == world_hash(test->world) ||
                         !world_differs(test->world, other, &difference)))
            continue;
        error_format(error, "tick %" PRIu32 " differs %s: %s.", test->world->tick, WAYS[way].how,
                     difference.text);
        const char *variable = static_watch_suspect(test->statics);
        return variable
                   ? FAIL(
                         error,
                         "%s The likely cause is the static variable `%s`, which the step changes.",
                         error->text, variable)
                   : FAIL(error, "%s The likely cause is %s.", error->text,
                          WAYS[derived ? MIN(way, WAY_SNAPSHOT) : way].cause);
    }
    return true;
}

bool sync_test_run(const SyncTestDesc *desc, Error *error) {
    SyncTest *test = NEW(SyncTest, 1);
    World **worlds[WAY_COUNT + 4] = {
        [WAY_COUNT] = &test->world, &test->past, &test->fresh[0], &test->fresh[1]};
    for (Way way = 0; way < WAY_COUNT; way++)
        worlds[way] = &test->others[way];
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        fill_stack(i == WAY_DIRTY_STACK);
        *worlds[i] = world_create(desc->level, &desc->world);
    }
    test->bots = bots_create(test->world, BOT_STYLE_FIGHTER, desc->world.seed);
    test->statics = static_watch_create();

    bool passed = true;
    while (passed && test->world->tick < desc->tick_count)
        passed = play_tick(test, error) && check_tick(test, error);

    static_watch_destroy(test->statics);
    bots_destroy(test->bots);
    for (size_t i = 0; i < COUNT_OF(worlds); i++)
        world_destroy(*worlds[i]);
    memory_free(test);
    return passed;
}
