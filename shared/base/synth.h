// A small synthesiser. It uses only integers, so every machine makes the same bytes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/memory.h"

typedef enum { WAVE_SINE, WAVE_SAW, WAVE_NOISE } Wave;

// A note glides from one pitch to the other as it fades. The pitch of noise is its brightness.
typedef struct {
    Wave wave;
    int32_t from_hz, to_hz, level_percent, length_ms, start_ms;
} Note;

enum { NOTES_MAX = 4 };

// Mixes the notes into a whole WAV file. With `steady`, as for a loop, they do not fade.
Bytes synth_wav(const Note notes[NOTES_MAX], bool steady);
