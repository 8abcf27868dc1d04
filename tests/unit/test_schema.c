// All that follows from a state's schema, on a made-up game that has every kind of field.
#include <stdio.h>

#include "client/prediction/smoothing.h"
#include "shared/base/compress.h"
#include "shared/sim/snapshot.h"
#include "shared/sim/world_diff.h"
#include "tests/support/levels.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

enum { SEATS = 3, LEAVES_MAX = 5, KITE_COUNT = 2, LONG_ROW = 3000 };

typedef struct {
    Body body;
    int8_t spin;
    uint32_t scratch;
} Leaf;

typedef struct {
    uint8_t colour;
    Body head, tail;
} Kite;

typedef struct {
    Body body;
} Walker;

typedef struct {
    Body ball;
    int16_t wind;
    int32_t depths[3];
    uint64_t wide;
    bool raining;
    char sign[12];
    uint16_t long_row[LONG_ROW]; // Larger than the encoder's buffer.
    uint8_t leaf_count;
    Leaf *leaves;
    Kite *kites;
    Walker *walkers;
    int32_t total_depth;
} Park;

static Park *park_of(const World *world) { return world_state(world); }
static uint32_t leaves_max(const World *world) { return (void)world, LEAVES_MAX; }
static uint32_t leaf_count(const World *world) { return park_of(world)->leaf_count; }
static uint32_t kite_count(const World *world) { return (void)world, KITE_COUNT; }

static const Field LEAF_FIELDS[] = {
    FIELD_BODY_AS(Leaf, body, false, CELL_SUBPX),
    FIELD_INT(Leaf, spin, -5, 5),
    FIELD_DERIVED(Leaf, scratch),
    FIELD_END,
};
static const Field KITE_FIELDS[] = {
    FIELD_ANY(Kite, colour),
    FIELD_BODY(Kite, head),
    FIELD_BODY(Kite, tail),
    FIELD_END,
};
static const Field WALKER_FIELDS[] = {FIELD_BODY(Walker, body), FIELD_END};
static const Field PARK_FIELDS[] = {
    FIELD_BODY(Park, ball),
    FIELD_INT(Park, wind, -300, 300),
    FIELD_ARRAY(Park, depths, -100000, 100000),
    FIELD_ANY(Park, wide),
    FIELD_BOOL(Park, raining),
    FIELD_TEXT(Park, sign),
    FIELD_ARRAY(Park, long_row, 0, UINT16_MAX),
    FIELD_ANY(Park, leaf_count), // Its range is too wide on purpose: the capacity must bound it.
    FIELD_ROWS(Park, leaves, LEAF_FIELDS, leaves_max, leaf_count),
    FIELD_ROWS(Park, kites, KITE_FIELDS, kite_count, NULL),
    FIELD_PER_SEAT(Park, walkers, WALKER_FIELDS),
    FIELD_DERIVED(Park, total_depth),
    FIELD_END,
};

static void start(World *world, Events *events) { (void)world, (void)events; }

static const Body *player_body(const World *world, uint16_t seat) {
    return &park_of(world)->walkers[seat].body;
}

static void add_depths(World *world) {
    Park *park = park_of(world);
    park->total_depth = park->depths[0] + park->depths[1] + park->depths[2];
}

static void copy_total(World *to, const World *from) {
    park_of(to)->total_depth = park_of(from)->total_depth;
}

static const Game PARK = {.name = "park",
                          .input = (const Field[]){{.name = NULL}},
                          .state = PARK_FIELDS,
                          .state_size = sizeof(Park),
                          .start = start,
                          .player_body = player_body,
                          .cache = {.copy = copy_total, .rebuild = add_depths}};

typedef struct {
    Level *level;
    World *world, *other; // They start alike.
    Park *park;           // Of `world`.
} Fixture;

