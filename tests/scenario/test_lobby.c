// What the menus ask of the client: servers to list, a password, a name and a changed key.
#include "client/draw.h"
#include "shared/base/text.h"
#include "tests/support/assert_text.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static void choose(Rig *rig, RigClient *client, const char *commands) {
    text_copy(client->window.frontend.chosen, FRONTEND_LIST_SIZE, commands);
    rig_run(rig, SECONDS(5));
}

static void recent_servers_are_remembered_and_asked(void **state) {
    Rig *rig = rig_create(1, "server.bots=2");
    rig_join(rig, "client.name=bob");
    RigClient *ann = rig_join(rig, "client.net_sim=delay=40ms");
    assert_true(rig_quit_client(ann));
    const Path file =
        scratch_write(*state, "recent-servers", "nowhere:1\n\xff\nunknown:2\nnear:7777\n");
    ann->state_folder = ((Scratch *)*state)->folder;
    node_set(&ann->node, "url=tickwarp://near?password=unasked");
    rig_start_client(rig, ann);
    rig_run(rig, SECONDS(2));
    Bytes text;
    assert_true(file_read(file.text, 1024, &text, &(Error){0}));
    assert_string_equal(text.data, "near:7777\nnowhere:1\nunknown:2\n");
    bytes_free(&text);

    choose(rig, ann, "disconnect\n");
    choose(rig, ann, "servers\n");
    const RecentList list = draw_lobby(ann->core).recents;
    assert_int_equal(list.items[0].state, RECENT_ANSWERED);
    assert_string_equal(list.items[0].info.map, rig->server->world->level->name);
    assert_int_equal(list.items[0].info.people, 1);
    assert_between(list.items[0].ping_ms, 80, 120);
    assert_int_equal(list.items[1].state, RECENT_SILENT);
    assert_int_equal(list.items[2].state, RECENT_SILENT);

    choose(rig, ann, "servers\nopen absolute near:7777\n");
    assert_true(rig_is_playing(rig, ann));

    scratch_write(*state, "recent-servers", "added-by-another:3\n");
    choose(rig, ann, "disconnect\n");
    choose(rig, ann, "open absolute near:7777\n");
    assert_true(file_read(file.text, 1024, &text, &(Error){0}));
    assert_string_equal(text.data, "near:7777\nadded-by-another:3\nnowhere:1\nunknown:2\n");
    bytes_free(&text);
    rig_destroy(rig);
}

static void a_password_is_asked_for_and_never_shown(void **state) {
    const Path file = scratch_write(*state, "password", "a?b#c;d\n");
    Rig *rig = rig_create(1, path_format("run.password_file=%s", file.text).text);
    RigClient *ann = rig_add_client(rig, "");
    LogTail *tail = ann->node.log.tail = NEW(LogTail, 1);
    rig_run(rig, SECONDS(1));
    assert_true(draw_lobby(ann->core).wants_password && !draw_lobby(ann->core).gave_password);

    text_copy(ann->window.frontend.typed, FRONTEND_LIST_SIZE, "open near:7777?password=guess\n");
    rig_run(rig, SECONDS(1));
    assert_true(draw_lobby(ann->core).wants_password && draw_lobby(ann->core).gave_password);
    assert_string_equal(tail->lines[1].text, "> open near:7777?password=…");
    assert_true(tail->lines[2].warning);

    text_copy(ann->window.frontend.password, SECRET_SIZE, "a?b#c;d");
    rig_run(rig, SECONDS(2));
    assert_true(rig_is_playing(rig, ann));
    assert_null(strstr(node_output(&ann->node), "a?b"));
    rig_destroy(rig);
    memory_free(tail);
}

static void a_new_name_reaches_everyone_and_keeps_the_seat(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "");
    RigClient *bob = rig_join(rig, "client.name=bob");
    RigClient *ann = rig_join(rig, "url=tickwarp://near?name=ann");
    choose(rig, ann, "addplayer\n");
    const uint16_t seat = rig_seat(ann);
    const Player *seen = bob->core->game->replica.world->players;
    assert_string_equal(seen[seat].name, "ann");

    choose(rig, ann, "set client.name bea\n");
    seen = bob->core->game->replica.world->players;
    assert_string_equal(seen[seat].name, "bea");
    assert_string_equal(seen[seat + 1].name, "bea-2");
    assert_int_equal(rig_seat(ann), seat);
    assert_int_equal(events_count(node_events(&rig->host), "player change=left"), 0);
    assert_true(rig_agrees(rig, ann));

    // The name in the first URL is not inherited over the new one.
    rig_start_far_server(rig, "");
    choose(rig, ann, "open tickwarp://far\n");
    assert_string_equal(rig->far_server->world->players[rig_seat(ann)].name, "bea");
    rig_destroy(rig);
}

static const char *name_of(const Rig *rig, const RigClient *client) {
    return rig->server->world->players[rig_seat(client)].name;
}

