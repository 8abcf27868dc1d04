#include <setjmp.h>
#include <sodium.h>
#include <stdarg.h>
#include <stddef.h>
#include <sys/stat.h>

#include <cmocka.h>

#include "client/net/identities.h"
#include "tests/support/assert_text.h"
#include "tests/support/scratch.h"

// Players keep these files for years. The seed and public key are those of RFC 8032's first test.
#define SEED "nWGxne/9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A="
#define KEY_FILE "tickwarp-key-1 " SEED
static const char PUBLIC_KEY[] = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a";

static Identity load(const Path *path) {
    Identity identity = {0};
    Error error;
    if (!identity_load(path->text, &identity, &error)) fail_msg("%s", error.text);
    return identity;
}

static void test_a_kept_file_gives_the_same_player(void **state) {
    static const char *const files[] = {KEY_FILE "\n", KEY_FILE,
                                        "\xef\xbb\xbf" KEY_FILE " \r\n\r\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const Path path = scratch_write(*state, "kept.key", files[i]);
        const Identity identity = load(&path);
        char hex[sizeof PUBLIC_KEY];
        assert_string_equal(sodium_bin2hex(hex, sizeof hex, identity.public_key.bytes, KEY_SIZE),
                            PUBLIC_KEY);
    }
}

static void test_a_new_file_is_private_lasting_and_unique(void **state) {
    const Path path = scratch_path(*state, "new/folder/a.key"),
               other = scratch_path(*state, "b.key");
    const Identity first = load(&path), again = load(&path), stranger = load(&other);
    assert_true(public_key_equal(&first.public_key, &again.public_key));
    assert_false(public_key_equal(&first.public_key, &stranger.public_key));
    struct stat status;
    assert_int_equal(stat(path.text, &status), 0);
    assert_int_equal(status.st_mode & 077, 0);
}

static void test_a_damaged_file_is_refused_and_left_alone(void **state) {
    static const char *const files[] = {"", "tickwarp-key-1 nWGx", "tickwarp-key-2 " SEED,
                                        KEY_FILE "AAAA"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const Path path = scratch_write(*state, "damaged.key", files[i]);
        Identity identity;
        Error error;
        assert_false(identity_load(path.text, &identity, &error));
        assert_text_contains(error.text, "damaged.key is not a key");
        Bytes kept;
        assert_true(file_read(path.text, 100, &kept, &error));
        assert_string_equal((char *)kept.data, files[i]);
        bytes_free(&kept);
    }
}

static void a_byte_outside_ascii_is_no_part_of_a_key(void **state) {
    (void)state;
    KeyText key = public_key_text(&(PublicKey){0});
    PublicKey parsed;
    assert_true(public_key_parse(key.text, &parsed));
    for (unsigned byte = 0x80; byte <= 0xff; byte++) {
        key.text[0] = (char)byte;
        assert_false(public_key_parse(key.text, &parsed));
    }
}

static Identities take(const Scratch *home, IdentityUser user) {
    static const Log silent;
    return identities_take(&home->folder, &user, 1, &silent);
}

// The key that a client has in one short run.
static KeyText key_of_run(const Scratch *home, IdentityUser user) {
    Identities identities = take(home, user);
    const KeyText key = public_key_text(&identities.items->public_key);
    identities_release(&identities);
    return key;
}

static void clients_that_share_a_home_restart_as_themselves_in_any_order(void **state) {
    const IdentityUser users[] = {{.name = "ann"},
                                  {.name = "bob"},
                                  {.name = "bob", .first_player = 1},
                                  {.name = "bob", .server = "far:7777"},
                                  {.name = "bob", .session = 2}};
    Identities running[COUNT_OF(users)];
    KeyText keys[COUNT_OF(users)];
    for (size_t i = 0; i < COUNT_OF(users); i++) {
        running[i] = take(*state, users[i]);
        keys[i] = public_key_text(&running[i].items->public_key);
    }
    for (size_t i = 0; i < COUNT_OF(users); i++)
        identities_release(&running[i]);
    const KeyText newcomer = key_of_run(*state, (IdentityUser){.name = "cid"});
    for (size_t i = COUNT_OF(users); i-- > 0;) {
        assert_string_not_equal(newcomer.text, keys[i].text);
        if (i > 0) assert_string_not_equal(keys[i - 1].text, keys[i].text);
        assert_string_equal(key_of_run(*state, users[i]).text, keys[i].text);
    }
    const IdentityUser ann_elsewhere = {.name = "ann", .server = "other:1", .session = 9};
    assert_string_equal(key_of_run(*state, ann_elsewhere).text, keys[0].text);
}

static void a_player_who_changes_name_is_found_under_either(void **state) {
    const IdentityUser restarts[] = {{.name = "ann"}, {.name = "anne"}};
    for (size_t i = 0; i < COUNT_OF(restarts); i++) {
        Identities identities = take(*state, restarts[0]);
        const KeyText key = public_key_text(&identities.items->public_key);
        identities_note_name(&identities, "anne");
        identities_release(&identities);
        assert_string_equal(key_of_run(*state, restarts[i]).text, key.text);
    }
}

static void a_stored_key_goes_to_its_recorded_user_or_else_to_the_first(void **state) {
    const Path key = scratch_write(*state, "identity-1.key", KEY_FILE);
    const Identity kept = load(&key);
    const KeyText kept_key = public_key_text(&kept.public_key);
    assert_string_equal(key_of_run(*state, (IdentityUser){.name = "bob"}).text, kept_key.text);

    Bytes record;
    const Path fixture = path_of_content("../tests/fixtures/identity-1.json");
    assert_true(file_read(fixture.text, 4096, &record, &(Error){0}));
    scratch_write_bytes(*state, "identity-1.json", record.data, record.size);
    bytes_free(&record);
    assert_string_not_equal(key_of_run(*state, (IdentityUser){.name = "bob"}).text, kept_key.text);
    assert_string_equal(key_of_run(*state, (IdentityUser){.name = "Anne"}).text, kept_key.text);
}

int main(void) {
    if (sodium_init() < 0) return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_byte_outside_ascii_is_no_part_of_a_key),
        SCRATCH_TEST(test_a_kept_file_gives_the_same_player),
        SCRATCH_TEST(test_a_new_file_is_private_lasting_and_unique),
        SCRATCH_TEST(test_a_damaged_file_is_refused_and_left_alone),
        SCRATCH_TEST(clients_that_share_a_home_restart_as_themselves_in_any_order),
        SCRATCH_TEST(a_player_who_changes_name_is_found_under_either),
        SCRATCH_TEST(a_stored_key_goes_to_its_recorded_user_or_else_to_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
