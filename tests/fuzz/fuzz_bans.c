// A line that names a ban, and then the file of bans that it is added to and lifted from.
#include "server/players/bans.h"
#include "tests/fuzz/fuzz.h"

static void sow(void *fixture, Seeds *seeds) {
    (void)fixture;
    const Identity identity = identity_generate();
    const KeyText key = public_key_text(&identity.public_key);
    const char *const bans[] = {key.text, "192.0.2.7", "198.51.100.9/24"};
    for (size_t i = 0; i < COUNT_OF(bans); i++) {
        seed_begin(seeds);
        fprintf(seeds->file, "%s\n", bans[i]);
        seed_file(seeds, path_of_content("../tests/fixtures/bans.txt").text);
    }
    seed_begin(seeds);
    fprintf(seeds->file, "192.0.2.7\n\xef\xbb\xbf# Mine\r\n 192.0.2.7/32\tZoë \r\n%s", key.text);
}

static uint32_t count_stored(const Ban *ban, bool expected) {
    Bans bans;
    Error error;
    if (!bans_open(&bans, ".", &(Log){0}, &error)) fail_msg("after a change: %s", error.text);
    assert_int_equal(bans_have(&bans, ban), expected);
    uint32_t others = 0;
    for (uint32_t i = 0; i < bans.count; i++)
        others += strcmp(ban_text(&bans.items[i]).text, ban_text(ban).text) != 0;
    bans_close(&bans);
    return others;
}

// Each change is stored, and leaves the other bans alone.
static void check_changes(Bans *bans, const Ban *ban) {
    Error error;
    const uint32_t others = count_stored(ban, bans_have(bans, ban));
    if (!bans_add(bans, ban, &error)) fail_msg("%s", error.text);
    assert_int_equal(count_stored(ban, true), others);
    if (!bans_remove(bans, ban, &error)) fail_msg("%s", error.text);
    assert_int_equal(count_stored(ban, false), others);
}

static void run(void *fixture, Feed feed) {
    (void)fixture;
    Bytes text = feed_text(feed_until(&feed, '\n'));
    feed_to_file(feed, "bans.txt");
    Bans bans;
    Ban ban;
    Error error;
    if (bans_open(&bans, ".", &(Log){0}, &error) &&
        ban_parse((const char *)text.data, &ban, &error))
        check_changes(&bans, &ban);
    bans_close(&bans);
    bytes_free(&text);
}

const FuzzTarget FUZZ_BANS = {"bans", 2048, 1000, .sow = sow, .run = run, .writes_files = true};
