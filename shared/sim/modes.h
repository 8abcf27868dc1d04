// The ways to play a match, which settings, maps and the world all name.
#pragma once

enum { NAME_SIZE = 48 }; // A player's name is at most NAME_SIZE - 1 bytes of UTF-8.

typedef enum { MODE_FREE_FOR_ALL, MODE_TEAMS, MODE_COOP, MODE_COUNT } GameMode;
extern const char *const GAME_MODE_NAMES[]; // It ends with NULL.

typedef enum { TEAM_NONE, TEAM_BLUE, TEAM_RED, TEAM_COUNT } Team;

// A hard bot plays as well as its game can make it. The engine handicaps the others.
typedef enum { BOT_SKILL_EASY, BOT_SKILL_MEDIUM, BOT_SKILL_HARD, BOT_SKILL_COUNT } BotSkill;
extern const char *const BOT_SKILL_NAMES[]; // It ends with NULL.

// A fighter plays to win. A load bot changes its input on every tick, for benchmarks.
typedef enum { BOT_STYLE_FIGHTER, BOT_STYLE_LOAD } BotStyle;
