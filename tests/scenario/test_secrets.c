// When a client derives the key of a password or an admin secret.
#include "tests/support/rig.h"
#include "tests/support/testing.h"

static void reconnect(Rig *rig, RigClient *client) {
    const LinkId old_link = client->core->players.items->connection.session.link;
    node_type(&client->node, "reconnect");
    rig_run(rig, SECONDS(1));
    assert_int_not_equal(client->core->players.items->connection.session.link, old_link);
    assert_true(rig_is_playing(rig, client));
}

static void a_client_derives_each_key_once(void **state) {
    (void)state;
    Rig *rig = rig_create(1, "");
    rig_set_secrets(rig, "sesame", "hush");
    RigClient *client = rig_join(rig, "url=tickwarp://near?password=sesame");
    reconnect(rig, client);
    assert_int_equal(client->core->secrets.derived_count, 1);

    strcpy(client->node.settings.run.admin_secret, "hush");
    node_type(&client->node, "admin bots 1; admin pause on");
    rig_run(rig, SECONDS(1));
    assert_true(rig->server->world->paused);
    assert_int_equal(client->core->secrets.derived_count, 2);
    rig_destroy(rig);
}

static void a_client_with_no_password_derives_nothing(void **state) {
    (void)state;
    Rig *rig = rig_create(2, "");
    RigClient *client = rig_join(rig, "");
    reconnect(rig, client);
    assert_int_equal(client->core->secrets.derived_count, 0);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_derives_each_key_once),
        cmocka_unit_test(a_client_with_no_password_derives_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
