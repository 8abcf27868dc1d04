// Bound keys as the player's own keyboard labels them.
#pragma once

#include <SDL.h>

#include "shared/settings/settings.h"

Button button_pressed(const SDL_Event *event); // NO_BUTTON for any other event, and for a repeat.

BindingText key_labels(const Binding *binding);
BindingText key_label(const Settings *settings, Action action); // Of its first key.
BindingText key_label_of_moves(const Settings *settings);       // Such as "WASD".
