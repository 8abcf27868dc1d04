// The loudness of each sound in one frame, as heard by each viewport's listener.
#pragma once

#include "client/view/world/canvas.h"
#include "shared/base/synth.h"

// The engine's sound comes after a game's.
enum { SOUNDS_MAX = EVENT_KINDS_MAX, SOUND_PORTAL = SOUNDS_MAX };

// A sound with no notes and no file is silent.
typedef struct {
    Note notes[NOTES_MAX];
    bool loops; // The sound loops until a frame in which it is not heard.
} Sound;

// A Sound of one note that glides from one pitch to another as it fades.
// clang-format off
#define TONE(from_hz, to_hz, length_ms) {.notes = {{WAVE_SINE, from_hz, to_hz, 35, length_ms, 0}}}
#define NOISE(from_hz, to_hz, length_ms) {.notes = {{WAVE_NOISE, from_hz, to_hz, 35, length_ms, 0}}}
// clang-format on

// From 0 to 1 in each ear.
typedef struct {
    float left, right;
} Loudness;

// Only the nearest source of each sound counts, so many players are no louder than one.
typedef struct {
    Loudness sounds[SOUND_PORTAL + 1];
} Soundscape;

typedef struct {
    Point at;
    uint16_t seat;        // Of the viewport's player; NO_SEAT for a spectator.
    uint16_t event_count; // How many of scene->events to play. It is 0 if they are too old.
    const Sound *sounds;
    Soundscape heard;
} Listener;

// To play a sound at full volume, pass listener->at.
void listener_hear(Listener *listener, int sound, Point at);

// `hear` is GameView.hear, and may be NULL. Loops come from the world as it is now, so a stall
// cannot leave one running or miss its start. The scene must have a world.
Soundscape soundscape_of(const Scene *scene, const Point *listeners, const Sound *sounds,
                         void (*hear)(Listener *listener, const Scene *scene));

static inline bool is_audible(Loudness loudness) { return loudness.left + loudness.right > 0; }

static inline bool sound_loops(const Sound *sounds, int sound) {
    return sound == SOUND_PORTAL || sounds[sound].loops;
}
