// Plays each frame's soundscape through SDL2_mixer. With no device it does nothing, quietly.
#pragma once

#include "client/view/world/canvas.h"

enum { AUDIO_VOICES = 12 }; // Of sounds that play once. One more takes the oldest's place.

typedef struct Audio Audio;

// Call it on the main thread, the only one on which SDL 3 may start a subsystem. The device opens
// on another thread, since that may take seconds. SDL2_mixer allows a process only one Audio.
Audio *audio_create(void);
void audio_destroy(Audio *audio);
bool audio_is_open(const Audio *audio);

// After drawing, which places a listener in each viewport. Silent unless the game is live; held
// while paused.
void audio_play(Audio *audio, const Scene *scene, const Point *listeners);