static int set_up(void **state) {
    Fixture *f = *state = NEW(Fixture, 1);
    f->level = level_of_square(40, 1);
    f->world = world_create(f->level, &(WorldDesc){.game = &PARK, .players_max = SEATS});
    f->world->seat_count = f->world->input_count = 2;
    Park *park = f->park = park_of(f->world);
    park->ball = (Body){PX(100), PX(200), -3, 4};
    park->wind = -300;
    memcpy(park->depths, (int32_t[]){-100000, 7, 100000}, sizeof park->depths);
    park->wide = UINT64_C(0xfedcba9876543210);
    park->raining = true;
    strcpy(park->sign, "Keep off");
    park->long_row[LONG_ROW - 1] = 9;
    park->leaf_count = 2;
    park->leaves[1] = (Leaf){.body.x_subpx = PX(50), .spin = -5};
    park->kites[1].tail.y_subpx = PX(60);
    park->walkers[1].body.x_subpx = PX(70);
    add_depths(f->world);
    f->other = world_clone(f->world);
    return 0;
}

static int tear_down(void **state) {
    Fixture *f = *state;
    world_destroy(f->world);
    world_destroy(f->other);
    level_free(f->level);
    memory_free(f);
    return 0;
}

static void assert_is_as_set_up(const World *world) {
    const Park *park = park_of(world);
    assert_memory_equal(&park->ball, (&(Body){PX(100), PX(200), -3, 4}), sizeof(Body));
    assert_int_equal(park->wind, -300);
    assert_memory_equal(park->depths, ((int32_t[]){-100000, 7, 100000}), sizeof park->depths);
    assert_int_equal(park->wide, UINT64_C(0xfedcba9876543210));
    assert_true(park->raining);
    assert_string_equal(park->sign, "Keep off");
    assert_int_equal(park->long_row[LONG_ROW - 1], 9);
    assert_int_equal(park->leaf_count, 2);
    assert_int_equal(park->leaves[1].spin, -5);
    assert_int_equal(park->kites[1].tail.y_subpx, PX(60));
    assert_int_equal(park->walkers[1].body.x_subpx, PX(70));
    assert_int_equal(park->total_depth, 7);
}

static World *reload(const World *world, Error *error) {
    Bytes snapshot = snapshot_save(world);
    World *loaded = snapshot_load(&PARK, world->level, snapshot, error);
    bytes_free(&snapshot);
    return loaded;
}

static void a_clone_has_every_field_in_rows_of_its_own(void **state) {
    Fixture *f = *state;
    f->park->leaves[1].spin = 1;
    f->park->kites[1].tail.y_subpx = 0;
    f->park->walkers[1].body.x_subpx = 0;
    assert_is_as_set_up(f->other);
}

static void a_snapshot_has_every_field_and_rebuilds_what_is_derived(void **state) {
    Fixture *f = *state;
    f->park->total_depth = -1;
    f->park->leaves[1].scratch = 1;
    World *loaded = reload(f->world, &(Error){""});
    assert_non_null(loaded);
    assert_is_as_set_up(loaded);
    assert_int_equal(park_of(loaded)->leaves[1].scratch, 0);
    assert_int_equal(world_hash(loaded), world_hash(f->world));
    world_destroy(loaded);
}

static void a_copy_clears_the_rows_that_only_its_target_used(void **state) {
    Fixture *f = *state;
    Park *other = park_of(f->other);
    other->leaf_count = LEAVES_MAX;
    other->leaves[LEAVES_MAX - 1].spin = 3;
    f->other->seat_count = f->other->input_count = SEATS;
    other->walkers[SEATS - 1].body.x_subpx = 1;
    world_copy(f->other, f->world);
    assert_is_as_set_up(f->other);
    assert_int_equal(other->leaves[LEAVES_MAX - 1].spin, 0);
    assert_int_equal(other->walkers[SEATS - 1].body.x_subpx, 0);
}

static void derived_members_and_unused_rows_are_neither_hashed_nor_compared(void **state) {
    Fixture *f = *state;
    f->park->total_depth++;
    f->park->leaves[0].scratch++;
    f->park->leaves[2].spin++;
    f->park->walkers[2].body.x_subpx++;
    assert_int_equal(world_hash(f->world), world_hash(f->other));
    assert_false(world_differs(f->world, f->other, &(WorldDifference){""}));
}

