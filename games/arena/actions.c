#include "games/arena/actions.h"

const Action ARENA_ACTIONS[ACTION_COUNT + 1] = {
    [ACTION_FIRE] = {"fire", "Fire", "MouseLeft", PAD_RT, .no_key_hint = true},
    [ACTION_DASH] = {"dash", "Dash", "Space, MouseRight, LeftShift, RightShift",
                     .pad = PAD_LT | PAD_A},
    [ACTION_WEAPON + WEAPON_PULSE] = {"pulse", "Pulse gun", "1", .no_key_hint = true},
    [ACTION_WEAPON + WEAPON_SCATTER] = {"scatter", "Scatter gun", "2", .no_key_hint = true},
    [ACTION_WEAPON + WEAPON_ROCKET] = {"rocket", "Rockets", "3", .no_key_hint = true},
    [ACTION_PREVIOUS_WEAPON] = {"previous_weapon", "Previous weapon", "WheelUp", PAD_LB,
                                .no_key_hint = true, .hint = "weapon"},
    [ACTION_NEXT_WEAPON] = {"next_weapon", "Next weapon", "WheelDown", PAD_RB, .no_key_hint = true,
                            .hint = "weapon"},
};
