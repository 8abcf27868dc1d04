#include "games/arena/content/tool/synth.h"

#include "shared/base/synth.h"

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
    [SOUND_ROCKET] = {{WAVE_NOISE, 900, 900, 24, 600, 0}, {WAVE_SAW, 70, 70, 7, 600, 0}},
};

Bytes synth_sound(ArenaSound sound) {
    return synth_wav((sound < SOUND_DASH ? SHOTS : SCORES)[sound], sound == SOUND_ROCKET);
}
