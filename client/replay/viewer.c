#include "client/replay/viewer.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "shared/base/text.h"

enum { HEARD_TICKS_MAX = 8 }; // A longer move plays no effects or sounds.
enum { PAN_PX_PER_SECOND = 900 };

Viewer *viewer_create(Recording *recording) {
    Viewer *viewer = NEW(Viewer, 1);
    viewer->recording = recording;
    viewer->view = (ReplayView){.shown = true, .speed = 1, .index = recording_index(recording)};
    return viewer;
}

Viewer *viewer_create_for_rewind(Rewind *rewind) {
    Viewer *viewer = NEW(Viewer, 1);
    viewer->rewind = rewind;
    viewer->view =
        (ReplayView){.shown = true, .is_rewind = true, .speed = 1, .index = rewind_index(rewind)};
    return viewer;
}

void viewer_destroy(Viewer *viewer) {
    if (!viewer) return;
    recording_close(viewer->recording);
    rewind_destroy(viewer->rewind);
    memory_free(viewer);
}

static uint32_t last_position(const Viewer *viewer) { return viewer->view.index.tick_count - 1; }

static bool move_to(Viewer *viewer, double time_ticks, Error *error) {
    uint32_t *position = &viewer->view.position;
    viewer->time_ticks = CLAMP(time_ticks, 0, last_position(viewer));
    const uint32_t target = (uint32_t)ceil(viewer->time_ticks);
    const bool heard = target >= *position && target - *position <= HEARD_TICKS_MAX;
    if (!heard) viewer->events.count = 0;
    while (*position != target) {
        *position = heard ? *position + 1 : target;
        if (viewer->rewind)
            rewind_seek(viewer->rewind, *position, heard ? &viewer->events : NULL);
        else if (!recording_seek(viewer->recording, *position, error))
            return false;
        else if (heard)
            recording_add_events(viewer->recording, &viewer->events);
    }
    return true;
}

// The free camera starts from the player who was being watched.
static void free_camera(Viewer *viewer) {
    const World *world = viewer_world(viewer);
    const uint16_t seat = spectator_target(&viewer->spectator, world);
    if (!viewer->view.free_camera && seat != NO_SEAT) {
        viewer->view.camera_x_px = (float)world_player_body(world, seat)->x_subpx / SUBPX_PER_PX;
        viewer->view.camera_y_px = (float)world_player_body(world, seat)->y_subpx / SUBPX_PER_PX;
    }
    viewer->view.free_camera = true;
}

static void pan_camera(Viewer *viewer, int64_t elapsed_us, Vec pan) {
    ReplayView *view = &viewer->view;
    const Level *level = viewer_world(viewer)->level;
    if (!vec_is_zero(pan)) free_camera(viewer);
    const float step_px = PAN_PX_PER_SECOND * (float)seconds_from_us(elapsed_us);
    view->camera_x_px =
        CLAMP(view->camera_x_px + step_px * (float)pan.x, 0, (float)level->width_cells * CELL_PX);
    view->camera_y_px =
        CLAMP(view->camera_y_px + step_px * (float)pan.y, 0, (float)level->height_cells * CELL_PX);
}

bool viewer_advance(Viewer *viewer, int64_t elapsed_us, Vec pan, Error *error) {
    const ReplayView *view = &viewer->view;
    pan_camera(viewer, elapsed_us, pan);
    if (view->paused) return true;
    const double time_ticks =
        viewer->time_ticks + view->speed * seconds_from_us(elapsed_us) * TICKS_PER_SECOND;
    viewer->ended = time_ticks > last_position(viewer);
    return move_to(viewer, time_ticks, error);
}

static bool run_seek(Viewer *viewer, const char *argument, const Log *log, Clock *clock,
                     Error *error) {
    const int64_t began_us = clock_now_us(clock);
    int64_t time_us = NEVER_US;
    if (strcasecmp(argument, "end") != 0 && !text_parse_time(argument, &time_us, error))
        return false;
    if (!move_to(viewer, round(seconds_from_us(time_us) * TICKS_PER_SECOND), error)) return false;
    log_event(log, "seek", "{sIsf}", "tick", (json_int_t)viewer_world(viewer)->tick, "seconds",
              seconds_from_us(clock_now_us(clock) - began_us));
    return true;
}

