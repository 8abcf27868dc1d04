// Parsing, printing, grouping and looking up addresses.
#include "shared/system/address.h"
#include "tests/support/assert_text.h"
#include "tests/support/testing.h"

static Ip parsed(const char *text) {
    Ip ip;
    assert_true(ip_parse(text, &ip));
    return ip;
}

static void addresses_print_in_their_usual_form(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"192.0.2.7", "192.0.2.7:80"},
                                           {"::ffff:192.0.2.7", "192.0.2.7:80"},
                                           {"2001:DB8:0:0::7", "[2001:db8::7]:80"},
                                           {"[::1]", "[::1]:80"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_string_equal(address_text((Address){.ip = parsed(cases[i][0]), .port = 80}).text,
                            cases[i][1]);
    static const char *const wrong[] = {"", "[", "[]", "[::1", "[1.2.3.4]", "1.2.3", "localhost"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_false(ip_parse(wrong[i], &(Ip){0}));
}

static void a_group_is_an_ipv4_address_or_a_64(void **state) {
    (void)state;
    assert_string_equal(ip_text(ip_group(parsed("2001:db8:1:2:3:4:5:6"))).text, "2001:db8:1:2::");
    assert_string_equal(ip_text(ip_group(parsed("192.0.2.7"))).text, "192.0.2.7");
    assert_string_equal(ip_text(ip_prefix(parsed("2001:dbf::"), 29)).text, "2001:db8::");
    assert_true(ip_is_loopback(ip_group(IPV6_LOOPBACK)) && ip_is_loopback(parsed("127.9.9.9")));
    assert_false(ip_is_loopback(parsed("2001:db8::7f00:1")) || ip_is_loopback(parsed("7f00::1")));
}

static void a_numeric_address_resolves_to_itself(void **state) {
    (void)state;
    AddressList list;
    Error error;
    assert_true(address_resolve("[2001:db8::7]", 9, &list, &error));
    assert_int_equal(list.count, 1);
    assert_string_equal(address_text(list.items[0]).text, "[2001:db8::7]:9");
    assert_true(address_resolve("fe80::7%lo", 9, &list, &error));
    assert_string_equal(address_text(list.items[0]).text, "[fe80::7%lo]:9");
    assert_false(address_resolve("", 9, &list, &error));
    assert_text_contains(error.text, "unknown host");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_print_in_their_usual_form),
        cmocka_unit_test(a_group_is_an_ipv4_address_or_a_64),
        cmocka_unit_test(a_numeric_address_resolves_to_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
