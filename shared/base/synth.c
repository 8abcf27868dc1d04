#include "shared/base/synth.h"

#include <stdlib.h>

#include "shared/base/random.h"
#include "shared/base/util.h"
#include "shared/base/wire.h"

enum { RATE_HZ = 22050, FULL = 1 << 15, ATTACK_SAMPLES = 44, HEADER_SIZE = 44 };

typedef struct {
    int64_t phase; // One cycle runs from 0 to RATE_HZ.
    int64_t noise_from, noise_to;
    Random random;
} Oscillator;

// From -FULL to FULL.
static int64_t oscillate(Oscillator *oscillator, Wave wave, int64_t pitch_hz) {
    oscillator->phase += pitch_hz;
    if (oscillator->phase >= RATE_HZ) {
        oscillator->phase -= RATE_HZ;
        oscillator->noise_from = oscillator->noise_to;
        oscillator->noise_to = random_between(&oscillator->random, -FULL, FULL);
    }
    const int64_t ramp = 2 * FULL * oscillator->phase / RATE_HZ - FULL;
    if (wave == WAVE_SAW) return ramp;
    if (wave == WAVE_SINE) return 4 * ramp * (FULL - llabs(ramp)) / FULL; // Two parabolas.
    return oscillator->noise_from +
           (oscillator->noise_to - oscillator->noise_from) * oscillator->phase / RATE_HZ;
}

static int32_t samples_in(int32_t length_ms) { return length_ms * RATE_HZ / 1000; }

static void add_note(int32_t *mix, const Note *note, bool steady) {
    Oscillator oscillator = {.random = {(uint64_t)note->from_hz}};
    const int64_t count = samples_in(note->length_ms);
    for (int64_t i = 0; i < count; i++) {
        const int64_t left = FULL * (count - i) / count, decay = left * left / FULL;
        const int64_t pitch_hz = note->to_hz + (note->from_hz - note->to_hz) * decay / FULL;
        const int64_t envelope = steady ? FULL : decay * MIN(i, ATTACK_SAMPLES) / ATTACK_SAMPLES;
        const int64_t value = oscillate(&oscillator, note->wave, pitch_hz) * envelope / FULL;
        mix[samples_in(note->start_ms) + i] += (int32_t)(value * note->level_percent / 100);
    }
}

static void put_16(Wire *wire, uint16_t value) { wire_range(wire, value, 0, UINT16_MAX); }
static void put_32(Wire *wire, uint32_t value) { wire_range(wire, value, 0, UINT32_MAX); }

static void put_header(Wire *wire, uint32_t data_size) {
    wire_bytes(wire, (uint8_t[]){"RIFF"}, 4);
    put_32(wire, HEADER_SIZE - 8 + data_size);
    wire_bytes(wire, (uint8_t[]){"WAVEfmt "}, 8);
    put_32(wire, 16); // The size of the format, which is PCM in one channel of 16 bits.
    put_16(wire, 1);
    put_16(wire, 1);
    put_32(wire, RATE_HZ);
    put_32(wire, RATE_HZ * sizeof(int16_t));
    put_16(wire, sizeof(int16_t));
    put_16(wire, 16);
    wire_bytes(wire, (uint8_t[]){"data"}, 4);
    put_32(wire, data_size);
}

Bytes synth_wav(const Note notes[NOTES_MAX], bool steady) {
    uint32_t count = 0;
    for (const Note *note = notes; note < notes + NOTES_MAX; note++)
        count = MAX(count, (uint32_t)samples_in(note->start_ms + note->length_ms));
    int32_t *mix = NEW(int32_t, count);
    for (const Note *note = notes; note < notes + NOTES_MAX; note++)
        add_note(mix, note, steady);

    const Bytes wav = bytes_alloc(HEADER_SIZE + count * sizeof(int16_t));
    Wire wire = wire_writer(wav.data, wav.size);
    put_header(&wire, count * (uint32_t)sizeof(int16_t));
    for (uint32_t i = 0; i < count; i++)
        put_16(&wire, (uint16_t)CLAMP(mix[i], INT16_MIN, INT16_MAX));
    memory_free(mix);
    return wav;
}
