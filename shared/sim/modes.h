// The ways to play a match, which settings, maps and the world all name.
#pragma once

enum { NAME_SIZE = 48 }; // A player's name is at most NAME_SIZE - 1 bytes of UTF-8.

typedef enum { MODE_FREE_FOR_ALL, MODE_TEAMS, MODE_COOP, MODE_COUNT } GameMode;
extern const char *const GAME_MODE_NAMES[]; // It ends with NULL.

// A fighter plays to win. A load bot changes its input on every tick, for benchmarks.
typedef enum { BOT_STYLE_FIGHTER, BOT_STYLE_LOAD } BotStyle;
