#include "client/view/input/pads.h"

#include <math.h>

#include "shared/geometry/fixed.h"

#define JOIN_TIMEOUT_US (SECOND_US / 2) // For the viewport to appear.
#define LEAVE_HOLD_US SECOND_US // So that an accidental press does not lose a seat and its score.

enum {
    // Two thresholds, so that a trigger which rests near one does not chatter.
    TRIGGER_PRESS = SDL_JOYSTICK_AXIS_MAX * 30 / 100,
    TRIGGER_RELEASE = SDL_JOYSTICK_AXIS_MAX * 20 / 100,
    // A released stick springs past its centre, which must not turn the player round.
    AIM_EXTRA_DEAD_PERCENT = 15,
    CLAIM_TILT = SDL_JOYSTICK_AXIS_MAX / 2, // More than any stick drifts.
};

static const PadButton GAME_BUTTONS[SDL_CONTROLLER_BUTTON_MAX] = {
    [SDL_CONTROLLER_BUTTON_A] = PAD_A,
    [SDL_CONTROLLER_BUTTON_B] = PAD_B,
    [SDL_CONTROLLER_BUTTON_X] = PAD_X,
    [SDL_CONTROLLER_BUTTON_LEFTSHOULDER] = PAD_LB,
    [SDL_CONTROLLER_BUTTON_RIGHTSHOULDER] = PAD_RB};

void pads_start(void) { SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); }

static void hand_over(PadPlayer *player, SDL_GameController *pad) {
    *player = (PadPlayer){.pad = pad, .aim = player->aim};
}

// SDL tracks the open gamepads, and closes those that remain when it quits.
static void unplug(Pads *pads, SDL_GameController *pad) {
    for (PadPlayer *player = pads->players; player < pads->players + VIEWPORTS_MAX; player++)
        if (player->pad == pad) hand_over(player, NULL);
    SDL_GameControllerClose(pad);
    pads->plugged_count--;
}

// An unassigned pad goes to the second player if they have none, and otherwise to the first.
static uint8_t claim(Pads *pads, const PadPoll *poll, SDL_GameController *pad) {
    PadPlayer *first = &pads->players[0], *second = &pads->players[1];
    const bool two = poll->split || poll->now_us < pads->joining_until_us;
    const uint8_t holder = two && (second->pad == pad || (!second->pad && first->pad != pad));
    if (pads->players[holder].pad != pad) hand_over(&pads->players[holder], pad);
    if (holder == 0 && second->pad == pad) hand_over(second, NULL);
    return holder;
}

static void press_back(Pads *pads, PadPoll *poll, SDL_GameController *pad) {
    PadPlayer *first = &pads->players[0], *second = &pads->players[1];
    if (poll->split && second->pad) {
        if (second->pad == pad) pads->leave_at_us = poll->now_us + LEAVE_HOLD_US;
        return;
    }
    if (first->pad == pad) hand_over(first, NULL);
    hand_over(second, pad);
    if (poll->split) return;
    pads->joining_until_us = poll->now_us + JOIN_TIMEOUT_US;
    poll->command = "addplayer";
}

static void press_actions(PadPoll *poll, int holder, unsigned buttons) {
    for (int action = 0; action < action_count(poll->actions); action++)
        if (poll->actions[action].pad & buttons) presses_add(&poll->presses[holder], action);
}

static void press(Pads *pads, PadPoll *poll, SDL_GameController *pad, uint8_t button) {
    if (button == SDL_CONTROLLER_BUTTON_BACK) {
        press_back(pads, poll, pad);
        return;
    }
    const uint8_t holder = claim(pads, poll, pad);
    if (button < COUNT_OF(GAME_BUTTONS)) press_actions(poll, holder, GAME_BUTTONS[button]);
}

