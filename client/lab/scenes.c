#include "client/lab/scenes.h"

#include "shared/base/util.h"

#define MS MILLISECOND_US

// clang-format off
const LabScene LAB_SCENES[LAB_SCENE_COUNT] = {
    [LAB_STALL] = {
        "A stall", .pane_count = 4, .panes =
        {{"Never stalls", "Shows the match as it is now", .reference = true}},
        .timeline_us = 14 * SECOND_US,
        .phases = {
            {"Live", ACTION_NONE, 2500 * MS,
             .caption = "Four clients watch the same player on one server, so all four pictures agree."},
            {"Stall", ACTION_STALL, 0,
             .caption = "Three of them freeze. The server does not wait, so its ticks pile up unread."},
            {"Catch-up", ACTION_CATCH_UP, 1000 * MS,
             .caption = "They wake with the same backlog, and each deals with it in its own way."},
            {"Result", ACTION_NONE, 4000 * MS,
             .caption = "Those that caught up agree with the first again. One that does not will stay behind."},
            {"Reset", ACTION_RESET, 1000 * MS,
             .caption = "The lab moves every client to the present, and starts again."}}},

    [LAB_SLOW_DRAWING] = {
        "Slow drawing", .pane_count = 3, .panes =
        {{"Fast drawing", "Draws a frame after every tick", .reference = true},
         {"Slow, with frame skipping", "Runs every tick that is due, then draws once",
          .setting = "client.frame_skip=on", .track = "Skipping"},
         {"Slow, without frame skipping", "Draws after every tick, however long that takes",
          .setting = "client.frame_skip=off", .track = "No skipping"}},
        .draw_cost_us = 50 * MS,
        .timeline_us = 12 * SECOND_US,
        .phases = {
            {"Slow frames", ACTION_NONE, 4500 * MS,
             .caption = "Two clients need longer to draw a frame than a tick lasts, so they cannot draw every tick."},
            {"Result", ACTION_NONE, 6000 * MS,
             .caption = "With frame skipping, play is choppy but on time. Without it, play itself slows down."},
            {"Reset", ACTION_RESET, 1000 * MS,
             .caption = "The lab moves every client to the present, and starts again."}}},

    [LAB_TRAVEL] = {
        "Changing maps", .pane_count = 2, .panes =
        {{"Server travel", "Counts down, ends the game, and joins the new one by a fresh handshake", .setting = NULL},
         {"Seamless travel", "Loads the next map behind play, and swaps it in on one tick", .setting = NULL}},
        .travel_commands = {"servertravel", "seamlesstravel"},
        .delay_us = 100 * MS,
        .phases = {
            {"Play", ACTION_NONE, 2000 * MS,
             .caption = "Two servers are about to change map, each with one client on a slow link."},
            {"Travel", ACTION_TRAVEL, 1000 * MS,
             .caption = "Both clients download the next map while they play. Only one must then join again."},
            {"Result", ACTION_NONE, 7000 * MS,
             .caption = "Server travel stops play for its handshake's round trips. Seamless travel needs none."}}},

    [LAB_LAG] = {
        "Lag", .pane_count = 4, .panes =
        {{"No lag", "This player strafes left and right", .reference = true},
         {"No prediction", "Draws only what the server confirmed", .setting = "client.prediction=off"},
         {"Guessing ahead", "Predicts everyone from their last keys", .setting = "client.prediction=extrapolate"},
         {"Interpolation", "Predicts itself, and replays the others", .setting = "client.prediction=interpolate"}},
        .strafing = true,
        .delay_us = 125 * MS,
        .phases = {
            {"No prediction", ACTION_NONE, 5000 * MS,
             .caption = "Without prediction every path is true, but your own keys answer a round trip late."},
            {"Guessing ahead", ACTION_NONE, 5000 * MS,
             .caption = "Guessing ahead answers your keys at once, but others overshoot whenever they turn."},
            {"Interpolation", ACTION_NONE, 5000 * MS,
             .caption = "Interpolation answers at once too, and shows others late but on their true path.",
             .caption_if_predicted = "This game predicts every player, as ball games must, so it guesses ahead here too."}}},
};
// clang-format on

PaneRole scene_role_of_mode(CatchUpMode mode) {
    switch (mode) {
    case CATCH_UP_FAST_FORWARD:
        return (PaneRole){.title = "Fast-forward", .summary = "Runs the missed ticks faster"};
    case CATCH_UP_INSTANT:
        return (PaneRole){.title = "Instant", .summary = "Runs them all as fast as it can"};
    case CATCH_UP_SKIP:
        return (PaneRole){.title = "Skip", .summary = "Drops them, and loads a snapshot"};
    case CATCH_UP_NONE:
        break;
    }
    return (PaneRole){.title = "No catch-up", .summary = "Carries on from where it stopped"};
}
