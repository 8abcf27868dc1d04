// Answers the probes of LAN discovery (protocol/discovery.h). It runs on a thread of its own, so it
// costs a tick no system call, and the ping that a player sees includes no wait for the next tick.
#pragma once

#include "shared/log/log.h"
#include "shared/settings/settings.h"
#include "shared/sim/world.h"
#include "shared/system/address.h"
#include "shared/system/clock.h"

typedef struct LanResponder LanResponder;

// It answers only those who can reach `bound`, the game's address. Returns NULL, which the other
// functions accept, if server.lan is off, the game is private, or the port cannot be opened.
LanResponder *lan_responder_create(Address bound, const Settings *settings, Clock *clock,
                                   const Log *log);
void lan_responder_destroy(LanResponder *responder);
// Call it after each pass of the server, whose next pass is at `wake_us`.
void lan_responder_update(LanResponder *responder, const World *world, int64_t wake_us);
