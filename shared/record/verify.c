#include "shared/record/verify.h"

#include <inttypes.h>

#include "shared/record/recording.h"
#include "shared/sim/step.h"
#include "shared/sim/world_diff.h"

typedef struct {
    Level *level;
    World *simulated, *recorded;
    TickInput tick_input;
} Verifier;

// Takes `world`, which is NULL at the end.
static void simulate_from(Verifier *verifier, World *world) {
    Level *level = world ? level_share(world->level) : NULL;
    world_destroy(verifier->simulated);
    world_destroy(verifier->recorded);
    level_destroy(verifier->level);
    verifier->level = level;
    verifier->simulated = world;
    verifier->recorded = world ? world_clone(world) : NULL;
}

static bool verify_tick(Verifier *verifier, const Recording *recording, Error *error) {
    const ColumnSet *columns = recording_columns(recording);
    const World *shown = recording_world(recording), *before = verifier->simulated;
    TickInput *tick_input = &verifier->tick_input;
    const bool stepped = tick_record_read_input(columns, shown->game, tick_input) && before &&
                         before->game == shown->game && before->players_max == shown->players_max;
    if (stepped && tick_input->swap.kind != SWAP_NONE) {
        simulate_from(verifier, world_travel(before, shown->level, &tick_input->swap));
    } else if (!stepped || before->level != shown->level) {
        simulate_from(verifier, world_clone(shown));
        return true;
    }
    world_step(verifier->simulated, tick_input, NULL);

    // The copy gives the simulated values to the fields that the recording lacks.
    world_copy(verifier->recorded, verifier->simulated);
    Error clamped = {""};
    if (!tick_record_read_world(columns, verifier->recorded, &clamped, error)) return false;
    WorldDifference difference;
    if (world_hash(verifier->simulated) != world_hash(verifier->recorded) && // Much the quicker.
        world_differs(verifier->simulated, verifier->recorded, &difference))
        return FAIL(error, "tick %" PRIu32 " differs: %s (here is this build, there the recording)",
                    shown->tick, difference.text);
    return clamped.text[0] == '\0' ||
           FAIL(error, "tick %" PRIu32 " differs: %s", shown->tick, clamped.text);
}

bool recording_verify(const char *path, uint32_t *tick_count, Error *error) {
    Recording *recording = recording_open(path, error);
    if (!recording) return false;
    *tick_count = recording_index(recording).tick_count;
    Verifier *verifier = NEW(Verifier, 1);
    bool agrees = true;
    for (uint32_t position = 0; agrees && position < *tick_count; position++)
        agrees =
            recording_seek(recording, position, error) && verify_tick(verifier, recording, error);
    simulate_from(verifier, NULL);
    memory_free(verifier);
    recording_close(recording);
    return agrees || FAIL(error, "%s: %s", path, error->text);
}
