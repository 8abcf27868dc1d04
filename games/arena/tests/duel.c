#include "games/arena/tests/duel.h"

#include <math.h>
#include <stdlib.h>

#include "games/arena/rules/tuning.h"
#include "games/arena/tests/levels.h"
#include "games/arena/view/shots.h"

enum {
    TICKS_MAX = 1 << 17,
    PATH_WINDOW_TICKS = 30, // The true path is searched this far on either side of a frame.
    SHOT_TICKS = 66,        // One shot is in the air at a time, so that each hit has one cause.
    HALL_WIDTH_CELLS = 15,
    HALL_HEIGHT_CELLS = 17,
};

typedef struct Duel Duel;

// What one client draws of the present shot.
typedef struct {
    Duel *duel;
    RigClient *client;
    bool shown, shown_now, touched;
    Vec place, step; // The step is its move in the last frame.
    Vec gap;         // From the target to the shot.
    int64_t gone_us;
} Watch;

typedef struct {
    Vec place;
    uint32_t server_tick;
} Sample;

struct Duel {
    const DuelDesc *desc;
    Rig *rig;
    Random random;
    Watch shooter, target;
    uint32_t turn_tick;
    bool hit;
    Vec path[TICKS_MAX]; // The target's, by the server's tick.
    Sample samples[TICKS_MAX];
    uint32_t sample_count;
    bool drawn_before; // Whether the last sample is from the frame before this one.
    bool measuring;
    double drawn_speed, true_speed; // Peaks, in pixels a tick.
    DuelResult result;
};

static double length_px(Vec v) { return hypot(v.x, v.y) / SUBPX_PER_PX; }

// From the origin to the line between two places.
static double segment_distance_px(Vec a, Vec b) {
    const Vec way = vec_sub(b, a);
    const int64_t whole = MAX(vec_dot(way, way), 1);
    return length_px(vec_add(a, vec_scale(way, CLAMP(-vec_dot(a, way), 0, whole), whole)));
}

static bool cook_hall(const Game *game, const char *name, CookedMap *map, Error *error) {
    char text[(HALL_WIDTH_CELLS + 1) * HALL_HEIGHT_CELLS + 1], *next = text;
    for (int y = 0; y < HALL_HEIGHT_CELLS; y++, *next++ = '\n')
        for (int x = 0; x < HALL_WIDTH_CELLS; x++)
            *next++ = y == HALL_HEIGHT_CELLS / 2 && (x == 2 || x == 12) ? 'S' : '.';
    *next = '\0';
    Level *level = arena_from_text(text);
    const bool packed = rig_map_pack(game, level, name, map, error);
    arena_destroy(level);
    return packed;
}

static void note_shot(void *context, const Projectile *shot, Vec place) {
    Watch *watch = context;
    watch->step = watch->shown ? vec_sub(place, watch->place) : body_velocity(&shot->body);
    watch->place = place;
    watch->shown_now = true;
}

// A shot is last drawn a little before it touches, so it is followed on for two ticks.
static void watch_shot(Watch *watch, const Scene *scene) {
    Duel *duel = watch->duel;
    const Vec target = scene_player_place(scene, rig_seat(duel->target.client));
    watch->shown_now = false;
    shots_visit(scene, target, HALL_HEIGHT_CELLS * 2 * CELL_SUBPX, note_shot, watch);
    if (!watch->shown_now && (!watch->shown || watch->gone_us >= 2 * TICK_US)) return;
    if (!watch->shown_now) {
        watch->place = vec_add(watch->place, watch->step);
        watch->gone_us += scene->elapsed_us;
    }
    const Vec gap = vec_sub(watch->place, target);
    watch->touched |= segment_distance_px(watch->shown ? watch->gap : gap, gap) <=
                      length_px((Vec){PAWN_RADIUS + PROJECTILE_RADIUS, 0});
    if (!watch->shown && watch == &duel->target) {
        const Vec shooter = scene_player_place(scene, rig_seat(duel->shooter.client));
        duel->result.muzzle_px =
            fmax(duel->result.muzzle_px, length_px(vec_sub(watch->place, shooter)));
    }
    watch->gap = gap;
    watch->shown = true;
}

