// A server that the player is on or is going to, and whether its key is the one remembered for it.
#pragma once

#include "protocol/encryption.h"
#include "protocol/message.h"
#include "protocol/transport.h"
#include "shared/level/url.h"
#include "shared/log/log.h"

typedef struct {
    Url url;
    char name[sizeof(((Url *)0)->host) + 8]; // For messages.
    AddressList addresses;                   // From the latest look-up of its name.
    Address address; // Where a handshake last succeeded. Its port is 0 until one has.
    bool key_known;
    PublicKey key;
    bool key_changed; // The last Challenge was signed by `new_key`, and not by the stored key.
    PublicKey new_key;
} Destination;

#define NO_ANSWER_REASON "no answer. Is a server running there, and is its UDP port open?"
#define STOPPED_ANSWERING_REASON "it stopped answering"
#define NARROW_PATH_HINT "A VPN or tunnel on the way may have an MTU under 1,200 bytes"
#define NARROW_PATH_REASON "it answers, but its large packets do not arrive. " NARROW_PATH_HINT
// How long a server may answer small packets and deliver no large one, before a client gives up.
#define NARROW_PATH_PATIENCE_US (12 * SECOND_US)

Destination destination_of(const Url *url);
static inline bool destination_is_local(const Destination *destination) {
    return destination->url.host[0] == '\0';
}

// Agrees on session keys with the server, if its Challenge is signed by the right key. As with ssh,
// the first key seen is stored, in a file for each host and port. A different key is refused, and
// the error says how to accept it.
bool destination_trust(Destination *destination, Encryption *encryption, const Challenge *challenge,
                       const Path *data_folder, const Log *log, Error *error);
// Stores `new_key` in place of the old one. Call it only if the player, once warned, agrees.
bool destination_accept_new_key(const Destination *destination, const Path *data_folder,
                                const Log *log, Error *error);
