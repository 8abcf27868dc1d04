// Defined by the build.
#pragma once

#include <stdint.h>

extern const char TICKWARP_VERSION[];
// A hash of the source of the simulation and the codecs, from scripts/fingerprint.
extern const uint64_t RULES_FINGERPRINT;
