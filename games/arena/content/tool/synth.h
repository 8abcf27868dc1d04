// Synthesises the sounds. It uses only integers, so every machine makes the same bytes.
#pragma once

#include "games/arena/content/sounds.h"
#include "shared/base/memory.h"

Bytes synth_wav(Sound sound); // A whole WAV file.