static void a_change_to_any_field_changes_the_hash_and_is_named(void **state) {
    Fixture *f = *state;
    World *changed = f->world;
    for (const Table *table = changed->tables; table < changed->tables + changed->table_count;
         table++) {
        for (const Field *field = table->fields; field->name; field++) {
            if (!field_is_stored(field)) continue;
            const FieldRef ref = {table, field, table_row_count(table, changed) - 1,
                                  (uint32_t)field->length - 1};
            uint8_t *low_byte = field_address(ref);
            const uint8_t original = *low_byte;
            *low_byte = original ? (uint8_t)(original - 1) : 1; // Down, as it may be a count.
            WorldDifference difference;
            assert_true(world_differs(changed, f->other, &difference));
            assert_ptr_equal(strstr(difference.text, field_name(ref).text), difference.text);
            assert_int_not_equal(world_hash(changed), world_hash(f->other));
            *low_byte = original;
        }
    }
}

static void assert_difference(const Fixture *f, const char *text) {
    WorldDifference difference;
    assert_true(world_differs(f->world, f->other, &difference));
    assert_string_equal(difference.text, text);
}

// Each change here is to an earlier field than the one before.
static void the_first_difference_is_named_with_both_values(void **state) {
    Fixture *f = *state;
    f->world->random.state = 1;
    assert_difference(f, "random.state: 0x0000000000000001 here, 0x0000000000000000 there");
    f->park->leaves[1].spin = -1;
    assert_difference(f, "leaves[1].spin: -1 here, -5 there");
    f->park->leaf_count = LEAVES_MAX;
    assert_difference(f, "leaf_count: 5 here, 2 there");
    f->park->sign[0] = 'D';
    assert_difference(f, "sign: \"Deep off\" here, \"Keep off\" there");
    f->park->depths[1] = -7;
    assert_difference(f, "depths[1]: -7 here, 7 there");
}

static void a_dump_has_a_line_for_each_value(void **state) {
    Fixture *f = *state;
    f->world->players[1].standing.score = -50;
    static char dump[1 << 17];
    FILE *out = fmemopen(dump, sizeof dump - 1, "w");
    assert_non_null(out);
    world_dump(f->world, out);
    fclose(out);
    assert_text_contains(dump, "\nplayers[1].standing.score = -50\n");
    assert_text_contains(dump, "\nwind = -300\ndepths[0] = -100000\ndepths[1] = 7\n");
    assert_text_contains(dump, "\nwide = 0xfedcba9876543210\n");
    assert_text_contains(dump, "\nsign = \"Keep off\"\n");
    assert_text_contains(dump, "\nleaves[1].spin = -5\nkites[0].colour = 0\n");
    assert_null(strstr(dump, "total_depth"));
}

// Then it puts the world back as it was.
static void assert_refused(Fixture *f, const char *reason) {
    Error error;
    assert_null(reload(f->world, &error));
    assert_text_contains(error.text, reason);
    world_copy(f->world, f->other);
}

static void a_value_outside_its_range_is_refused_by_name(void **state) {
    Fixture *f = *state;
    f->park->wind = -301;
    assert_refused(f, "wind is -301, outside -300 to 300");
    f->park->depths[2]++;
    assert_refused(f, "depths[2] is 100001, outside -100000 to 100000");
    f->park->leaves[1].spin = -6;
    assert_refused(f, "leaves[1].spin is -6, outside -5 to 5");
    memset(&f->park->raining, 2, 1);
    assert_refused(f, "raining is 2, outside 0 to 1");
    f->park->ball.x_subpx = 40 * CELL_SUBPX;
    assert_refused(f, "ball.x_subpx");
    f->park->kites[0].tail.y_subpx = -1;
    assert_refused(f, "kites[0].tail.y_subpx is -1");
    f->park->sign[0] = '\n';
    assert_refused(f, "sign is not plain text");
    memset(f->park->sign, 'x', sizeof f->park->sign);
    assert_refused(f, "sign is not plain text");
    f->world->players[1].name[0] = '\n';
    assert_refused(f, "players[1].name is not plain text");
}

