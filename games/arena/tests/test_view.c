// The arena's actors, effects and gauges, judged by screenshots.
#include "games/arena/content/atlas.h"
#include "games/arena/rules/state.h"
#include "tests/support/testing.h"
#include "tests/support/view_fixture.h"

static const SDL_Rect MINIMAP = {WIDTH - 170, HEIGHT - 240, 170, 160};

static Pawn pawns[3];
static Creature creature;
static Projectile projectile;

static void add_pawn(ViewFixture *f, int right_px, int down_px) {
    pawns[f->world->seat_count] =
        (Pawn){.body = body_beside(right_px, down_px), .health = PAWN_HEALTH_MAX};
    add_player(f, right_px, down_px);
}

// Turns the fixture's world into an arena with one pawn.
static ViewFixture *in_arena(void **state) {
    ViewFixture *f = *state;
    f->scene.world = f->scene.confirmed = f->world =
        memory_resize(f->world, 1, sizeof(World) + sizeof(Arena));
    f->world->game = &arena_game;
    f->world->seat_count = 0;
    creature = (Creature){0};
    *arena_of(f->world) =
        (Arena){.pawns = pawns, .creatures = &creature, .projectiles = &projectile};
    add_pawn(f, 0, 0);
    return f;
}

static void each_half_of_a_split_screen_follows_its_own_player(void **state) {
    ViewFixture *f = in_arena(state);
    add_pawn(f, 600, 0);
    f->scene.split = true;
    f->scene.second_seat = 1;
    const SDL_Rect left = around(-WIDTH / 4 + 80, 0), right = around(WIDTH / 4 + 80, 0);
    arena_of(f->world)->creature_count = 1;
    shoot(f);
    creature = (Creature){.body = body_beside(80, 0), .health = 1};
    assert_true(changes_in(f, left) > 50);
    assert_int_equal(count_of(&f->after, right, FLOOR), 32 * 32);
    creature.body = body_beside(680, 0);
    assert_true(changes_in(f, right) > 50);
    assert_int_equal(count_of(&f->after, left, FLOOR), 32 * 32);
    assert_int_equal(f->after.rgb[CENTRE_Y][CENTRE_X], 0);
    f->scene.split = false;
    assert_int_not_equal(shoot(f)->rgb[CENTRE_Y][CENTRE_X], 0);
}

static void animation_follows_the_tick_and_not_the_clock(void **state) {
    ViewFixture *f = in_arena(state);
    creature = (Creature){.body = body_beside(100, 0), .health = 1};
    arena_of(f->world)->creature_count = 1;
    shoot(f);
    draw_for(f, 100 * MILLISECOND_US);
    assert_int_equal(changes_in(f, around(100, 0)), 0);
    f->world->tick += 6;
    assert_true(changes_in(f, around(100, 0)) > 20);
}

static void bodies_are_drawn_between_ticks(void **state) {
    ViewFixture *f = in_arena(state);
    creature = (Creature){.body = body_beside(100, 0), .health = 1};
    arena_of(f->world)->creature_count = 1;
    shoot(f);
    creature.body = body_beside(106, 0);
    creature.body.vx_subpx = 8 * SUBPX_PER_PX;
    f->scene.blend = 0.25f;

    assert_int_equal(changes_in(f, WHOLE), 0);
}

static void the_camera_keeps_up_with_a_fast_forward(void **state) {
    ViewFixture *f = in_arena(state);
    for (int frame = 0; frame < 8; frame++) {
        pawns[0].body = body_beside(140 * frame - 500, 0);
        draw_for(f, SECOND_US / 60);
    }
    const SDL_Rect near_centre = {CENTRE_X - 20, CENTRE_Y - 30, 110, 60};
    assert_true(count_of(shoot(f), near_centre, COLOUR_GOOD) > 20); // Its health bar.
}

