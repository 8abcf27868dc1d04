// A transport that adds delay, loss and other faults to another, for --net-sim and for tests.
#pragma once

#include "protocol/transport.h"
#include "shared/settings/settings.h"

bool net_sim_is_needed(const LinkFaults *faults); // False if they describe a perfect link.

// Owns `inner`. It reads `faults` for each packet, so they may change between calls.
Transport *net_sim_wrap(Transport *inner, Clock *clock, const LinkFaults *faults, uint64_t seed);
