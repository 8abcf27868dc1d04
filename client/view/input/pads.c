#include "client/view/input/pads.h"

#include <math.h>

#include "client/view/world/stage.h"
#include "games/arena/view/input.h"
#include "shared/geometry/fixed.h"

#define JOIN_PATIENCE_US (SECOND_US / 2) // For the viewport to appear.
#define LEAVE_HOLD_US SECOND_US // So that a slip of the thumb does not cost a seat and its score.

enum {
    // Two thresholds, so that a trigger which rests near one does not chatter.
    TRIGGER_PRESS = SDL_JOYSTICK_AXIS_MAX * 30 / 100,
    TRIGGER_RELEASE = SDL_JOYSTICK_AXIS_MAX * 20 / 100,
    // A stick that is let go springs past its centre, which must not turn the player round.
    AIM_EXTRA_DEAD_PERCENT = 15,
    CLAIM_TILT = SDL_JOYSTICK_AXIS_MAX / 2, // More than any stick drifts.
};

void pads_start(void) { SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); }

static void hand_over(PadPlayer *player, SDL_GameController *pad) {
    *player = (PadPlayer){.pad = pad, .aim = player->aim};
}

// SDL keeps the list of open ones, and closes what is left of it when it quits.
static void unplug(Pads *pads, SDL_GameController *pad) {
    for (PadPlayer *player = pads->players; player < pads->players + VIEWPORTS_MAX; player++)
        if (player->pad == pad) hand_over(player, NULL);
    SDL_GameControllerClose(pad);
    pads->plugged_count--;
}

// A pad that nobody holds goes to a second player who has none, or else to the first.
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
    pads->second_choice = (WeaponChoice){0};
    pads->joining_until_us = poll->now_us + JOIN_PATIENCE_US;
    poll->command = "addplayer";
}

static WeaponChoice *choice_of(Pads *pads, const PadPoll *poll, uint8_t holder) {
    return holder == 0 ? poll->first_choice : &pads->second_choice;
}

static void press(Pads *pads, PadPoll *poll, SDL_GameController *pad, uint8_t button) {
    if (button == SDL_CONTROLLER_BUTTON_BACK) {
        press_back(pads, poll, pad);
        return;
    }
    const uint8_t holder = claim(pads, poll, pad);
    const bool forward = button == SDL_CONTROLLER_BUTTON_RIGHTSHOULDER;
    if (forward || button == SDL_CONTROLLER_BUTTON_LEFTSHOULDER)
        weapon_choice_cycle(choice_of(pads, poll, holder), poll->pawns[holder], forward);
    pads->players[holder].dash_tapped |= button == SDL_CONTROLLER_BUTTON_A;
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

// The dead zone is round, so that it bends no direction. The y axis follows the x axis.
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

static void read_pad(PadPlayer *player, const PadPoll *poll, PlayerInput *input) {
    SDL_GameController *pad = player->pad;
    if (!pad) return;
    const int32_t dead_percent = poll->settings->client.pad_dead_zone_percent;
    uint16_t heading;
    const bool moves = read_stick(pad, SDL_CONTROLLER_AXIS_LEFTX, dead_percent, &heading);
    if (moves) arena_held(input)->move = move_of_angle(heading);
    player->aims |= read_stick(pad, SDL_CONTROLLER_AXIS_RIGHTX,
                               dead_percent + AIM_EXTRA_DEAD_PERCENT, &player->aim);
    if (player->aims) arena_held(input)->aim = player->aim;

    const bool fired = read_trigger(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, &player->fires);
    const bool dashed = read_trigger(pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT, &player->dashes);
    arena_held(input)->fire |= player->fires;
    arena_presses(input)->fire |= fired && !poll->stale;
    arena_presses(input)->dash |= (dashed && !poll->stale) || player->dash_tapped;
    player->dash_tapped = false;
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

void pads_read(Pads *pads, PadPoll *poll, PlatformInput *input) {
    read_pad(&pads->players[0], poll, &input->first);
    watch_for_leaving(pads, poll);
    if (!poll->split) return;
    *arena_held(&input->second) =
        (ArenaInput){.aim = pads->players[1].aim,
                     .weapon = weapon_choice_slot(&pads->second_choice, poll->pawns[1])};
    read_pad(&pads->players[1], poll, &input->second);
}

PadUse pads_use(const Pads *pads, uint8_t viewport) {
    const PadPlayer *player = &pads->players[viewport];
    if (viewport > 0) return player->pad ? PAD_IN_USE : PAD_WANTED;
    if (player->aims) return PAD_IN_USE;
    return pads->plugged_count > 0 ? PAD_AT_HAND : PAD_NONE;
}
