#include "client/replay/rewind.h"

#include <strings.h>

#include "shared/base/text.h"
#include "shared/record/writer.h"

typedef struct {
    TickInput tick_input;
    Events events;
    Buffer raw;
} Workspace;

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

// The ticks are simulated again from a keyframe. Those that a snapshot skipped are left out.
static void write_ticks(RecordingWriter *writer, const Replica *replica, uint32_t first_tick) {
    const PastWorlds *past = &replica->past;
    const PastWorld *keyframe = past_worlds_keyframe_before(past, first_tick);
    if (!keyframe) keyframe = past_worlds_keyframe_after(past, first_tick);
    World *world = world_clone(replica->world);
    Workspace *work = NEW(Workspace, 1);
    for (bool stepped = false; stepped || keyframe;) {
        if (keyframe && (!stepped || keyframe->tick == world->tick))
            raw_world_load(world, &keyframe->raw);
        if (world->tick >= first_tick) {
            const TickInput *tick_input = stepped ? &work->tick_input : NULL;
            work->raw.size = 0;
            tick_record_save(&work->raw, world, tick_input, &work->events);
            writer_add_tick(writer, &(Cursor){work->raw.data, work->raw.size, false},
                            marks_of_tick(world, tick_input, &work->events));
        }
        work->events.count = 0;
        keyframe = past_worlds_keyframe_after(past, world->tick);
        stepped = world->tick < replica->world->tick &&
                  step_from_log(world, replica->ticks, &work->tick_input, &work->events);
    }
    buffer_free(&work->raw);
    memory_free(work);
    world_destroy(world);
}

Recording *rewind_record(const Replica *replica, const char *argument, Error *error) {
    uint32_t first_tick;
    if (!choose_first_tick(replica, argument, &first_tick, error)) return NULL;
    const World *world = replica->world;
    Buffer bytes = {0};
    RecordingWriter *writer = writer_create(&bytes, false);
    writer_begin_level(writer, world->game, world->level, tick_record_tables(world));
    write_ticks(writer, replica, first_tick);
    writer_flush(writer);
    writer_destroy(writer);
    return recording_open_in_memory(bytes, world->level, error);
}
