// A server that the player is on or is going to, and whether its key is the one remembered for it.
#pragma once

#include "protocol/identity.h"
#include "protocol/transport.h"
#include "shared/base/log.h"
#include "shared/level/url.h"

typedef struct {
    Url url;
    char name[sizeof(((Url *)0)->host) + 8]; // For people.
    Address address;
    bool key_known;
    PublicKey key;
} Destination;

Destination destination_of(const Url *url);
static inline bool destination_is_local(const Destination *destination) {
    return destination->url.host[0] == '\0';
}

// As ssh does: the first key seen is remembered, in a file for each host and port, and another is
// refused with what to do about it.
bool destination_check_key(Destination *destination, const PublicKey *key, const Path *data_folder,
                           const Log *log, Error *error);
