// A transport that makes another one worse: --net-sim, and the tests' bad links.
#pragma once

#include "protocol/transport.h"
#include "shared/settings/settings.h"

bool net_sim_is_needed(const LinkFaults *faults); // False if they describe a perfect link.

// Owns `inner`. It reads `faults` for each packet, so they may change between calls.
Transport *net_sim_wrap(Transport *inner, Clock *clock, const LinkFaults *faults, uint64_t seed);
