// Chat and the scoreboard's pings, over bad links and through stalls.
#include "client/net/reconnect.h"
#include "tests/support/rig.h"
#include "tests/support/testing.h"

static void say_number(Node *node, size_t number) {
    node_type(node, path_format("say line %zu", number).text);
}

static void assert_heard_in_order(Node *node, size_t count) {
    assert_int_equal(events_count(node_events(node), "chat"), count);
    for (size_t i = 0; i < count; i++)
        assert_string_equal(field_text(events_find(node->events, "chat", i), "text"),
                            path_format("line %zu", i).text);
}

static void each_line_comes_once_and_in_order_despite_loss_and_reconnects(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "");
    const char *link = "client.net_sim=delay=60ms,jitter=50ms,loss=25%,duplicate=10%";
    RigClient *ann = rig_join(rig, link), *bob = rig_join(rig, link);
    for (size_t i = 0; i < 30; i++) {
        say_number(&ann->node, i);
        if (i % 10 == 3) node_cut(&ann->node, SECONDS(3));
        if (i % 5 == 0) reconnect_all(&ann->core->players);
        if (i % 10 == 7) node_freeze(&bob->node, SECONDS(4));
        rig_run(rig, MS(1200));
    }
    rig_run(rig, SECONDS(15));
    assert_in_range(events_count(node_events(&ann->node), "joined"), 2, 30);
    assert_heard_in_order(&rig->host, 30);
    assert_heard_in_order(&ann->node, 30);
    assert_heard_in_order(&bob->node, 30);
    rig_destroy(rig);
}

static void a_flood_is_slowed_and_not_lost(void **state) {
    (void)state;
    Rig *rig = rig_create(2, "");
    RigClient *client = rig_join(rig, "");
    for (size_t i = 0; i < 20; i++)
        say_number(&client->node, i);
    rig_run(rig, MS(2500));
    assert_heard_in_order(&rig->host, 4 + 2);
    rig_run(rig, SECONDS(15));
    assert_heard_in_order(&client->node, 20);
    assert_non_null(strstr(node_output(&client->node), "Yours is waiting its turn."));

    node_cut(&client->node, SECONDS(1));
    node_type(&client->node, "say bye");
    rig_run(rig, MS(100));
    rig_quit_client(client);
    assert_non_null(strstr(node_output(&client->node), "had not confirmed this line: bye"));
    rig_destroy(rig);
}

static void a_line_is_only_ever_plain_text(void **state) {
    (void)state;
    Rig *rig = rig_create(3, "");
    RigClient *client = rig_join(rig, "client.name=민수");
    node_type(&client->node, "say \x1b[2J");
    node_type(&client->node, path_format("say %0*d", CHAT_TEXT_SIZE, 0).text);
    const char *typed = "안녕\"; quit; %n";
    Error error;
    Client *core = client->core;
    assert_true(chat_say(&core->game->chat, typed, &core->say_count, core->timing.now_us, &error));
    rig_run(rig, SECONDS(1));
    assert_non_null(strstr(node_output(&client->node), "say: a line is plain text of 1 to 199"));
    assert_int_equal(events_count(node_events(&rig->host), "chat"), 1);
    assert_string_equal(field_text(events_last(rig->host.events, "chat name=민수"), "text"), typed);
    assert_true(rig_is_playing(rig, client));
    rig_destroy(rig);
}

static void what_was_said_during_a_stall_is_old_on_return(void **state) {
    (void)state;
    Rig *rig = rig_create(4, "");
    node_type(&rig->host, "say before anyone came");
    RigClient *client = rig_join(rig, "");
    node_freeze(&client->node, SECONDS(30));
    rig_run(rig, SECONDS(1));
    for (size_t i = 0; i < 40; i++)
        say_number(&rig->host, i);
    rig_run(rig, SECONDS(28));
    const ChatLog *log = &client->core->game->chat.log;
    for (int step = 0; step < 400; step++) {
        rig_run(rig, MS(10));
        if (log->count > 0) assert_between(chat_age_ticks(log, 0), 28 * 60, 33 * 60);
    }
    assert_heard_in_order(&client->node, 40);
    rig_destroy(rig);
}

static void more_than_the_server_keeps_is_skipped(void **state) {
    (void)state;
    Rig *rig = rig_create(5, "");
    RigClient *client = rig_join(rig, "");
    node_cut(&client->node, SECONDS(2));
    for (size_t i = 0; i < CHAT_HISTORY_LINES + 10; i++)
        say_number(&rig->host, i);
    rig_run(rig, SECONDS(10));
    assert_int_equal(events_count(node_events(&client->node), "chat"), CHAT_HISTORY_LINES);
    assert_string_equal(field_text(events_find(client->node.events, "chat", 0), "text"), "line 10");
    rig_destroy(rig);
}

static void everyone_learns_each_ping(void **state) {
    (void)state;
    Rig *rig = rig_create(6, "server.max_players=64 server.bots=40");
    rig_run(rig, SECONDS(1));
    const RigClient *near = rig_join(rig, "client.net_sim=delay=10ms");
    const RigClient *far = rig_join(rig, "client.net_sim=delay=100ms");
    rig_run(rig, SECONDS(3));
    assert_between(near->core->game->rtts_ms[rig_seat(far)], 200, 220);
    assert_between(far->core->game->rtts_ms[rig_seat(near)], 20, 40);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_line_comes_once_and_in_order_despite_loss_and_reconnects),
        cmocka_unit_test(a_flood_is_slowed_and_not_lost),
        cmocka_unit_test(a_line_is_only_ever_plain_text),
        cmocka_unit_test(what_was_said_during_a_stall_is_old_on_return),
        cmocka_unit_test(more_than_the_server_keeps_is_skipped),
        cmocka_unit_test(everyone_learns_each_ping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
