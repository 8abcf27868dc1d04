#include "games/arena/content/tool/synth.h"

#include <stdlib.h>

#include "shared/base/random.h"
#include "shared/base/util.h"
#include "shared/base/wire.h"

enum { RATE_HZ = 22050, FULL = 1 << 15, ATTACK_SAMPLES = 44, NOTES_MAX = 4, HEADER_SIZE = 44 };

typedef enum { WAVE_SINE, WAVE_SAW, WAVE_NOISE } Wave;

// It glides from one pitch to the other as it dies away. The pitch of noise is its brightness.
typedef struct {
    Wave wave;
    int32_t from_hz, to_hz, level_percent, length_ms, start_ms;
} Note;

static const Note SHOTS[][NOTES_MAX] = {
    [WEAPON_PULSE] = {{WAVE_SINE, 1500, 260, 30, 130, 0}, {WAVE_SAW, 760, 130, 10, 90, 0}},
    [WEAPON_SCATTER] = {{WAVE_NOISE, 7000, 700, 55, 260, 0}, {WAVE_SINE, 190, 50, 40, 160, 0}},
    [WEAPON_ROCKET] = {{WAVE_NOISE, 600, 3200, 45, 400, 0}, {WAVE_SINE, 140, 45, 45, 220, 0}},
};
ASSERT_ROW_PER_WEAPON(SHOTS);

// The notes of a loop hold steady, and last a whole number of cycles so that it has no seam.
static const Note SCORES[SOUND_COUNT][NOTES_MAX] = {
    [SOUND_DASH] = {{WAVE_NOISE, 900, 6000, 25, 220, 0}, {WAVE_SINE, 180, 520, 14, 160, 0}},
    [SOUND_IMPACT] = {{WAVE_NOISE, 5000, 1500, 14, 60, 0}},
    [SOUND_EXPLOSION] = {{WAVE_NOISE, 1400, 120, 55, 900, 0},
                         {WAVE_SINE, 110, 28, 40, 600, 0},
                         {WAVE_NOISE, 8000, 2000, 15, 120, 0}},
    [SOUND_HIT] = {{WAVE_SINE, 1760, 1700, 24, 70, 0}, {WAVE_SINE, 2640, 2560, 10, 45, 0}},
    [SOUND_HURT] = {{WAVE_SAW, 170, 70, 32, 190, 0}, {WAVE_NOISE, 1800, 400, 30, 120, 0}},
    [SOUND_DEATH] = {{WAVE_SAW, 440, 45, 26, 550, 0}, {WAVE_NOISE, 3500, 250, 45, 450, 0}},
    [SOUND_FRAG] = {{WAVE_SINE, 880, 880, 28, 140, 0},
                    {WAVE_SINE, 1319, 1319, 28, 360, 80},
                    {WAVE_SINE, 2637, 2637, 8, 240, 80}},
    [SOUND_SPLAT] = {{WAVE_SINE, 620, 110, 22, 120, 0}, {WAVE_NOISE, 2600, 500, 22, 140, 0}},
    [SOUND_PICKUP] = {{WAVE_SINE, 659, 659, 26, 110, 0},
                      {WAVE_SINE, 831, 831, 26, 110, 55},
                      {WAVE_SINE, 988, 988, 26, 220, 110}},
    [SOUND_SPAWN] = {{WAVE_SINE, 220, 880, 22, 420, 0}, {WAVE_SINE, 330, 1320, 14, 380, 50}},
    [SOUND_DOOR_OPEN] = {{WAVE_NOISE, 2400, 500, 26, 90, 0},
                         {WAVE_SAW, 55, 130, 20, 480, 40},
                         {WAVE_NOISE, 500, 4200, 22, 460, 60}},
    [SOUND_DOOR_SHUT] = {{WAVE_SAW, 140, 60, 18, 330, 0},
                         {WAVE_SINE, 95, 38, 55, 420, 270},
                         {WAVE_NOISE, 2200, 200, 36, 260, 270}},
    [SOUND_CHAT] = {{WAVE_SINE, 1047, 1047, 18, 70, 0}, {WAVE_SINE, 1397, 1397, 18, 130, 60}},
    [SOUND_ROCKET] = {{WAVE_NOISE, 900, 900, 24, 600, 0}, {WAVE_SAW, 70, 70, 7, 600, 0}},
    [SOUND_PORTAL] = {{WAVE_SINE, 110, 110, 12, 1000, 0},
                      {WAVE_SINE, 112, 112, 7, 1000, 0},
                      {WAVE_SINE, 330, 330, 4, 1000, 0},
                      {WAVE_SINE, 441, 441, 3, 1000, 0}},
};

typedef struct {
    int64_t phase; // A cycle is RATE_HZ.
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

Bytes synth_wav(Sound sound) {
    const Note *notes = (sound < SOUND_DASH ? SHOTS : SCORES)[sound];
    uint32_t count = 0;
    for (const Note *note = notes; note < notes + NOTES_MAX; note++)
        count = MAX(count, (uint32_t)samples_in(note->start_ms + note->length_ms));
    int32_t *mix = NEW(int32_t, count);
    for (const Note *note = notes; note < notes + NOTES_MAX; note++)
        add_note(mix, note, (int)sound >= SOUND_FIRST_LOOP);

    const Bytes wav = bytes_alloc(HEADER_SIZE + count * sizeof(int16_t));
    Wire wire = wire_writer(wav.data, wav.size);
    put_header(&wire, count * (uint32_t)sizeof(int16_t));
    for (uint32_t i = 0; i < count; i++)
        put_16(&wire, (uint16_t)CLAMP(mix[i], INT16_MIN, INT16_MAX));
    memory_free(mix);
    return wav;
}
