// What keys and mouse buttons can be bound to, and their names in the settings.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "games/arena/rules/weapon_kinds.h"
#include "shared/base/error.h"

// Each has a row in the table of settings, which gives its name and its usual keys.
typedef enum {
    ACTION_UP,
    ACTION_DOWN,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_FIRE,
    ACTION_DASH,
    ACTION_SCORES,
    ACTION_CHAT,
    ACTION_WEAPON, // The first of one for each.
    ACTION_SPECTATE = ACTION_WEAPON + WEAPON_COUNT,
    ACTION_STALL,
    ACTION_NEXT_MODE,
    ACTION_SLOWER,
    ACTION_FASTER,
    ACTION_STAT_PACING,
    ACTION_STAT_NET,
    ACTION_SERVER_TRAVEL,
    ACTION_SEAMLESS_TRAVEL,
    ACTION_PREPARE_AND_COMMIT,
    ACTION_OPEN_NEXT_MAP,
    ACTION_CONSOLE,
    ACTION_FULL_SCREEN,
    ACTION_COUNT
} Action;

// A key is its USB usage code, as SDL's scancodes are: a place on the keyboard, so that WASD keeps
// its shape on any layout. The mouse's buttons are numbered after the keys.
typedef uint16_t Button;
enum { NO_BUTTON = 0, BUTTON_MOUSE = 512, BUTTON_COUNT = BUTTON_MOUSE + 6 };

enum { BINDING_BUTTONS_MAX = 4 };

typedef struct {
    Button buttons[BINDING_BUTTONS_MAX]; // Those in use come first.
} Binding;

typedef struct {
    char text[96];
} BindingText;

const char *button_name(Button button); // As on a US keyboard; NULL if it cannot be bound.
bool binding_has(const Binding *binding, Button button);
// "W, Up", or "none".
bool binding_parse(const char *text, Binding *binding, Error *error);
BindingText binding_text(const Binding *binding);