static ArenaInput *keys_of(const Watch *watch) {
    return as_arena_input(&watch->client->window.first.held);
}

static void draw_for_shooter(Duel *duel, const Scene *scene) {
    const uint16_t seat = rig_seat(duel->target.client);
    const Vec place = scene_player_place(scene, seat);
    const bool alive = world_player_is_alive(scene->world, seat);
    Vec velocity = {0, 0};
    if (alive && duel->drawn_before) {
        velocity = vec_scale(vec_sub(place, duel->samples[duel->sample_count - 1].place), TICK_US,
                             MAX(scene->elapsed_us, 1));
        duel->drawn_speed = fmax(duel->drawn_speed, length_px(velocity));
    }
    duel->drawn_before = alive && duel->sample_count < TICKS_MAX;
    if (duel->drawn_before)
        duel->samples[duel->sample_count++] = (Sample){place, duel->rig->server->world->tick};
    const Vec lead = vec_scale(velocity, random_between(&duel->random, 0, 8), 1);
    keys_of(&duel->shooter)->aim =
        vec_angle(vec_sub(vec_add(place, lead), scene_player_place(scene, scene->seat)));
}

static void draw_for_target(Duel *duel, const Scene *scene) {
    const uint8_t lag_ticks =
        arena_input(scene->confirmed, rig_seat(duel->shooter.client))->view_lag_ticks;
    const double ticks =
        (double)(scene->world->tick - scene->confirmed->tick) - 1 + scene->blend + lag_ticks;
    for (uint16_t i = 0; i < scene->events->count; i++)
        if (scene->events->items[i].kind == EVENT_HIT)
            duel->result.notice_ms = fmax(duel->result.notice_ms, ticks * 1000 / TICKS_PER_SECOND);
}

static void draw(Platform *platform, const Scene *scene) {
    const RigClient *client = (RigClient *)platform;
    Duel *duel = client->observer;
    if (!duel->measuring) return;
    Watch *watch = client == duel->shooter.client ? &duel->shooter : &duel->target;
    watch_shot(watch, scene);
    (watch == &duel->shooter ? draw_for_shooter : draw_for_target)(duel, scene);
}

// Each player strafes across the line of fire, and stays near its spawn.
static void strafe(Duel *duel, const Watch *watch, bool dashing) {
    const Body *body = world_player_body(duel->rig->server->world, rig_seat(watch->client));
    const int32_t middle_x = HALL_WIDTH_CELLS * CELL_SUBPX / 2;
    const Vec home = {middle_x + (body->x_subpx < middle_x ? -5 : 5) * CELL_SUBPX,
                      HALL_HEIGHT_CELLS * CELL_SUBPX / 2};
    const Vec away = vec_sub(body_place(body), home);
    const bool down = abs(away.y) > CELL_SUBPX ? away.y < 0 : body->vy_subpx < 0;
    const Vec way = {abs(away.x) > CELL_SUBPX / 2 ? (away.x < 0 ? 1 : -1) : 0, down ? 2 : -2};
    keys_of(watch)->move = move_of_angle(vec_angle(vec_scale(way, CELL_SUBPX, 1)));
    as_arena_input(&watch->client->window.first.presses)->dash = dashing;
}

