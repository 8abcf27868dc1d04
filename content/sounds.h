// The sounds that ship, as the tool writes them and the client loads them.
#pragma once

typedef enum {
    SOUND_PULSE, // The first three are in the order of the weapons.
    SOUND_SCATTER,
    SOUND_LAUNCH,
    SOUND_DASH,
    SOUND_IMPACT,
    SOUND_EXPLOSION,
    SOUND_HIT,
    SOUND_HURT,
    SOUND_DEATH,
    SOUND_FRAG,
    SOUND_SPLAT,
    SOUND_PICKUP,
    SOUND_SPAWN,
    SOUND_DOOR_OPEN,
    SOUND_DOOR_SHUT,
    SOUND_CHAT,
    SOUND_ROCKET, // From here on, they loop.
    SOUND_PORTAL,
    SOUND_COUNT
} Sound;

enum { SOUND_FIRST_LOOP = SOUND_ROCKET };

// Each is sounds/NAME.wav.
static const char *const SOUND_NAMES[SOUND_COUNT] = {
    "pulse", "scatter", "launch", "dash",  "impact",    "explosion", "hit",  "hurt",   "death",
    "frag",  "splat",   "pickup", "spawn", "door-open", "door-shut", "chat", "rocket", "portal"};