void pads_take(Pads *pads, PadPoll *poll, const SDL_Event *event) {
    SDL_GameController *pad;
    switch (event->type) {
    case SDL_CONTROLLERDEVICEADDED:
        pads->plugged_count += SDL_GameControllerOpen(event->cdevice.which) != NULL;
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        if ((pad = SDL_GameControllerFromInstanceID(event->cdevice.which))) unplug(pads, pad);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
        pad = SDL_GameControllerFromInstanceID(event->cbutton.which);
        if (pad && !poll->stale) press(pads, poll, pad, event->cbutton.button);
        break;
    case SDL_CONTROLLERAXISMOTION:
        pad = SDL_GameControllerFromInstanceID(event->caxis.which);
        if (pad && abs(event->caxis.value) > CLAIM_TILT) claim(pads, poll, pad);
        break;
    case SDL_MOUSEMOTION:
        pads->players[0].aims = false;
        break;
    default:
        break;
    }
}

// The dead zone is round, so that it distorts no direction. The y axis is `x_axis` + 1.
static bool read_stick(SDL_GameController *pad, SDL_GameControllerAxis x_axis, int32_t dead_percent,
                       uint16_t *angle) {
    const float x = SDL_GameControllerGetAxis(pad, x_axis),
                y = SDL_GameControllerGetAxis(pad, x_axis + 1);
    if (100 * hypotf(x, y) <= (float)(dead_percent * SDL_JOYSTICK_AXIS_MAX)) return false;
    *angle = angle_of(x, y);
    return true;
}

// Says whether it has just been pulled.
static bool read_trigger(SDL_GameController *pad, SDL_GameControllerAxis axis, bool *down) {
    const bool was_down = *down;
    *down = SDL_GameControllerGetAxis(pad, axis) > (was_down ? TRIGGER_RELEASE : TRIGGER_PRESS);
    return *down && !was_down;
}

static void read_pad(PadPlayer *player, PadPoll *poll, int holder, PlayerControls *controls) {
    SDL_GameController *pad = player->pad;
    if (!pad) return;
    const int32_t dead_percent = poll->settings->client.pad_dead_zone_percent;
    uint16_t heading;
    const bool moves = read_stick(pad, SDL_CONTROLLER_AXIS_LEFTX, dead_percent, &heading);
    if (moves) controls->move = move_of_angle(heading);
    player->aims |= read_stick(pad, SDL_CONTROLLER_AXIS_RIGHTX,
                               dead_percent + AIM_EXTRA_DEAD_PERCENT, &player->aim);
    if (player->aims) controls->aim = player->aim;

    const bool right = read_trigger(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, &player->right_trigger);
    const bool left = read_trigger(pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT, &player->left_trigger);
    if (!poll->stale) press_actions(poll, holder, (right ? PAD_RT : 0u) | (left ? PAD_LT : 0u));
    unsigned held = (player->right_trigger ? PAD_RT : 0u) | (player->left_trigger ? PAD_LT : 0u);
    for (SDL_GameControllerButton button = 0; button < SDL_CONTROLLER_BUTTON_MAX; button++)
        if (SDL_GameControllerGetButton(pad, button)) held |= GAME_BUTTONS[button];
    for (int action = 0; action < action_count(poll->actions); action++)
        controls->held[action] |= (poll->actions[action].pad & held) != 0;
    player->wants_scores = SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_Y);
}

static void watch_for_leaving(Pads *pads, PadPoll *poll) {
    SDL_GameController *pad = pads->players[1].pad;
    if (!poll->split || !pad || !SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_BACK))
        pads->leave_at_us = 0;
    if (pads->leave_at_us == 0 || poll->now_us < pads->leave_at_us) return;
    pads->leave_at_us = 0;
    poll->command = "removeplayer";
}

void pads_read(Pads *pads, PadPoll *poll, PlayerControls players[VIEWPORTS_MAX]) {
    read_pad(&pads->players[0], poll, 0, &players[0]);
    watch_for_leaving(pads, poll);
    if (!poll->split) return;
    players[1].aim = pads->players[1].aim;
    read_pad(&pads->players[1], poll, 1, &players[1]);
}

PadUse pads_use(const Pads *pads, uint8_t viewport) {
    const PadPlayer *player = &pads->players[viewport];
    if (viewport > 0) return player->pad ? PAD_IN_USE : PAD_WANTED;
    if (player->aims) return PAD_IN_USE;
    return pads->plugged_count > 0 ? PAD_AT_HAND : PAD_NONE;
}
