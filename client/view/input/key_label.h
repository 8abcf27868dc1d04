// Bound keys as the player's own keyboard labels them.
#pragma once

#include <SDL.h>

#include "shared/settings/settings.h"
#include "shared/sim/game.h"

Button button_pressed(const SDL_Event *event); // NO_BUTTON for any other event, and for a repeat.

BindingText action_keys(const Settings *settings, const Action *action);
BindingText action_first_key(const Settings *settings, const Action *action);
BindingText key_label(const Settings *settings, EngineKey key); // Its first key.
BindingText key_label_of_moves(const Settings *settings);       // Such as "WASD".
const char *pad_label(unsigned buttons); // The label of the lowest PadButton bit, or NULL.

static inline const char *action_hint(const Action *action) {
    return action->hint ? action->hint : action->name;
}

// A spectator changes players with the game's first two actions, or else with right and left.
static inline bool spectates_by_actions(const Game *game) {
    return action_count(game->actions) >= 2;
}
