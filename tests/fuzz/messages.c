#include "tests/fuzz/messages.h"

Plain plain_of_message(Message *message) {
    Plain plain = {0};
    Wire wire = wire_writer(plain.bytes, sizeof plain.bytes);
    message->input_schema = fuzzed_game->input;
    assert_true(message_wire(&wire, message));
    plain.size = wire_size(&wire);
    return plain;
}

Plain plain_of_feed(Feed feed) {
    Plain plain = {.size = MIN(feed.size, PLAIN_SIZE_MAX)};
    memcpy(plain.bytes, feed.data, plain.size);
    return plain;
}

static bool decode(const Plain *plain, Message *message) {
    memset(message, 0, sizeof *message);
    Wire wire = wire_reader(plain->bytes, plain->size);
    message->input_schema = fuzzed_game->input;
    return message_wire(&wire, message);
}

// What was read can be written, and reads back as the same.
static void check_round_trip(Message *message) {
    const Plain once = plain_of_message(message);
    Message again;
    assert_true(decode(&once, &again));
    const Plain twice = plain_of_message(&again);
    assert_int_equal(once.size, twice.size);
    assert_memory_equal(once.bytes, twice.bytes, once.size);
}

bool plain_mend(Plain *plain, Message *message) {
    memset(message, 0, sizeof *message);
    Wire wire = wire_reader(plain->bytes, sizeof plain->bytes);
    message->input_schema = fuzzed_game->input;
    message_wire(&wire, message);
    plain->size = wire_size(&wire);
    if (!decode(plain, message)) return false;
    check_round_trip(message);
    return true;
}
