// The sounds that ship, as the tool writes them and the client loads them.
#pragma once

#include "games/arena/rules/weapon_kinds.h"
#include "shared/system/files.h"

typedef enum {
    SOUND_SHOT, // The first of one for each weapon.
    SOUND_DASH = SOUND_SHOT + WEAPON_COUNT,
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
    SOUND_ROCKET, // It loops.
    SOUND_COUNT
} ArenaSound;

// In the arena's content folder.
static inline Path sound_file(ArenaSound sound) {
    static const char *const NAMES[SOUND_COUNT] = {[SOUND_DASH] = "dash",
                                                   "impact",
                                                   "explosion",
                                                   "hit",
                                                   "hurt",
                                                   "death",
                                                   "frag",
                                                   "splat",
                                                   "pickup",
                                                   "spawn",
                                                   "door-open",
                                                   "door-shut",
                                                   "rocket"};
    return sound < SOUND_DASH ? path_format("sounds/shot-%s.wav", WEAPON_LABELS[sound].name)
                              : path_format("sounds/%s.wav", NAMES[sound]);
}
