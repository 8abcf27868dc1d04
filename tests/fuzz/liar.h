// One end of a real game is made to lie. The linker sends every session_send() through here, so a
// lie is told at a chosen point of a handshake or a game, and is sealed with the real keys.
#pragma once

#include "tests/fuzz/messages.h"

// Until liar_end(), that end tells the lies that `feed` lists.
void liar_begin(End end, Feed feed);
// Or it tells none, and the first message of each kind that it sends becomes a seed that starts
// with `story`.
void liar_begin_sowing(End end, Seeds *seeds, uint8_t story);
void liar_end(void);
