// What a save keeps of the arena: its objects, and each player's weapons.
#include "games/arena/tests/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

static Rig *host(const Scratch *scratch, const char *settings) {
    return arena_rig_create(1, settings, scratch->folder.text);
}

static void order(Rig *rig, const char *command, const char *event) {
    node_type(&rig->host, command);
    if (rig_run_until_event(rig, &rig->host, event, SECONDS(10)) == NEVER_US)
        fail_msg("no %s:\n%s", event, node_output(&rig->host));
}

static const Player *player_named(const Rig *rig, const char *name) {
    const World *world = rig->server->world;
    for (const Player *one = world->players; one < world->players + world->seat_count; one++)
        if (one->present && strcmp(one->name, name) == 0) return one;
    fail_msg("%s is not there", name);
    return world->players;
}

static int32_t score_of(const Rig *rig, const char *name) {
    return player_named(rig, name)->standing.score;
}

static void a_load_brings_back_health_and_ammunition(void **state) {
    Rig *rig = host(*state, "url=hub");
    RigClient *ann = rig_add_client(rig, "client.name=ann");
    const Arrival arrival = {.inventory = kit_to_inventory((Kit){61, WEAPON_PULSE, {0, 5, 3}})};
    seats_claim(&rig->server->seats, &ann->node.identity.public_key, "ann", NULL, &arrival);
    rig_run(rig, SECONDS(3));
    const Pawn pawn = arena_of(rig->server->world)->pawns[0];
    assert_int_equal(pawn.ammo[WEAPON_SCATTER], 5);
    order(rig, "save one", "saved name=one");
    order(rig, "seamlesstravel annex", "map map=annex");
    order(rig, "load one", "loaded name=one");
    const Pawn *loaded = &arena_of(rig->server->world)->pawns[0];
    assert_int_equal(loaded->health, 61);
    assert_memory_equal(loaded->ammo, pawn.ammo, sizeof pawn.ammo);
    rig_destroy(rig);
}

#define OBJECT(id, class, x, y, property, value)                                                   \
    "<object id='" #id                                                                             \
    "' class='" #class "' name='" #class "' x='" #x "' y='" #y "' width='32' "                     \
                                         "height='32'><properties><property name='" #property      \
                                         "' value='" #value "'/></properties>"                     \
                                         "</object>"
#define MAP(objects)                                                                               \
    "<map orientation='orthogonal' width='20' height='12' tilewidth='32' tileheight='32'>"         \
    "<properties><property name='script' value='keep.lua'/></properties><objectgroup>"             \
    "<object id='1' class='spawn' x='48' y='48'/>" objects "</objectgroup></map>"
#define DOOR OBJECT(2, door, 320, 0, open, false)
#define NEST OBJECT(3, nest, 576, 320, dormant, true)
#define GIFT OBJECT(4, health, 320, 320, dormant, true)

static void objects_and_the_scripts_table_outlast_an_edit_of_the_map(void **state) {
    const Scratch *scratch = *state;
    scratch_write(scratch, "keep.lua",
                  "saved.runs = (saved.runs or 0) + 1\n"
                  "print('run ' .. saved.runs)\n"
                  "if saved.runs == 1 then\n"
                  "  game.open('door') game.spawn('nest', 3) game.spawn('health')\n"
                  "end\n");
    const Path map = scratch_write(scratch, "keep.tmx",
                                   MAP(DOOR NEST GIFT OBJECT(5, rocket, 64, 320, dormant, false)));
    Rig *rig = host(scratch, path_format("url=%s", map.text).text);
    RigClient *ann = rig_join(rig, "");
    order(rig, "save one", "saved name=one");

    scratch_write(scratch, "keep.tmx", MAP(OBJECT(6, door, 384, 0, open, false) GIFT NEST DOOR));
    order(rig, "load one", "loaded objects_gone=1");
    assert_text_contains(node_output(&rig->host),
                         "no longer has 1 of the save's objects: pickup 5");
    assert_true(rig_agrees(rig, ann));
    const World *world = rig->server->world;
    assert_true(arena_of(world)->doors[0].shut && !arena_of(world)->doors[1].shut);
    assert_int_equal(arena_of(world)->pickups[0].respawn_ticks, 0);
    assert_int_equal(nest_count(world, arena_of(world)->creatures[0].nest), 3);
    assert_text_contains(node_output(&rig->host), "run 2");
    rig_destroy(rig);
}

static void the_fixture_loads(void **state) {
    Bytes text;
    Error error;
    assert_true(
        file_read(path_of_content("../tests/fixtures/save-1.json").text, 1 << 20, &text, &error));
    scratch_write(*state, "saves/old.json", (const char *)text.data);
    bytes_free(&text);
    Rig *rig = host(*state, "");
    RigClient *ann = rig_join(rig, "");
    order(rig, "load old", "loaded");
    assert_string_equal(rig->server->world->level->name, "outpost");
    assert_int_equal(score_of(rig, "Zoë"), 45);
    assert_true(rig_agrees(rig, ann));
    assert_int_equal(events_count(rig->host.events, "script_failed"), 0);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_load_brings_back_health_and_ammunition),
        SCRATCH_TEST(objects_and_the_scripts_table_outlast_an_edit_of_the_map),
        SCRATCH_TEST(the_fixture_loads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
