// One text, read as each of the files and settings that hold keys.
#include "client/destination.h"
#include "server/border.h"
#include "tests/fuzz/fuzz.h"

static const char FILE_NAME[] = "known-servers/near:1";

static void *prepare(void) {
    Identity *identity = NEW(Identity, 1);
    *identity = identity_generate();
    return identity;
}

static void sow(void *fixture, Seeds *seeds) {
    const Identity *known = fixture;
    Identity identity;
    Error error;
    assert_true(identity_load(FILE_NAME, &identity, &error));
    seed_begin(seeds);
    seed_file(seeds, FILE_NAME);
    const KeyText key = public_key_text(&known->public_key);
    seed_begin(seeds);
    fprintf(seeds->file, "%s\r\n", key.text);
    seed_begin(seeds);
    fprintf(seeds->file, "%s, %s", key.text, public_key_text(&identity.public_key).text);
}

static void read_as_known_server(const PublicKey *key, const char *text) {
    Destination destination = destination_of(&(Url){.host = "near", .port = 1});
    Error error;
    if (!destination_check_key(&destination, key, &(Path){"."}, &(Log){0}, &error)) return;
    PublicKey filed;
    assert_true(public_key_parse(text, &filed) && public_key_equal(&filed, key));
}

static void run(void *fixture, Feed feed) {
    const Identity *known = fixture;
    Bytes text = feed_text(feed), after;
    feed_to_file(feed, FILE_NAME);
    Identity identity;
    Border border = {0};
    Error error;
    identity_load(FILE_NAME, &identity, &error);
    read_as_known_server(&known->public_key, (const char *)text.data);
    border_init(&border, known, 1, (const char *)text.data, &error);

    // Even a damaged file is left as it is.
    assert_true(file_read(FILE_NAME, feed.size, &after, &error));
    assert_memory_equal(after.data, text.data, feed.size);
    bytes_free(&after);
    bytes_free(&text);
}

const FuzzTarget FUZZ_KEYS = {
    "keys", 2047, 1500, .prepare = prepare, .sow = sow, .run = run, .writes_files = true};