static void after_server_tick(Rig *rig, void *context) {
    Duel *duel = context;
    const World *world = rig->server->world;
    const Body *body = world_player_body(world, rig_seat(duel->target.client));
    duel->path[world->tick % TICKS_MAX] = body_place(body);
    duel->true_speed = fmax(duel->true_speed, length_px(body_velocity(body)));
    for (uint16_t i = 0; i < rig->server->events.count; i++) {
        if (rig->server->events.items[i].kind != EVENT_HIT) continue;
        const uint8_t lag_ticks =
            arena_input(world, rig_seat(duel->shooter.client))->view_lag_ticks;
        duel->result.rewind_ms =
            fmax(duel->result.rewind_ms, lag_ticks * 1000.0 / TICKS_PER_SECOND);
        duel->hit = true;
    }
    if (world->tick < duel->turn_tick) return;
    duel->turn_tick = world->tick + (uint32_t)random_between(&duel->random, 20, 40);
    strafe(duel, &duel->target, duel->desc->dashing);
    if (random_below(&duel->random, 2) == 0)
        strafe(duel, &duel->shooter, false);
    else
        keys_of(&duel->shooter)->move = 0;
}

static void count_sighting(Watch *watch, Sightings *sightings) {
    sightings->seen += watch->touched;
    sightings->seen_counted += watch->touched && watch->duel->hit;
    *watch = (Watch){.duel = watch->duel, .client = watch->client};
}

static void shoot_once(Duel *duel) {
    const Pawn *target = &arena_of(duel->rig->server->world)->pawns[rig_seat(duel->target.client)];
    while (target->health == 0 || target->shield_ticks > 0)
        rig_run(duel->rig, TICK_US);
    as_arena_input(&duel->shooter.client->window.first.presses)->fire = true;
    rig_run(duel->rig, SHOT_TICKS * TICK_US + random_below(&duel->random, TICK_US));
    duel->result.counted += duel->hit;
    count_sighting(&duel->shooter, &duel->result.by_shooter);
    count_sighting(&duel->target, &duel->result.by_target);
    duel->hit = false;
}

static int compare_doubles(const void *a, const void *b) {
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double error_99_px(const Duel *duel) {
    double *errors_px = NEW(double, duel->sample_count);
    for (uint32_t i = 0; i < duel->sample_count; i++) {
        const Sample *sample = &duel->samples[i];
        errors_px[i] = INFINITY;
        for (uint32_t tick = sample->server_tick - PATH_WINDOW_TICKS;
             tick < sample->server_tick + PATH_WINDOW_TICKS; tick++)
            errors_px[i] = fmin(
                errors_px[i],
                segment_distance_px(vec_sub(duel->path[tick % TICKS_MAX], sample->place),
                                    vec_sub(duel->path[(tick + 1) % TICKS_MAX], sample->place)));
    }
    qsort(errors_px, duel->sample_count, sizeof *errors_px, compare_doubles);
    const double error_px = errors_px[duel->sample_count * 99 / 100];
    memory_free(errors_px);
    return error_px;
}

static Watch join(Duel *duel) {
    RigClient *client = rig_join(duel->rig, duel->desc->settings);
    client->observer = duel;
    client->platform.draw = draw;
    return (Watch){.duel = duel, .client = client};
}

DuelResult duel_run(const DuelDesc *desc) {
    Duel *duel = NEW(Duel, 1);
    duel->desc = desc;
    duel->random = (Random){desc->seed};
    Rig *rig = duel->rig = rig_create_from(&(RigDesc){
        &arena_game, cook_hall, desc->seed, "server.max_players=2 server.time_limit=0", NULL});
    duel->shooter = join(duel);
    duel->target = join(duel);
    rig->context = duel;
    rig->after_server_tick = after_server_tick;
    rig_run(rig, 4 * SECOND_US);
    duel->measuring = true;
    for (uint32_t i = 0; i < desc->shot_count; i++)
        shoot_once(duel);
    duel->measuring = false;
    rig_run(rig, SECOND_US);

    DuelResult result = duel->result;
    result.error_px = error_99_px(duel);
    result.speed_ratio = duel->drawn_speed / duel->true_speed;
    rig_destroy(rig);
    memory_free(duel);
    return result;
}
