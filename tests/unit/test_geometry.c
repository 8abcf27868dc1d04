// The simulation's engine parts, each against a slow and obvious way to the same answer.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "shared/base/memory.h"
#include "shared/base/random.h"
#include "shared/geometry/paths.h"
#include "shared/geometry/search.h"
#include "shared/geometry/vicinity.h"
#include "shared/geometry/walls.h"
#include "tests/support/levels.h"

enum { WIDTH = 77, HEIGHT = 43, CELLS = WIDTH * HEIGHT }; // Neither is a whole number of blocks.
static const double RADIANS_PER_STEP = 2 * M_PI / AIM_STEPS;

// A quarter solid, with every kind of corner and no wall round the edge.
static Level *rubble(Random *random) {
    char text[(WIDTH + 1) * HEIGHT + 1] = {0};
    for (size_t i = 0; i < sizeof text - 1; i++)
        text[i] = (char)(i % (WIDTH + 1) == WIDTH ? '\n' : random_below(random, 4) ? '.' : '#');
    return level_from_text(text);
}

static Vec random_vec(Random *random, int32_t low, int32_t high) {
    const int32_t x = random_between(random, low, high);
    return (Vec){x, random_between(random, low, high)};
}

static Cell random_open_cell(const Level *level, Random *random) {
    for (;;) {
        const int32_t index = random_between(random, 0, CELLS - 1);
        if (!level->solid[index]) return (Cell){index % WIDTH, index / WIDTH};
    }
}

static bool solid_at(const Level *level, Vec place) {
    return level_solid(level, cell_at(place).x, cell_at(place).y);
}

static void test_angles_and_lengths_match_the_maths_library(void **state) {
    (void)state;
    for (int32_t angle = -AIM_STEPS; angle < 2 * AIM_STEPS; angle++) {
        const Vec v = vec_from_angle(angle, FIXED_ONE);
        assert_int_equal(v.x, lround(FIXED_ONE * cos(angle * RADIANS_PER_STEP)));
        assert_int_equal(v.y, lround(FIXED_ONE * sin(angle * RADIANS_PER_STEP)));
        assert_true(abs(angle_between(angle, vec_angle(v))) <= 1);
        assert_true(abs(vec_length(v) - FIXED_ONE) <= FIXED_ONE * 3 / 1000);
    }
    for (int32_t move = 1; move <= MOVE_DIRECTIONS; move++)
        assert_int_equal(move_of_angle(angle_of_move((uint8_t)move) - 20), move);
    const int32_t across = LEVEL_SIDE_MAX_CELLS * CELL_SUBPX;
    assert_int_equal(vec_angle((Vec){-across, across}), 3 * AIM_STEPS / 8);
    assert_int_equal(vec_length((Vec){0, -across}), across);
}

static void test_a_circle_never_sinks_into_a_wall(void **state) {
    (void)state;
    Random random = {1};
    Level *level = rubble(&random);
    const Walls walls = level_walls(level);
    for (int32_t walk = 0; walk < 200; walk++) {
        const int32_t radius = walk % 2 ? PX(12) : PX(9);
        Vec place = cell_centre(random_open_cell(level, &random));
        for (int32_t i = 0; i < 100; i++) {
            const int32_t speed = i % 2 ? BODY_SPEED_MAX : PX(4);
            const Vec next = walls_slide(&walls, place, random_vec(&random, -speed, speed), radius);
            assert_true(vec_within(vec_sub(next, place), 2 * speed));
            place = next;
            for (int32_t angle = 0; angle < AIM_STEPS; angle += AIM_STEPS / 16)
                assert_false(solid_at(level, vec_add(place, vec_from_angle(angle, radius - 16))));
        }
    }
    level_free(level);
}

static void test_a_ray_stops_just_short_of_the_first_wall(void **state) {
    (void)state;
    Random random = {2};
    Level *level = rubble(&random);
    const Walls walls = level_walls(level);
    for (int32_t i = 0; i < 5000; i++) {
        const Vec centre = cell_centre(random_open_cell(level, &random));
        const Vec from = vec_add(centre, random_vec(&random, -CELL_SUBPX / 2, CELL_SUBPX / 2 - 1));
        const Vec end = vec_add(from, random_vec(&random, -3 * CELL_SUBPX, 3 * CELL_SUBPX));
        Vec to = end;
        const bool clipped = walls_clip(&walls, from, &to);
        for (int32_t part = 0; part <= 64; part++)
            assert_false(solid_at(level, vec_add(from, vec_scale(vec_sub(to, from), part, 64))));
        if (clipped)
            assert_true(
                walls_touch_box(&walls, vec_sub(to, (Vec){4, 4}), vec_add(to, (Vec){4, 4})));
        else
            assert_memory_equal(&to, &end, sizeof to);
    }
    level_free(level);
}

