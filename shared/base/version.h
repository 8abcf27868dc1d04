// Defined by the build.
#pragma once

#include <stdint.h>

extern const char TICKWARP_VERSION[];
extern const uint64_t RULES_FINGERPRINT; // A hash of the simulation's source.
