#include "client/replay/rewind.h"

#include <strings.h>

#include "shared/base/text.h"

// A seek simulates at most this many ticks. The bar shows one mark of each kind in each such span.
enum { SPAN_TICKS = TICKS_PER_SECOND };
enum { MOMENTS_MAX = TICK_LOG_LENGTH + KEYFRAMES_MAX };

typedef struct {
    bool stepped; // From the moment before.
    Buffer raw;   // The world, or empty if stepping gives it.
} Moment;

struct Rewind {
    Level *level;
    World *world;
    TickLog *ticks;
    TickInput tick_input;
    Moment moments[MOMENTS_MAX];
    uint32_t moment_count, position;
    Buffer marks;          // Of RecordedMark.
    unsigned marked_kinds; // In the last span, as bits.
};

static bool choose_first_tick(const Replica *replica, const char *argument, uint32_t *tick,
                              Error *error) {
    if (strcasecmp(argument, "catch-up") == 0) {
        *tick = replica->past.catch_up_tick;
        return *tick > 0 || FAIL(error, "there has been no catch-up on this map");
    }
    int64_t length_us;
    if (!text_parse_time(argument, &length_us, error)) return false;
    const uint32_t length_ticks = ticks_from_us(MIN(length_us, 60 * MINUTE_US));
    *tick = replica->world->tick - MIN(length_ticks, replica->world->tick);
    return true;
}

static void add_moment(Rewind *rewind, bool stepped, bool loaded, const Events *events) {
    const uint32_t position = rewind->moment_count++;
    assert(position < MOMENTS_MAX);
    Moment *moment = &rewind->moments[position];
    moment->stepped = stepped;
    if (loaded || position % SPAN_TICKS == 0) raw_world_save(&moment->raw, rewind->world);
    if (position % SPAN_TICKS == 0) rewind->marked_kinds = 0;
    const unsigned marks =
        position > 0 ? marks_of_tick(rewind->world, stepped ? &rewind->tick_input : NULL, events)
                     : 0;
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++)
        if ((marks & ~rewind->marked_kinds) >> kind & 1)
            buffer_put(&rewind->marks, &(RecordedMark){position, kind}, sizeof(RecordedMark));
    rewind->marked_kinds |= marks;
}

// Each of the client's keyframes replaces the simulated world, since it may be a desync's repair.
static void simulate_once(Rewind *rewind, const Replica *replica, uint32_t first_tick) {
    const PastWorlds *past = &replica->past;
    const PastWorld *keyframe = past_worlds_keyframe_before(past, first_tick);
    if (!keyframe) keyframe = past_worlds_keyframe_after(past, first_tick);
    World *world = rewind->world;
    Events *events = NEW(Events, 1);
    for (bool stepped = false; stepped || keyframe;) {
        const bool loaded = keyframe && (!stepped || keyframe->tick == world->tick);
        if (loaded) raw_world_load(world, &keyframe->raw);
        if (world->tick >= first_tick) add_moment(rewind, stepped, loaded, events);
        events->count = 0;
        keyframe = past_worlds_keyframe_after(past, world->tick);
        stepped = world->tick < replica->world->tick &&
                  step_from_log(world, replica->ticks, &rewind->tick_input, events);
        if (stepped)
            tick_log_put(rewind->ticks, world->tick, tick_log_get(replica->ticks, world->tick));
    }
    memory_free(events);
}

Rewind *rewind_create(const Replica *replica, const char *argument, Error *error) {
    uint32_t first_tick;
    if (!choose_first_tick(replica, argument, &first_tick, error)) return NULL;
    Rewind *rewind = NEW(Rewind, 1);
    rewind->level = level_share(replica->world->level);
    rewind->world = world_clone(replica->world);
    rewind->ticks = tick_log_create(replica->world->players_max);
    simulate_once(rewind, replica, first_tick);
    if (rewind->moment_count == 0) {
        rewind_destroy(rewind);
        error_format(error, "those ticks are no longer kept");
        return NULL;
    }
    raw_world_load(rewind->world, &rewind->moments[0].raw);
    return rewind;
}

void rewind_destroy(Rewind *rewind) {
    if (!rewind) return;
    for (uint32_t i = 0; i < rewind->moment_count; i++)
        buffer_free(&rewind->moments[i].raw);
    buffer_free(&rewind->marks);
    tick_log_destroy(rewind->ticks);
    world_destroy(rewind->world);
    level_destroy(rewind->level);
    memory_free(rewind);
}

RecordingIndex rewind_index(const Rewind *rewind) {
    return (RecordingIndex){.tick_count = rewind->moment_count,
                            .marks = (const RecordedMark *)rewind->marks.data,
                            .mark_count = rewind->marks.size / sizeof(RecordedMark)};
}

void rewind_seek(Rewind *rewind, uint32_t position, Events *events) {
    assert(position < rewind->moment_count);
    uint32_t saved = position;
    while (rewind->moments[saved].raw.size == 0)
        saved--;
    if (position < rewind->position || saved > rewind->position + 1) {
        raw_world_load(rewind->world, &rewind->moments[saved].raw);
        rewind->position = saved;
    }
    while (rewind->position < position) {
        const Moment *moment = &rewind->moments[++rewind->position];
        if (moment->stepped)
            step_from_log(rewind->world, rewind->ticks, &rewind->tick_input, events);
        if (moment->raw.size > 0) raw_world_load(rewind->world, &moment->raw);
    }
}

const World *rewind_world(const Rewind *rewind) { return rewind->world; }
