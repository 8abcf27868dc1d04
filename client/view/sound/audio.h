// Plays each frame's soundscape through SDL2_mixer. Without an audio device it does nothing.
#pragma once

#include "client/view/world/canvas.h"

// Channels for one-shot sounds. When all are busy, the oldest is replaced.
enum { AUDIO_VOICES = 12 };

typedef struct Audio Audio;

// Call it on the main thread, the only one on which SDL 3 may start a subsystem. The device opens
// on another thread, since that may take seconds. SDL2_mixer allows a process only one Audio.
Audio *audio_create(void);
void audio_destroy(Audio *audio);
bool audio_is_open(const Audio *audio);

// Call it after drawing, which places a listener in each viewport. Sounds stop unless the game is
// live, and pause while it is paused.
void audio_play(Audio *audio, const Scene *scene, const Point *listeners);
