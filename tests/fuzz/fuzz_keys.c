// One text, read as each of the files and settings that hold keys.
#include "protocol/destination.h"
#include "server/players/tickets.h"
#include "shared/base/text.h"
#include "tests/fuzz/fuzz.h"

static const char FILE_NAME[] = "known-servers/near:1";

// A server, and a client that has just had its Challenge.
typedef struct {
    Identity identity;
    Challenge challenge;
    Encryption encryption;
} Meeting;

static void *prepare(void) {
    Meeting *meeting = NEW(Meeting, 1);
    meeting->identity = identity_generate();
    Encryption servers;
    encryption_begin(&servers, END_SERVER);
    encryption_begin(&meeting->encryption, END_CLIENT);
    assert_true(encryption_agree(&servers, &meeting->encryption.exchange_keys[END_CLIENT]));
    meeting->challenge =
        (Challenge){servers.exchange_keys[END_SERVER], meeting->identity.public_key,
                    encryption_prove(&servers, &meeting->identity)};
    return meeting;
}

static void sow(void *fixture, Seeds *seeds) {
    const Identity *known = &((const Meeting *)fixture)->identity;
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

static void read_as_known_server(Meeting meeting, const char *text) {
    Destination destination = destination_of(&(Url){.host = "near", .port = 1});
    if (!destination_trust(&destination, &meeting.encryption, &meeting.challenge, &(Path){"."},
                           &(Log){0}, &(Error){0}))
        return;
    PublicKey filed;
    assert_true(public_key_parse(text_skip_mark(text), &filed));
    assert_true(public_key_equal(&filed, &meeting.identity.public_key));
}

static void run(void *fixture, Feed feed) {
    const Meeting *meeting = fixture;
    Bytes text = feed_text(feed), after;
    feed_to_file(feed, FILE_NAME);
    Identity identity;
    Tickets tickets = {0};
    Error error;
    identity_load(FILE_NAME, &identity, &error);
    read_as_known_server(*meeting, (const char *)text.data);
    tickets_init(&tickets, &meeting->identity, 1, (const char *)text.data, &error);

    // Even a damaged file is left as it is.
    assert_true(file_read(FILE_NAME, feed.size, &after, &error));
    assert_memory_equal(after.data, text.data, feed.size);
    bytes_free(&after);
    bytes_free(&text);
}

const FuzzTarget FUZZ_KEYS = {
    "keys", 2047, 1500, .prepare = prepare, .sow = sow, .run = run, .writes_files = true};
