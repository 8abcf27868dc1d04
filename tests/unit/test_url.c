#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "shared/level/url_settings.h"
#include "tests/support/assert_text.h"

static Url parse(const char *text) {
    Url url;
    Error error;
    if (!url_parse(text, &url, &error)) fail_msg("'%s': %s", text, error.text);
    return url;
}

static Error expect_refusal(const char *text, const char *reason) {
    Url url;
    Error error = {0};
    assert_false(url_parse(text, &url, &error));
    assert_text_contains(error.text, reason);
    return error;
}

static void test_tells_hosts_from_maps_and_files(void **state) {
    (void)state;
    static const struct {
        const char *text, *host;
        uint16_t port;
        const char *map;
    } cases[] = {
        {"", "", DEFAULT_PORT, ""},
        {"lobby", "", DEFAULT_PORT, "lobby"},
        {"/lobby", "", DEFAULT_PORT, "lobby"},
        {"LocalHost", "LocalHost", DEFAULT_PORT, ""},
        {"example.org", "example.org", DEFAULT_PORT, ""},
        {"attic:1", "attic", 1, ""},
        {"[::1]:9/lobby", "[::1]", 9, "lobby"},
        {"tickwarp://[2001:DB8:0::7]", "[2001:db8::7]", DEFAULT_PORT, ""},
        {"2001:db8::7", "[2001:db8::7]", DEFAULT_PORT, ""},
        {"[::ffff:192.0.2.7]:9", "192.0.2.7", 9, ""},
        {"[fe80::7%eth0]:9", "[fe80::7%eth0]", 9, ""},
        {"attic/lobby", "attic", DEFAULT_PORT, "lobby"},
        {"127.0.0.1:65535/lobby", "127.0.0.1", 65535, "lobby"},
        {"cave.tmx", "", DEFAULT_PORT, "cave.tmx"},
        {"../my maps/a:b.TMX?bots=2#door", "", DEFAULT_PORT, "../my maps/a:b.TMX"},
        {"/maps/cave.tmx", "", DEFAULT_PORT, "/maps/cave.tmx"},
        {"attic:1?next=cave.tmx", "attic", 1, ""},
        {"lobby?from=tickwarp://a.b:1/c", "", DEFAULT_PORT, "lobby"},
        {"tickwarp://attic", "attic", DEFAULT_PORT, ""},
        {"TICKWARP://attic:9/", "attic", 9, ""},
        {"tickwarp://attic/cave.tmx", "attic", DEFAULT_PORT, "cave.tmx"},
        {"tickwarp:///lobby", "", DEFAULT_PORT, "lobby"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Url url = parse(cases[i].text);
        assert_string_equal(url.host, cases[i].host);
        assert_int_equal(url.port, cases[i].port);
        assert_string_equal(url.map.text, cases[i].map);
    }
}

static void test_options_and_portal_come_in_any_order(void **state) {
    (void)state;
    const char *const texts[] = {"cave?Name=Ada?team=a=b#door", "cave#door?NAME=Ada?team=a=b",
                                 "cave?name=Ada#door?team=a=b"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const Url url = parse(texts[i]);
        assert_string_equal(url.map.text, "cave");
        assert_string_equal(url.portal, "door");
        assert_int_equal(url.option_count, 2);
        assert_string_equal(url.options[0].key, "name");
        assert_string_equal(url_option(&url, "nAmE"), "Ada");
        assert_string_equal(url_option(&url, "team"), "a=b");
        assert_null(url_option(&url, "door"));
    }
}

static void test_a_bare_key_is_empty_and_the_last_value_counts(void **state) {
    (void)state;
    const Url url = parse("?watch?bots=1?BOTS=2");
    assert_int_equal(url.option_count, 2);
    assert_string_equal(url_option(&url, "watch"), "");
    assert_string_equal(url_option(&url, "bots"), "2");
}

static void test_says_what_is_wrong(void **state) {
    (void)state;
    expect_refusal("attic:0", "port '0'");
    expect_refusal("attic:65536", "port '65536'");
    expect_refusal("attic:", "port ''");
    expect_refusal("attic:77x", "port '77x'");
    expect_refusal(":7777", "not a host");
    expect_refusal("my host:7777", "'my host' is not a host");
    expect_refusal("[::1", "[ADDRESS]:PORT");
    expect_refusal("[::1]7777", "[ADDRESS]:PORT");
    expect_refusal("[::1]:0", "port");
    expect_refusal("[192.0.2.7]", "not an IPv6 address");
    expect_refusal("a:b:c", "not an IPv6 address");
    expect_refusal("[fe80::1%]", "not a network interface");
    expect_refusal("http://attic/cave.tmx", "scheme");
    expect_refusal("cave?=1", "no key");
    expect_refusal("cave#a#b", "more than one #portal");
    expect_refusal("cave\n", "control character");
}

static void test_cuts_nothing_short(void **state) {
    (void)state;
    char text[3 * sizeof(Path)];
    snprintf(text, sizeof text, "%0256d:1", 0);
    expect_refusal(text, "host is longer than 255");
    snprintf(text, sizeof text, "%04096d", 0);
    expect_refusal(text, "map is longer");
    snprintf(text, sizeof text, "%09000d", 0);
    expect_refusal(text, "longer");
    snprintf(text, sizeof text, "#%064d", 0);
    expect_refusal(text, "portal is longer than 63");
    snprintf(text, sizeof text, "?password=secret%0122d", 0);
    const Error error = expect_refusal(text, "password is longer than 127");
    assert_null(strstr(error.text, "secret"));
}

static void test_limits_the_number_of_options(void **state) {
    (void)state;
    assert_int_equal(parse("?a?b?c?d?e?f?g?h?i?j?k?l?m?n?o?p?a").option_count, URL_OPTIONS_MAX);
    expect_refusal("?a?b?c?d?e?f?g?h?i?j?k?l?m?n?o?p?q", "more than 16 options");
}

static void test_each_use_refuses_the_parts_that_it_would_ignore(void **state) {
    (void)state;
    enum { MATCH = URL_USE_SERVER | URL_USE_LOCAL, PLAYER = URL_USE_LOCAL | URL_USE_JOIN };
    static const struct {
        const char *text;
        unsigned uses;
    } rows[] = {{"", MATCH | PLAYER | URL_USE_CALL},
                {"garden", MATCH},
                {"?bots=1", MATCH},
                {"?timelimit=1", MATCH},
                {"?mode=teams", MATCH},
                {"?script=waves", MATCH},
                {"?name=ann", PLAYER},
                {"?password=x", MATCH | PLAYER},
                {"#gate", MATCH | PLAYER},
                {"?listen", URL_USE_LOCAL},
                {"?listen=off", 0},
                {"?password=", 0}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const Url url = parse(rows[i].text);
        for (UrlUse use = URL_USE_SERVER; use <= URL_USE_CALL; use <<= 1)
            if (url_check_use(&url, use, &(Error){0}) != ((rows[i].uses & use) != 0))
                fail_msg("'%s' is misjudged for use %d", rows[i].text, use);
    }
}

static void test_hosting_is_inherited_only_with_its_password(void **state) {
    (void)state;
    const Url hosted = parse("lobby?listen?password=x?bots=2");
    TravelKind kind = TRAVEL_PARTIAL;
    Url next, joined;
    Error error;
    assert_true(url_browse(&hosted, "garden", &kind, &next, &error));
    assert_non_null(url_option(&next, "listen"));
    assert_string_equal(url_option(&next, "password"), "x");
    assert_true(url_browse(&hosted, "localhost", &kind, &joined, &error));
    assert_true(url_browse(&joined, "garden", &kind, &next, &error));
    assert_null(url_option(&next, "listen"));
    assert_string_equal(url_option(&next, "bots"), "2");
}

static void test_each_kind_of_travel_inherits_its_share(void **state) {
    (void)state;
    const Url last = parse("a.example:5/one?name=ann?password=hush#gate");
    const struct {
        const char *text;
        const char *host, *map, *name;
        TravelKind kind;
        bool has_password;
    } cases[] = {
        {"two", "", "two", NULL, TRAVEL_ABSOLUTE, false},
        {"two", "", "two", "ann", TRAVEL_PARTIAL, false},
        {"two?NAME=bea", "a.example", "two", "bea", TRAVEL_RELATIVE, true},
        {"", "a.example", "one", "ann", TRAVEL_RELATIVE, true},
        {"two.tmx", "", "two.tmx", "ann", TRAVEL_RELATIVE, false},
        {"A.example:5", "A.example", "", "ann", TRAVEL_PARTIAL, true},
        {"a.example:6", "a.example", "", "ann", TRAVEL_RELATIVE, false},
        {"b.example:5", "b.example", "", "ann", TRAVEL_PARTIAL, false},
        {"Absolute  two", "", "two", NULL, TRAVEL_RELATIVE, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Url url;
        Error error;
        TravelKind kind = cases[i].kind;
        assert_true(url_browse(&last, cases[i].text, &kind, &url, &error));
        assert_string_equal(url.host, cases[i].host);
        assert_string_equal(url.map.text, cases[i].map);
        assert_string_equal(url.portal, "");
        assert_int_equal(url_option(&url, "password") != NULL, cases[i].has_password);
        assert_int_equal(url_option(&url, "name") != NULL, cases[i].name != NULL);
        if (cases[i].name) assert_string_equal(url_option(&url, "name"), cases[i].name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_tells_hosts_from_maps_and_files),
        cmocka_unit_test(test_options_and_portal_come_in_any_order),
        cmocka_unit_test(test_a_bare_key_is_empty_and_the_last_value_counts),
        cmocka_unit_test(test_says_what_is_wrong),
        cmocka_unit_test(test_cuts_nothing_short),
        cmocka_unit_test(test_limits_the_number_of_options),
        cmocka_unit_test(test_each_use_refuses_the_parts_that_it_would_ignore),
        cmocka_unit_test(test_hosting_is_inherited_only_with_its_password),
        cmocka_unit_test(test_each_kind_of_travel_inherits_its_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
