#include <setjmp.h>
#include <sodium.h>
#include <stdarg.h>
#include <stddef.h>
#include <sys/stat.h>

#include <cmocka.h>

#include "protocol/identity.h"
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

int main(void) {
    if (sodium_init() < 0) return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_byte_outside_ascii_is_no_part_of_a_key),
        SCRATCH_TEST(test_a_kept_file_gives_the_same_player),
        SCRATCH_TEST(test_a_new_file_is_private_lasting_and_unique),
        SCRATCH_TEST(test_a_damaged_file_is_refused_and_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
