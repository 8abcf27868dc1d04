#include "client/world/past_worlds.h"

#include "shared/sim/step.h"

void past_worlds_destroy(PastWorlds *past) {
    for (size_t i = 0; i < COUNT_OF(past->recent); i++)
        buffer_free(&past->recent[i].raw);
    for (size_t i = 0; i < KEYFRAMES_MAX; i++)
        buffer_free(&past->keyframes[i].raw);
    *past = (PastWorlds){0};
}

static void save(PastWorld *saved, const World *world) {
    saved->tick = world->tick;
    saved->raw.size = 0;
    raw_world_save(&saved->raw, world);
}

// Allocates room for the largest world, so that play allocates nothing.
static void reserve(PastWorld *items, size_t count, const World *world) {
    for (size_t i = 0; i < count; i++) {
        buffer_extend(&items[i].raw, raw_world_size_max(world));
        items[i].raw.size = 0;
    }
}

void past_worlds_note_new_map(PastWorlds *past, const World *world) {
    past_worlds_destroy(past);
    reserve(past->recent, COUNT_OF(past->recent), world);
    reserve(past->keyframes, KEYFRAMES_MAX, world);
    past_worlds_note_snapshot(past, world);
    past->catching_up = true; // Entering a map is not a catch-up to watch again.
}

void past_worlds_note_snapshot(PastWorlds *past, const World *world) {
    for (size_t i = 0; i < COUNT_OF(past->recent); i++)
        past->recent[i].raw.size = 0;
    for (size_t i = 0; i < KEYFRAMES_MAX; i++)
        if (past->keyframes[i].tick >= world->tick) past->keyframes[i].raw.size = 0;
    past->unbroken_tick = world->tick;
    save(&past->recent[world->tick % COUNT_OF(past->recent)], world);
    save(&past->keyframes[past->keyframe_count++ % KEYFRAMES_MAX], world);
}

void past_worlds_note_step(PastWorlds *past, const World *world, bool live) {
    if (!live && !past->catching_up) past->catch_up_tick = world->tick - 1;
    past->catching_up = !live;
    if (live || tick_is_checked(world->tick))
        save(&past->recent[world->tick % COUNT_OF(past->recent)], world);
    if (world->tick % KEYFRAME_INTERVAL_TICKS == 0)
        save(&past->keyframes[past->keyframe_count++ % KEYFRAMES_MAX], world);
}

const PastWorld *past_worlds_recent(const PastWorlds *past, uint32_t tick) {
    const PastWorld *saved = &past->recent[tick % COUNT_OF(past->recent)];
    return saved->raw.size > 0 && saved->tick == tick ? saved : NULL;
}

const PastWorld *past_worlds_keyframe_before(const PastWorlds *past, uint32_t tick) {
    const PastWorld *best = NULL;
    for (const PastWorld *saved = past->keyframes; saved < past->keyframes + KEYFRAMES_MAX; saved++)
        if (saved->raw.size > 0 && saved->tick <= tick && (!best || saved->tick > best->tick))
            best = saved;
    return best;
}

const PastWorld *past_worlds_keyframe_after(const PastWorlds *past, uint32_t tick) {
    const PastWorld *best = NULL;
    for (const PastWorld *saved = past->keyframes; saved < past->keyframes + KEYFRAMES_MAX; saved++)
        if (saved->raw.size > 0 && saved->tick > tick && (!best || saved->tick < best->tick))
            best = saved;
    return best;
}

bool step_from_log(World *world, const TickLog *ticks, TickInput *tick_input, Events *events) {
    const TickBytes bytes = tick_log_get(ticks, world->tick + 1);
    if (!bytes.data) return false;
    Wire wire = wire_reader(bytes.data, bytes.size);
    if (!tick_input_wire(&wire, world, tick_input, &(uint32_t){0}) ||
        tick_input->swap.kind != SWAP_NONE)
        return false;
    world_step(world, tick_input, events);
    return true;
}