static void a_spectator_follows_whom_they_watch(void **state) {
    ViewFixture *f = in_arena(state);
    add_pawn(f, 500, 0);
    f->scene.watched = 1;
    pawns[1].health = 25;
    f->scene.seat = NO_SEAT;
    assert_true(count_of(shoot(f), around(0, -16), COLOUR_BAD) > 0);
    pawns[1].health = 0;
    pawns[0].body = body_beside(600, 0);
    assert_true(count_of(shoot(f), around(100, -16), COLOUR_GOOD) > 0);
}

static void an_away_pawn_is_ghosted_and_labelled(void **state) {
    ViewFixture *f = in_arena(state);
    add_pawn(f, 100, 0);
    shoot(f);
    f->players[1].away = true;
    assert_true(changes_in(f, around(100, 0)) > 300);
    assert_int_equal(count_of(&f->after, around(100, -24), COLOUR_GOOD), 0);
}

static void effects_play_once_and_end(void **state) {
    ViewFixture *f = in_arena(state);
    const int floor_px = count_of(shoot(f), WHOLE, FLOOR);
    const Body body = body_beside(-150, 0);
    for (ArenaEventKind kind = EVENT_SHOT; kind <= EVENT_SPAWN; kind++)
        f->events.items[f->events.count++] =
            (Event){.kind = (uint8_t)kind, .place = body_place(&body)};
    draw_for(f, 0);
    assert_int_equal(count_of(shoot(f), around(-150, 0), FLOOR), 0);
    draw_for(f, 10 * SECOND_US);
    assert_int_equal(count_of(shoot(f), WHOLE, FLOOR), floor_px);
}

static void a_new_level_forgets_effects_and_kills(void **state) {
    ViewFixture *f = in_arena(state);
    shoot(f);
    const Body body = body_beside(-150, 0);
    f->events.items[f->events.count++] = (Event){.kind = EVENT_KILL, .place = body_place(&body)};
    draw_for(f, 0);
    f->level.hash.bytes[0]++;
    assert_int_equal(changes_in(f, WHOLE), 0);
}

static void a_door_is_drawn_and_charted_as_it_stands(void **state) {
    ViewFixture *f = in_arena(state);
    LevelObject door = {.class_index = CLASS_DOOR,
                        .area = {MIDDLE_CELL + 3, MIDDLE_CELL - 1, 1, 2}};
    DoorState door_state = {.shut = true};
    shoot(f);
    f->level.objects = &door;
    arena_of(f->world)->door_count = 1;
    arena_of(f->world)->doors = &door_state;
    assert_true(changes_in(f, around(112, 0)) > 900);
    assert_int_equal(count_of(&f->after, MINIMAP, COLOUR_BAD), 2 * 4);
    door_state.shut = false;
    assert_true(changes_in(f, around(112, 0)) > 900);
    assert_int_equal(count_of(&f->after, MINIMAP, COLOUR_GOOD), 2 * 4);
}

static void only_sprites_in_sight_count_as_played(void **state) {
    ViewFixture *f = in_arena(state);
    AnimUsage *usage = f->scene.anim_usage = NEW(AnimUsage, 1);
    add_pawn(f, 60, 0);
    add_pawn(f, 3000, 0);
    draw_for(f, 0);
    assert_int_equal(usage->copies[SPRITE_HULL], 2);
    assert_string_equal(usage->names[SPRITE_HULL], "hull");
    memory_free(usage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WINDOWED(only_sprites_in_sight_count_as_played),
        WINDOWED(each_half_of_a_split_screen_follows_its_own_player),
        WINDOWED(animation_follows_the_tick_and_not_the_clock),
        HEADLESS(bodies_are_drawn_between_ticks),
        WINDOWED(the_camera_keeps_up_with_a_fast_forward),
        HEADLESS(a_spectator_follows_whom_they_watch),
        HEADLESS(an_away_pawn_is_ghosted_and_labelled),
        WINDOWED(effects_play_once_and_end),
        WINDOWED(a_new_level_forgets_effects_and_kills),
        HEADLESS(a_door_is_drawn_and_charted_as_it_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
