// The notes of the arena's sounds.
#pragma once

#include "games/arena/content/sounds.h"
#include "shared/base/memory.h"

Bytes synth_sound(ArenaSound sound); // A whole WAV file.
