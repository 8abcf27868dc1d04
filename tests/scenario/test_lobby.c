// What the menus ask of the client: recent servers, and a password.
#include "client/present/frontend.h"
#include "shared/base/text.h"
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
    const RecentList list = frontend_lobby(ann->core).recents;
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
    assert_true(frontend_lobby(ann->core).wants_password &&
                !frontend_lobby(ann->core).gave_password);

    text_copy(ann->window.frontend.typed, FRONTEND_LIST_SIZE, "open near:7777?password=guess\n");
    rig_run(rig, SECONDS(1));
    assert_true(frontend_lobby(ann->core).wants_password &&
                frontend_lobby(ann->core).gave_password);
    assert_string_equal(tail->lines[1].text, "> open near:7777?password=…");
    assert_true(tail->lines[2].warning);

    text_copy(ann->window.frontend.password, SECRET_SIZE, "a?b#c;d");
    rig_run(rig, SECONDS(2));
    assert_true(rig_is_playing(rig, ann));
    assert_null(strstr(node_output(&ann->node), "a?b"));
    rig_destroy(rig);
    memory_free(tail);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(recent_servers_are_remembered_and_asked),
        SCRATCH_TEST(a_password_is_asked_for_and_never_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