static Bytes unpacked_snapshot(const World *world) {
    Bytes snapshot = snapshot_save(world), raw;
    assert_true(decompress_bytes(snapshot.data, snapshot.size, SIZE_MAX, &raw, &(Error){""}));
    bytes_free(&snapshot);
    return raw;
}

static void assert_bytes_refused(const Level *level, const uint8_t *data, size_t size,
                                 const char *reason) {
    Bytes snapshot = compress_bytes(data, size, COMPRESS_FAST);
    Error error;
    assert_null(snapshot_load(&PARK, level, snapshot, &error));
    assert_text_contains(error.text, reason);
    bytes_free(&snapshot);
}

static void a_malformed_snapshot_is_refused_with_the_reason(void **state) {
    Fixture *f = *state;
    Error error;
    assert_null(snapshot_load(&PARK, f->level, (Bytes){(uint8_t[]){"junk"}, 4}, &error));
    assert_text_contains(error.text, "zstd");

    Bytes raw = unpacked_snapshot(f->world);
    for (size_t size = 0; size < raw.size; size += 7)
        assert_bytes_refused(f->level, raw.data, size, "bad snapshot");
    raw.data = memory_resize(raw.data, raw.size + 1, 1);
    raw.data[raw.size] = 0;
    assert_bytes_refused(f->level, raw.data, raw.size + 1, "1 bytes too many");

    Level *other = level_of_square(41, 1);
    assert_bytes_refused(other, raw.data, raw.size, "another level");
    level_free(other);

    const uint8_t end_of_long_row[] = {9, 0, 2}; // And the leaf_count that follows.
    uint8_t *found = memmem(raw.data, raw.size, end_of_long_row, sizeof end_of_long_row);
    assert_non_null(found);
    found[2] = LEAVES_MAX + 1;
    assert_bytes_refused(f->level, raw.data, raw.size, "too many leaves");
    memset(raw.data + sizeof(Hash), 0, sizeof f->world->players_max);
    assert_bytes_refused(f->level, raw.data, raw.size, "for 0 players");
    bytes_free(&raw);
}

static void any_body_glides_unless_its_schema_says_not(void **state) {
    Fixture *f = *state;
    Park *park = f->park;
    Body *const smoothed[] = {&park->walkers[1].body, &park->ball, &park->kites[0].tail,
                              &park->kites[1].head, &park->kites[1].tail};
    Smoothing *smoothing = smoothing_create(f->world);
    smoothing_remember(smoothing, f->world);
    for (int32_t i = 0; i < (int32_t)COUNT_OF(smoothed); i++)
        smoothed[i]->x_subpx += PX(1 + i);
    park->leaves[1].body.x_subpx += PX(9);
    smoothing_correct(smoothing, f->world, 0);
    assert_between(smoothing_correction_px(smoothing, f->world, 1, false), 1, 1);

    for (int32_t i = 0; i < (int32_t)COUNT_OF(smoothed); i++)
        assert_between(smoothing_offset(smoothing, f->world, smoothed[i]).x_px, -1 - i, -1 - i);
    assert_between(smoothing_offset(smoothing, f->world, &park->kites[0].head).x_px, 0, 0);
    assert_between(smoothing_offset(smoothing, f->world, &park->leaves[1].body).x_px, 0, 0);
    smoothing_fade(smoothing, SECONDS(1));
    assert_between(smoothing_offset(smoothing, f->world, &park->ball).x_px, 0, 0);
    smoothing_destroy(smoothing);
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_clone_has_every_field_in_rows_of_its_own),
        TEST(a_snapshot_has_every_field_and_rebuilds_what_is_derived),
        TEST(a_copy_clears_the_rows_that_only_its_target_used),
        TEST(derived_members_and_unused_rows_are_neither_hashed_nor_compared),
        TEST(a_change_to_any_field_changes_the_hash_and_is_named),
        TEST(the_first_difference_is_named_with_both_values),
        TEST(a_dump_has_a_line_for_each_value),
        TEST(a_value_outside_its_range_is_refused_by_name),
        TEST(a_malformed_snapshot_is_refused_with_the_reason),
        TEST(any_body_glides_unless_its_schema_says_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
