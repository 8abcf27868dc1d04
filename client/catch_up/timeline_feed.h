// Tells the client's timeline (shared/stats/timeline.h) what the catch-up is doing.
#pragma once

#include "client/catch_up/catch_up.h"
#include "client/net/connection.h"

// `message` is what session_read() made of a packet of `size` bytes.
void timeline_feed_message(Timeline *timeline, const Message *message, size_t size,
                           int64_t arrived_us);
// Call these before and after catch_up_tick(). The timeline starts once the game is live.
void timeline_feed_before_step(Timeline *timeline, const CatchUp *catch_up, const Replica *replica,
                               const Connection *connection, const CatchUpPass *pass);
void timeline_feed_after_step(Timeline *timeline, const CatchUp *catch_up, const Replica *replica,
                              const CatchUpPass *pass);
