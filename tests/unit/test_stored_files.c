// Files that users keep open, whole, in every later version. Those in tests/fixtures never change:
// a new format gets a new file beside the old one.
#include <sodium.h>

#include "protocol/destination.h"
#include "server/players/bans.h"
#include "shared/settings/settings_file.h"
#include "tests/support/testing.h"

// The key pair is that of RFC 8032's first test.
#define PUBLIC_KEY "11qYAYKxCrfVS/7TyWQHOg7hcvPapiMlrwIaaPcHURo="

static Path fixture(const char *name) {
    return path_of_content(path_format("../tests/fixtures/%s", name).text);
}

static Identity kept_identity(void) {
    Identity identity;
    Error error;
    assert_true(file_exists(fixture("identity-1.key").text));
    if (!identity_load(fixture("identity-1.key").text, &identity, &error))
        fail_msg("%s", error.text);
    return identity;
}

static void a_key_is_the_same_player(void **state) {
    (void)state;
    const Identity identity = kept_identity();
    assert_string_equal(public_key_text(&identity.public_key).text, PUBLIC_KEY);
}

static bool is_trusted(const char *folder_name, const char *host, const Identity *identity) {
    Encryption client, server;
    encryption_begin(&client, END_CLIENT);
    encryption_begin(&server, END_SERVER);
    assert_true(encryption_agree(&server, &client.exchange_keys[END_CLIENT]));
    const Challenge challenge = {server.exchange_keys[END_SERVER], identity->public_key,
                                 encryption_prove(&server, identity)};
    Url url;
    assert_true(url_parse(host, &url, &(Error){0}));
    Destination destination = destination_of(&url);
    const Path folder = fixture(folder_name);
    return destination_trust(&destination, &client, &challenge, &folder, &(Log){0}, &(Error){0});
}

static void a_known_server_is_told_from_an_impostor(void **state) {
    (void)state;
    const Identity known = kept_identity(), impostor = identity_generate();
    assert_true(is_trusted("", "arena.example", &known));
    assert_false(is_trusted("", "arena.example", &impostor));
    assert_true(is_trusted("ipv6", "[2001:db8::7]:7777", &known));
    assert_false(is_trusted("ipv6", "2001:DB8:0::7", &impostor));
}

static void settings_keep_their_values(void **state) {
    (void)state;
    Settings *settings = NEW(Settings, 1);
    Error error;
    settings_init(settings);
    if (!settings_load_file(settings, fixture("server.ini").text, &error) ||
        !settings_load_file(settings, fixture("client.ini").text, &error))
        fail_msg("%s", error.text);
    assert_int_equal(settings->server.port, 7800);
    assert_int_equal(settings->server.max_players, 16);
    assert_int_equal(settings->server.bots, 4);
    assert_int_equal(settings->server.mode, MODE_TEAMS);
    assert_int_equal(settings->server.time_limit_us, 15 * MINUTE_US);
    assert_string_equal(settings->server.rotation, "glacier,foundry");
    assert_int_equal(settings->server.seat_hold_us, 5 * MINUTE_US);
    assert_string_equal(settings->run.exec, "say welcome\n");
    assert_string_equal(settings->client.name, "Zoë");
    assert_int_equal(settings->client.catch_up, CATCH_UP_INSTANT);
    assert_int_equal(settings->client.volume, 35);
    assert_false(settings->client.hint);
    assert_true(settings->window.full_screen);
    assert_true(settings_has_value(settings, settings_find("keys.dash", &error), "q,mouseright"));
    memory_free(settings);
}

static void bans_keep_the_same_people_out(void **state) {
    (void)state;
    Bans bans;
    Error error;
    if (!bans_open(&bans, fixture("").text, &(Log){0}, &error)) fail_msg("%s", error.text);
    const PublicKey banned = kept_identity().public_key, other = {{1}};
    assert_int_equal(bans.count, 3);
    assert_string_equal(bans.items[0].note, "Zoë");
    assert_true(bans_keep_out(&bans, &banned, (Address){.ip = IPV4(192, 0, 2, 8)}));
    assert_false(bans_keep_out(&bans, &other, (Address){.ip = IPV4(192, 0, 2, 8)}));
    assert_true(bans_keep_out(&bans, &other, (Address){.ip = IPV4(192, 0, 2, 7)}));
    assert_true(bans_keep_out(&bans, &other, (Address){.ip = IPV4(198, 51, 100, 255)}));
    assert_false(bans_keep_out(&bans, &other, (Address){.ip = IPV4(198, 51, 101, 0)}));
    bans_close(&bans);
}

static void ipv6_bans_keep_the_same_people_out(void **state) {
    (void)state;
    static const struct {
        const char *caller;
        bool banned;
    } cases[] = {{"2001:db8:0:1:a:b:c:d", true},
                 {"2001:db8:0:2::8", true},
                 {"2001:db8:0:3::7", true},
                 {"2001:db8:0:3::8", false},
                 {"2001:db8:1ff::1", true},
                 {"2001:db8:200::1", false},
                 {"192.0.2.7", true},
                 {"192.0.2.8", false},
                 {"2001:db8::c000:207", false}};
    Bans bans;
    Error error;
    if (!bans_open(&bans, fixture("ipv6").text, &(Log){0}, &error)) fail_msg("%s", error.text);
    assert_string_equal(ban_text(&bans.items[1]).text, "2001:db8:0:2::/64");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Address caller = {.port = 1};
        assert_true(ip_parse(cases[i].caller, &caller.ip));
        assert_int_equal(bans_keep_out(&bans, &(PublicKey){{1}}, caller), cases[i].banned);
    }
    bans_close(&bans);
}

int main(void) {
    if (sodium_init() < 0) return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_key_is_the_same_player),
        cmocka_unit_test(a_known_server_is_told_from_an_impostor),
        cmocka_unit_test(settings_keep_their_values),
        cmocka_unit_test(bans_keep_the_same_people_out),
        cmocka_unit_test(ipv6_bans_keep_the_same_people_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