static void players_with_the_same_name_are_told_apart(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "server.max_players=12");
    RigClient *first = rig_join(rig, "client.name=ann"), *second = rig_join(rig, "client.name=ann");
    RigClient *watcher = rig_add_client(rig, "client.name=ann client.spectate=on");
    rig_run(rig, SECONDS(1));
    assert_string_equal(name_of(rig, first), "ann");
    assert_string_equal(name_of(rig, second), "ann (2)");
    choose(rig, watcher, "say hi\n");
    assert_string_equal(field_text(events_last(node_events(&first->node), "chat"), "name"),
                        "ann (3)");

    // A name that looks numbered, or differs only by a blank, is no way round.
    text_copy(first->node.settings.client.name, NAME_SIZE, "ann (2) ");
    rig_run(rig, SECONDS(1));
    assert_string_equal(name_of(rig, first), "ann (2) (2)");
    // The plain name is free now, but a reconnection changes no name.
    choose(rig, second, "reconnect\n");
    assert_string_equal(name_of(rig, second), "ann (2)");

    rig_join(rig, "client.name=Élisabeth-Charlotte");
    assert_string_equal(name_of(rig, rig_join(rig, "client.name=Élisabeth-Charlotte")),
                        "Élisabeth- (2)");
    rig_join(rig, "client.name=Flux"); // The name of the bot in the next seat.
    node_type(&rig->host, "bots 1; kick ann (2)");
    rig_run(rig, SECONDS(1));
    assert_int_equal(draw_lobby(second->core).failure, FAILURE_KICKED);
    assert_text_contains(node_output(&second->node), "Kicked from near:7777");
    node_type(&rig->host, "bots 2");
    rig_run(rig, SECONDS(1));
    assert_string_equal(rig->server->world->players[5].name, "Flux (2)");
    assert_true(rig_agrees(rig, first));
    rig_destroy(rig);
}

static void only_the_key_that_was_shown_can_be_accepted(void **state) {
    Rig *rig = rig_create(1, "");
    RigClient *ann = rig_add_client(rig, "");
    ann->core->desc.data_folder = scratch_path(*state, "data");
    for (uint32_t change = 1; change <= 2; change++) {
        rig_run(rig, SECONDS(1));
        const KeyText shown = draw_lobby(ann->core).key_change.key;
        rig_kill_server(rig);
        rig->host.identity = identity_generate();
        rig_start_server(rig);
        ann->window.frontend.accepted_key = shown; // None at first, and then an outdated one.
        rig_run(rig, SECONDS(3));
        assert_int_equal(client_state(ann->core), CLIENT_FAILED);
        assert_int_equal(draw_lobby(ann->core).key_change.serial, change);
    }
    const KeyText key = draw_lobby(ann->core).key_change.key;
    assert_string_equal(key.text, public_key_text(&rig->host.identity.public_key).text);
    ann->window.frontend.accepted_key = key;
    assert_true(rig_agrees(rig, ann));
    choose(rig, ann, "disconnect\nreconnect\n");
    assert_true(rig_is_playing(rig, ann));
    rig_destroy(rig);
}

// A LAN with one server, which answers each probe after 7 ms.
static struct {
    uint32_t probe_count, stamp;
    bool answer_due, silent;
    int64_t sent_us;
    Clock *clock;
} lan;

static void take_probe(Locator *locator, const uint8_t *probe, size_t size) {
    (void)locator;
    assert_true(probe_read(probe, size, &lan.stamp));
    lan.probe_count++;
    lan.answer_due = !lan.silent;
    lan.sent_us = clock_now_us(lan.clock);
}

static bool give_answer(Locator *locator, LanDatagram *answer, int64_t *age_us) {
    (void)locator;
    *age_us = clock_now_us(lan.clock) - lan.sent_us - MS(7);
    if (!lan.answer_due || *age_us < 0) return false;
    lan.answer_due = false;
    *answer = (LanDatagram){.kind = LAN_IPV4, .sender.ip = IPV4(192, 0, 2, 1)};
    answer->size =
        advert_write(answer->data, &(Advert){.stamp = lan.stamp, .port = 9, .players_max = 8});
    return true;
}

static void browse(Rig *rig, RigClient *client, int64_t length_us) {
    for (int64_t us = 0; us < length_us; us += MS(1)) {
        client->window.frontend.browsing = true;
        rig_run(rig, MS(1));
    }
}

