// Defined by the build.
#pragma once

#include <stdint.h>

extern const char TICKWARP_VERSION[];
// A hash of the source of the engine's simulation and codecs. Each game also has a hash of its own.
extern const uint64_t RULES_FINGERPRINT;