static bool run_speed(Viewer *viewer, const char *argument, Error *error) {
    char *end;
    const double speed = strtod(argument, &end);
    if (*end != '\0' || !(fabs(speed) <= REPLAY_SPEED_MAX))
        return FAIL(error, "'%s' is not a number from %g to %g", argument, -REPLAY_SPEED_MAX,
                    REPLAY_SPEED_MAX);
    viewer->view.speed = speed;
    return true;
}

static bool run_step(Viewer *viewer, const char *argument, Error *error) {
    int64_t count = 1;
    if (*argument != '\0' && !text_parse_integer(argument, -INT32_MAX, INT32_MAX, &count, error))
        return false;
    viewer->view.paused = true;
    return move_to(viewer, (double)(viewer->view.position + count), error);
}

void viewer_follow(Viewer *viewer, const World *world, uint16_t seat) {
    viewer->view.free_camera = false;
    if (seat < world->seat_count)
        viewer->spectator = (Spectator){true, seat, world->players[seat].serial};
}

static uint16_t find_player(const World *world, const char *name) {
    int64_t number = NO_SEAT;
    text_parse_integer(name, 0, PLAYERS_MAX, &number, &(Error){""});
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (world->players[seat].present &&
            (seat == number || strcasecmp(world->players[seat].name, name) == 0))
            return seat;
    return NO_SEAT;
}

static bool run_watch(Viewer *viewer, const char *argument, Error *error) {
    const World *world = viewer_world(viewer);
    const int step = (strcasecmp(argument, "next") == 0) - (strcasecmp(argument, "previous") == 0);
    if (strcasecmp(argument, "free") == 0) {
        free_camera(viewer);
    } else if (step != 0) {
        spectator_take_input(&viewer->spectator, world, viewer->view.free_camera ? 0 : step);
        viewer->view.free_camera = false;
    } else if (find_player(world, argument) != NO_SEAT) {
        viewer_follow(viewer, world, find_player(world, argument));
    } else {
        return FAIL(error, "nobody has the seat or the name '%s' at this moment", argument);
    }
    return true;
}

bool viewer_run_command(Viewer *viewer, CommandId id, const char *argument, const Log *log,
                        Clock *clock, Error *error) {
    switch (id) {
    case COMMAND_SEEK:
        return run_seek(viewer, argument, log, clock, error);
    case COMMAND_SPEED:
        return run_speed(viewer, argument, error);
    case COMMAND_STEP:
        return run_step(viewer, argument, error);
    case COMMAND_WATCH:
        return run_watch(viewer, argument, error);
    default:
        return text_parse_switch(argument, &viewer->view.paused, error);
    }
}

static void fill_chat(Viewer *viewer) {
    const ReplayView *view = &viewer->view;
    ChatLog *log = &viewer->chat;
    *log = (ChatLog){.server_tick = view->position};
    for (size_t i = view->index.chat_count; i-- > 0 && log->count < CHAT_LOG_LINES;) {
        const RecordedChat *said = &view->index.chat[i];
        if (said->position > view->position) continue;
        ChatLine *line = &log->lines[log->count++];
        *line = (ChatLine){.tick = said->position, .seat = said->seat};
        text_copy(line->name, sizeof line->name, said->name);
        text_copy(line->text, sizeof line->text, said->text);
    }
}

// A watched player is drawn as if they were the local player, so that the game shows their HUD.
void viewer_fill_scene(Viewer *viewer, Scene *scene) {
    static const uint16_t no_rtts_ms[PLAYERS_MAX];
    const World *world = viewer_world(viewer);
    // A copy, so that the choice of player outlasts a seek to before they joined.
    Spectator spectator = viewer->spectator;
    const uint16_t seat = spectator_target(&spectator, world);
    if (!viewer->spectator.following) viewer->spectator = spectator;
    fill_chat(viewer);
    scene->replay = viewer->view;
    scene->screen = SCREEN_NONE;
    scene->world = scene->confirmed = world;
    scene->blend = world->paused ? 1 : (float)(1 + viewer->time_ticks - viewer->view.position);
    scene->events = &viewer->events;
    scene->seat = scene->watched = viewer->view.free_camera ? NO_SEAT : seat;
    scene->bot = true;
    scene->chat = &viewer->chat;
    scene->rtts_ms = no_rtts_ms;
    scene->timeline = NULL;
}
