// Messages from an input's bytes.
#pragma once

#include "protocol/session.h"
#include "tests/fuzz/fuzz.h"

enum { PLAIN_SIZE_MAX = PACKET_SIZE_MAX - ENCRYPTION_OVERHEAD };

typedef struct {
    uint8_t bytes[PLAIN_SIZE_MAX];
    size_t size;
} Plain;

Plain plain_of_message(Message *message);
Plain plain_of_feed(Feed feed);

// Few mutations leave a message as long as its fields say, so this cuts it, or fills it with zeros,
// to fit. `*message` points into it. False if a field is out of range.
bool plain_mend(Plain *plain, Message *message);