static void test_the_grid_finds_each_neighbour_once_even_where_it_wraps(void **state) {
    (void)state;
    enum { ITEMS = 30, REACH = PX(27), RADIUS = PX(12) };
    Random random = {3};
    Level *level = rubble(&random);
    Grid grid = grid_create(level, ITEMS, REACH);
    assert_true(grid.side_buckets * 2 * REACH < WIDTH * CELL_SUBPX);
    SearchRoom room = search_room_create(1, ITEMS);
    for (int32_t round = 0; round < 3000; round++) {
        const Vec centre = random_vec(&random, 0, WIDTH * CELL_SUBPX);
        const int32_t wide = random_between(&random, 0, GRID_GATHER_REACHES * REACH);
        uint32_t within_wide = 0, touching = 0;
        grid_clear(&grid);
        for (int32_t id = 0; id < ITEMS; id++) {
            const int32_t scatter = REACH << id % 7;
            const Vec offset = random_vec(&random, -scatter, scatter);
            grid_insert(&grid, (uint16_t)id, vec_add(centre, offset), RADIUS);
            within_wide += vec_within(offset, wide);
            touching += id != 0 && vec_within(offset, REACH);
        }
        const GridItem *found[ITEMS];
        assert_int_equal(grid_gather(&grid, centre, wide, found, ITEMS), within_wide);
        const uint8_t quota = round % 2 ? ITEMS : 2;
        Search search = search_begin(&room, &grid);
        search_add(&search, (Probe){.place = centre,
                                    .radius_subpx = REACH - RADIUS,
                                    .ignored_id = 0,
                                    .quota = quota});
        assert_int_equal(search_run(search), MIN(touching, quota));
    }
    search_room_destroy(&room);
    grid_destroy(&grid);
    level_free(level);
}

static void check_vicinity_of_walls(const Vicinity *vicinity, const Level *level) {
    for (int32_t y = -1; y <= HEIGHT + 1; y++) {
        for (int32_t x = -1; x <= WIDTH + 1; x++) {
            const bool walled = level_solid(level, x - 1, y - 1) || level_solid(level, x, y - 1) ||
                                level_solid(level, x - 1, y) || level_solid(level, x, y);
            const Vec corner = {x * CELL_SUBPX, y * CELL_SUBPX};
            const Vec first = vec_sub(corner, (Vec){CELL_SUBPX / 2, CELL_SUBPX / 2});
            const Vec last = vec_add(first, (Vec){CELL_SUBPX - 1, CELL_SUBPX - 1});
            assert_int_equal(vicinity_has_wall(vicinity, first), walled);
            assert_int_equal(vicinity_has_wall(vicinity, last), walled);
            assert_int_equal(vicinity_has_anything_midway(vicinity, first, last), walled);
        }
    }
}

static void test_the_vicinity_has_a_wall_just_where_one_is_by_the_nearest_corner(void **state) {
    (void)state;
    Random random = {5};
    Level *level = rubble(&random);
    const Walls walls = level_walls(level);
    Vicinity vicinity = vicinity_create(&walls, 1);
    for (int32_t round = 0; round < 100; round++) {
        check_vicinity_of_walls(&vicinity, level);
        const Cell a = random_open_cell(level, &random), b = random_open_cell(level, &random);
        const Area area = {(uint16_t)MIN(a.x, b.x), (uint16_t)MIN(a.y, b.y),
                           (uint16_t)(abs(a.x - b.x) + 1), (uint16_t)(abs(a.y - b.y) + 1)};
        for (int32_t i = 0; i < CELLS; i++)
            if (area_holds(area, i % WIDTH, i / WIDTH))
                level->solid[i] = random_below(&random, 4) == 0;
        vicinity_update_walls(&vicinity, &walls, area);
    }
    vicinity_destroy(&vicinity);
    level_free(level);
}

