#include "client/replays.h"

#include <jansson.h>
#include <strings.h>

#include "client/lifecycle.h"
#include "client/replay/rewind.h"

static bool run_replay(Client *client, const char *path, Error *error) {
    if (!client_state_is_idle(client->state)) return FAIL(error, "leave this game first");
    Recording *recording = recording_open(path_from_home(path).text, error);
    if (!recording) return false;
    lifecycle_open_replay(client, recording);
    return true;
}

static bool run_rewind(Client *client, const char *argument, Error *error) {
    if (!client_world(client)) return FAIL(error, "not in a game");
    if (strcasecmp(argument, "stop") == 0) {
        if (!client->viewer) return FAIL(error, "no rewind is being watched");
        client_close_viewer(client);
        return true;
    }
    Rewind *rewind = rewind_create(&client->game->replica, argument, error);
    if (!rewind) return false;
    client_close_viewer(client);
    client->viewer = viewer_create_for_rewind(rewind);
    viewer_follow(client->viewer, client_world(client),
                  local_player_seat(client->players.items, client_world(client)));
    joined_game_stall(client->game, &client->players);
    client->players.items->connection.timed_stall = true; // So that a local match goes on too.
    timeline_note_flow(client->stats->timeline, FLOW_STALLED);
    log_line(client->desc.log, "Watching the last %.1f s again.",
             (double)(rewind_index(rewind).tick_count - 1) / TICKS_PER_SECOND);
    return true;
}

bool replays_run_command(Client *client, CommandId id, const char *argument, Error *error) {
    if (id == COMMAND_REPLAY) return run_replay(client, argument, error);
    if (id == COMMAND_REWIND) return run_rewind(client, argument, error);
    if (!client->viewer) return FAIL(error, "not in a replay");
    const bool done = viewer_run_command(client->viewer, id, argument, client->desc.log,
                                         client->desc.clock, error);
    if (!viewer_world(client->viewer)) lifecycle_fail_replay(client, error);
    return done;
}

// A replay with no window and no other way to end exits when the recording ends.
static bool exits_at_end(const Settings *settings) {
    return settings->client.headless && settings->run.exec[0] == '\0' &&
           settings->run.duration_us == 0;
}

void replays_tick(Client *client) {
    const FrameSkip *timing = &client->timing;
    Error error;
    if (!viewer_advance(client->viewer, timing->woke_from_stall ? 0 : timing->elapsed_us,
                        client->input.camera_pan, &error))
        lifecycle_fail_replay(client, &error);
    else if (client->viewer->ended && client->game)
        client_close_viewer(client); // The catch-up takes over.
    else if (client->viewer->ended && exits_at_end(client->desc.settings))
        client->loop = LOOP_STOPPED;
}