static void the_lan_is_asked_only_for_the_join_page_or_the_command(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "");
    RigClient *ann = rig_join(rig, "");
    lan.clock = &ann->node.clock.base;
    ann->locator.base.broadcast = take_probe;
    ann->locator.base.receive = give_answer;
    choose(rig, ann, "disconnect\n");
    assert_int_equal(lan.probe_count, 0);
    choose(rig, ann, "servers\n");
    assert_int_equal(lan.probe_count, 4);
    assert_int_equal(events_count(node_events(&ann->node), "found address=192.0.2.1:9 ping_ms=7"),
                     1);

    browse(rig, ann, MS(100));
    assert_int_equal(draw_lobby(ann->core).lan.count, 1);
    browse(rig, ann, SECONDS(6));
    assert_int_equal(draw_lobby(ann->core).lan.count, 1);
    lan.silent = true;
    browse(rig, ann, SECONDS(5));
    assert_int_equal(draw_lobby(ann->core).lan.count, 0);
    const uint32_t probe_count = lan.probe_count;
    rig_run(rig, SECONDS(5));
    assert_int_equal(lan.probe_count, probe_count);
    rig_destroy(rig);
}

static void a_command_that_would_be_ignored_is_refused(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "server.max_players=4");
    RigClient *ann = rig_join(rig, "client.headless=on");
    choose(rig, ann, "open tickwarp://far?bots=3\nset client.volume 5\n");
    assert_text_contains(node_output(&ann->node), "?bots in the URL: it has no effect");
    assert_text_contains(node_output(&ann->node), "client.volume: it has no effect with --head");
    node_type(&rig->host, "bots 5; set server.bots 6; servertravel ?bots=7; servertravel ?name=x");
    rig_run(rig, SECONDS(1));
    const char *const complaints[] = {"5 bots do not fit", "6 bots do not fit", "7 bots do not fit",
                                      "?name in the URL: it has no effect"};
    for (size_t i = 0; i < COUNT_OF(complaints); i++)
        assert_text_contains(node_output(&rig->host), complaints[i]);
    assert_int_equal(rig->host.settings.server.bots, 0);
    rig_destroy(rig);
}

static void a_password_file_goes_to_the_first_server_opened_from_the_menu(void **state) {
    (void)state;
    Settings settings;
    settings_init(&settings);
    text_copy(settings.run.password, SECRET_SIZE, "sesame");
    Passwords passwords = {0};
    Url from_ini = {.host = "near"}, first = from_ini, second = {.host = "far"};
    Error error;
    assert_true(passwords_offer_file(&passwords, &settings, &from_ini, &error));
    assert_null(url_option(&from_ini, "password"));
    settings.given[settings_find("run.password_file", &error) - SETTINGS] = true;
    assert_true(passwords_offer_file(&passwords, &settings, &first, &error));
    assert_string_equal(url_option(&first, "password"), "sesame");
    assert_true(passwords_offer_file(&passwords, &settings, &second, &error));
    assert_null(url_option(&second, "password"));
}

static void a_portal_that_the_map_lacks_is_reported(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "");
    RigClient *ann = rig_join(rig, "url=tickwarp://near#attic");
    assert_text_contains(node_output(&ann->node), "has no portal 'attic'");
    rig_destroy(rig);
}

static void the_state_and_the_screen_follow_a_whole_visit(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "");
    RigClient *ann = rig_add_client(rig, "client.net_sim=delay=40ms");
    for (ClientState expected = CLIENT_CONNECTING; expected < CLIENT_ACTIVE; expected++) {
        assert_int_equal(client_state(ann->core), expected);
        for (int ms = 0; ms < 5000 && client_state(ann->core) == expected; ms++)
            rig_run(rig, MS(1));
    }
    assert_int_equal(client_state(ann->core), CLIENT_ACTIVE);

    choose(rig, ann, "disconnect\n");
    assert_int_equal(client_state(ann->core), CLIENT_DISCONNECTED);
    assert_int_equal(ann->picture.screen, SCREEN_LEFT);
    choose(rig, ann, "reconnect\n");
    assert_int_equal(client_state(ann->core), CLIENT_ACTIVE);
    assert_int_equal(ann->picture.screen, SCREEN_NONE);

    rig_stop_server(rig, true);
    rig_run(rig, SECONDS(1));
    assert_int_equal(client_state(ann->core), CLIENT_AWAITING_RESTART);
    rig_run(rig, SECONDS(130));
    assert_int_equal(client_state(ann->core), CLIENT_FAILED);
    assert_int_equal(ann->picture.screen, SCREEN_FAILED);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(recent_servers_are_remembered_and_asked),
        SCRATCH_TEST(a_password_is_asked_for_and_never_shown),
        cmocka_unit_test(a_new_name_reaches_everyone_and_keeps_the_seat),
        cmocka_unit_test(players_with_the_same_name_are_told_apart),
        SCRATCH_TEST(only_the_key_that_was_shown_can_be_accepted),
        cmocka_unit_test(the_lan_is_asked_only_for_the_join_page_or_the_command),
        cmocka_unit_test(a_command_that_would_be_ignored_is_refused),
        cmocka_unit_test(a_password_file_goes_to_the_first_server_opened_from_the_menu),
        cmocka_unit_test(the_state_and_the_screen_follow_a_whole_visit),
        cmocka_unit_test(a_portal_that_the_map_lacks_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
