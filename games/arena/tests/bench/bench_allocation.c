// Calls to our allocator during steady play, by a server with bots and a client that predicts.
#include "games/arena/tests/rig.h"
#include "tests/bench/table.h"

#define WARM_UP_US (5 * SECOND_US)
#define STEADY_US MINUTE_US

static uint64_t allocations(void) {
    const MemoryCalls calls = memory_calls();
    return calls.counts[ALLOCATOR_OURS][CALL_MALLOC] + calls.counts[ALLOCATOR_OURS][CALL_REALLOC];
}

int main(void) {
    Row row = {"", GOAL_AT_MOST, 0, .headline = true};
    for (size_t run = 0; run < RUN_COUNT; run++) {
        Rig *rig = arena_rig_create(run, "server.bots=63", NULL);
        RigClient *client = rig_join(rig, "client.bot=true");
        // The rig's link simulator allocates for each packet, so the client goes round it.
        Transport *simulator = client->node.transport;
        client->node.transport = client->core->desc.transport = &client->node.endpoint->base;
        rig_run(rig, WARM_UP_US);
        const uint64_t before = allocations();
        rig_run(rig, STEADY_US);
        row.runs[run] = (double)(allocations() - before);
        if (before == 0) refuse("allocations are not counted");
        if (!rig_agrees(rig, client)) refuse("the client was not playing the server's game");
        client->node.transport = client->core->desc.transport = simulator;
        rig_destroy(rig);
    }
    row_print(&row, "Allocations in a minute of steady ticks, server and client, 63 bots");
    return EXIT_SUCCESS;
}