static void test_the_vicinity_has_each_body_within_its_reach_until_it_is_removed(void **state) {
    (void)state;
    Random random = {6};
    const uint8_t floor[CELLS] = {0};
    const Walls walls = {WIDTH, HEIGHT, floor};
    Vicinity vicinity = vicinity_create(&walls, 1);
    for (int32_t round = 0; round < 2000; round++) {
        const Vec place = random_vec(&random, 0, HEIGHT * CELL_SUBPX - 1);
        const int32_t reach = random_between(&random, CELL_SUBPX / 2, CELL_SUBPX);
        vicinity_add_body(&vicinity, place, reach);
        for (int32_t i = 0; i < 9; i++) {
            const Vec near = vec_add(place, (Vec){(i % 3 - 1) * reach, (i / 3 - 1) * reach});
            assert_true(vicinity_has_anything_midway(&vicinity, near, near));
        }
        vicinity_remove_bodies(&vicinity);
        assert_int_equal(vicinity_has_anything_midway(&vicinity, place, place),
                         vicinity_has_wall(&vicinity, place));
    }
    vicinity_destroy(&vicinity);
}

// Goals are at 0 and the rest at CELLS, until nothing gets any nearer.
static void relax(const Level *level, int32_t distances[CELLS]) {
    static const Cell SIDES[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (bool changed = true; changed;) {
        changed = false;
        for (int32_t i = 0; i < CELLS * 4; i++) {
            const int32_t here = i / 4, x = here % WIDTH + SIDES[i % 4].x,
                          y = here / WIDTH + SIDES[i % 4].y;
            if (level_solid(level, x, y) || distances[y * WIDTH + x] <= distances[here] + 1)
                continue;
            distances[y * WIDTH + x] = distances[here] + 1;
            changed = true;
        }
    }
}

static void check_field(const Level *level, const PathField *field, const int32_t distances[CELLS],
                        int32_t radius) {
    for (int32_t i = 0; i < CELLS; i++) {
        const Cell from = {i % WIDTH, i / WIDTH};
        Cell to = from;
        assert_int_equal(path_field_step(field, &to), distances[i] <= radius);
        if (distances[i] > radius) continue;
        const int32_t steps = abs(to.x - from.x) + abs(to.y - from.y);
        assert_int_equal(steps > 0, distances[i] > 0);
        assert_int_equal(distances[to.y * WIDTH + to.x], distances[i] - steps);
        assert_false(level_solid(level, to.x, from.y) || level_solid(level, from.x, to.y));
    }
}

static void test_a_path_field_leads_downhill_from_every_cell_in_its_radius(void **state) {
    (void)state;
    Random random = {4};
    Level *level = rubble(&random);
    Pathfinder *finder = pathfinder_create(level);
    PathField *field = path_field_create(level), *copy = path_field_create(level);
    for (int32_t round = 0; round < 40; round++) {
        int32_t distances[CELLS];
        for (size_t i = 0; i < CELLS; i++)
            distances[i] = CELLS;
        for (int32_t goals = round % 8; goals > 0; goals--) {
            const Cell goal = random_open_cell(level, &random);
            distances[goal.y * WIDTH + goal.x] = 0;
            pathfinder_add_goal(finder, goal);
        }
        relax(level, distances);
        const int32_t radius = random_between(&random, 0, 70);
        pathfinder_spread(finder, field, (uint32_t)radius);
        path_field_copy(copy, field);
        check_field(level, field, distances, radius);
        check_field(level, copy, distances, radius);
    }
    path_field_destroy(field);
    path_field_destroy(copy);
    pathfinder_destroy(finder);
    level_free(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_angles_and_lengths_match_the_maths_library),
        cmocka_unit_test(test_a_circle_never_sinks_into_a_wall),
        cmocka_unit_test(test_a_ray_stops_just_short_of_the_first_wall),
        cmocka_unit_test(test_the_grid_finds_each_neighbour_once_even_where_it_wraps),
        cmocka_unit_test(test_the_vicinity_has_a_wall_just_where_one_is_by_the_nearest_corner),
        cmocka_unit_test(test_the_vicinity_has_each_body_within_its_reach_until_it_is_removed),
        cmocka_unit_test(test_a_path_field_leads_downhill_from_every_cell_in_its_radius),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
