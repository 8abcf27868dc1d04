#include "client/view/input/controls.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

#include "client/view/stats/stat_window.h"
#include "client/view/window.h"
#include "games/arena/rules/state.h"
#include "games/arena/view/input.h"

static_assert((int)BUTTON_MOUSE == (int)SDL_NUM_SCANCODES, "the mouse comes after every key");

enum { SPEED_AUTO = 0, SPEED_SLOWEST = 2, SPEED_FASTEST = 32 };

// One poll. The settings change only after it, so presses within it build on these copies.
typedef struct {
    Controls *controls;
    const Settings *settings;
    const Sight *sight;
    PlatformInput *input;
    bool stale;
    bool tapped[ACTION_COUNT];
    CatchUpMode mode;
    double speed;
    PadPoll pads;
} Poll;

static bool is_held(const Poll *poll, Action action) {
    for (size_t i = 0; i < BINDING_BUTTONS_MAX; i++) {
        const Button button = poll->settings->keys[action].buttons[i];
        if (button != NO_BUTTON && poll->controls->down[button]) return true;
    }
    return false;
}

bool controls_want_scores(const Controls *controls) { return controls->scores_held; }

bool controls_are_covered(const Controls *controls) {
    return controls->overlay && overlay_is_open(controls->overlay);
}

uint16_t controls_aim(const Controls *controls, const Sight *sight) {
    return angle_of(controls->pointer_px.x - sight->pawn_px.x,
                    controls->pointer_px.y - sight->pawn_px.y);
}

// A command that does not fit is dropped whole.
PRINTF_LIKE(2) static void add_command(PlatformInput *input, const char *format, ...) {
    char command[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    const size_t used = strlen(input->commands), room = sizeof input->commands - used;
    if ((size_t)snprintf(input->commands + used, room, "%s%s", used ? "; " : "", command) >= room)
        input->commands[used] = '\0';
}

// The steps are the powers of two, and then auto. A speed between steps goes to the next.
static double step_speed(double speed, bool faster) {
    if (speed == SPEED_AUTO) return faster ? SPEED_AUTO : SPEED_FASTEST;
    int slower = SPEED_SLOWEST;
    for (int step = SPEED_SLOWEST; step <= SPEED_FASTEST; step *= 2) {
        if (faster && step > speed) return step;
        if (step < speed) slower = step;
    }
    return faster ? SPEED_AUTO : MIN(slower, speed);
}

static void open_next_map(Poll *poll) {
    const Path command = path_format("open %s", SHIPPED_MAP_NAMES[poll->sight->next_map]);
    Overlay *overlay = poll->controls->overlay;
    if (overlay && !overlay->menu.lobby.alone)
        menu_confirm_leaving(&overlay->menu, command.text);
    else
        add_command(poll->input, "%s", command.text);
}

static void act(Poll *poll, Action action) {
    poll->tapped[action] = true;
    if (action >= ACTION_WEAPON && action < ACTION_WEAPON + WEAPON_COUNT)
        poll->controls->choice = (WeaponChoice){(Weapon)(action - ACTION_WEAPON), true};
    switch (action) {
    case ACTION_SPECTATE:
        add_command(poll->input, "%s", poll->settings->client.spectate ? "join" : "spectate");
        break;
    case ACTION_CHAT:
        memset(poll->controls->down, 0, sizeof poll->controls->down);
        chat_box_open(&poll->controls->chat);
        break;
    case ACTION_STALL:
        add_command(poll->input, "stall 5s");
        break;
    case ACTION_NEXT_MODE:
        poll->mode = CATCH_UP_MODE_NAMES[poll->mode + 1] ? poll->mode + 1 : 0;
        add_command(poll->input, "set client.catch_up %s", CATCH_UP_MODE_NAMES[poll->mode]);
        break;
    case ACTION_SLOWER:
    case ACTION_FASTER:
        poll->speed = step_speed(poll->speed, action == ACTION_FASTER);
        if (poll->speed == SPEED_AUTO)
            add_command(poll->input, "set client.catch_up_speed auto");
        else
            add_command(poll->input, "set client.catch_up_speed %g", poll->speed);
        break;
    case ACTION_STAT_PACING:
        add_command(poll->input, "stat pacing");
        break;
    case ACTION_STAT_NET:
        add_command(poll->input, "stat net");
        break;
    case ACTION_SERVER_TRAVEL:
        add_command(poll->input, "admin servertravel");
        break;
    case ACTION_SEAMLESS_TRAVEL:
        add_command(poll->input, "admin seamlesstravel");
        break;
    case ACTION_PREPARE_AND_COMMIT:
        add_command(poll->input, "admin preparemapchange; wait 1s; admin commitmapchange");
        break;
    case ACTION_OPEN_NEXT_MAP:
        open_next_map(poll);
        break;
    default: // The rest count by being held or tapped.
        break;
    }
}

// A stale event still updates what is held, but triggers no action.
static void on_button(Poll *poll, int button, bool down) {
    if (button >= BUTTON_COUNT) return;
    const bool pressed = down && !poll->controls->down[button] && !poll->stale;
    poll->controls->down[button] = down;
    if (!pressed) return;
    if (button == SDL_SCANCODE_ESCAPE) poll->input->escape_tapped = true;
    for (Action action = 0; action < ACTION_COUNT; action++)
        if (binding_has(&poll->settings->keys[action], (Button)button)) act(poll, action);
}

static void on_wheel(Poll *poll, int32_t notches) {
    if (notches != 0 && !poll->stale)
        weapon_choice_cycle(&poll->controls->choice, &poll->sight->pawn, notches < 0);
}

static void on_pointer(Controls *controls, int32_t x_px, int32_t y_px) {
    if (controls_are_covered(controls)) return;
    controls->pointer_px = (Point){(float)x_px, (float)y_px};
    controls->pointed = true;
}

// HIDDEN is no sign of being minimised: one comes at start-up. And without a window manager focus
// may never be gained, so the window has it until it is lost.
static void on_window(Poll *poll, uint8_t change) {
    Controls *controls = poll->controls;
    switch (change) {
    case SDL_WINDOWEVENT_FOCUS_LOST:
        controls->unfocused = true;
        memset(controls->down, 0, sizeof controls->down);
        memset(poll->tapped, 0, sizeof poll->tapped);
        controls->last_move = 0;
        break;
    case SDL_WINDOWEVENT_FOCUS_GAINED:
        controls->unfocused = false;
        break;
    case SDL_WINDOWEVENT_MINIMIZED:
        controls->minimised = true;
        break;
    case SDL_WINDOWEVENT_RESTORED:
    case SDL_WINDOWEVENT_MAXIMIZED:
        controls->minimised = false;
        break;
    default:
        break;
    }
}

static void on_event(Poll *poll, const SDL_Event *event) {
    Overlay *overlay = poll->controls->overlay;
    if (overlay && overlay_take(overlay, event, poll->stale, &poll->input->frontend)) return;
    pads_take(&poll->controls->pads, &poll->pads, event);
    switch (event->type) {
    case SDL_QUIT:
        poll->input->closed = true;
        break;
    case SDL_WINDOWEVENT:
        on_window(poll, event->window.event);
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        on_button(poll, (int)event->key.keysym.scancode, event->key.state == SDL_PRESSED);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        on_pointer(poll->controls, event->button.x, event->button.y);
        on_button(poll, BUTTON_MOUSE + event->button.button, event->button.state == SDL_PRESSED);
        break;
    case SDL_MOUSEMOTION:
        on_pointer(poll->controls, event->motion.x, event->motion.y);
        break;
    case SDL_MOUSEWHEEL:
        on_wheel(poll, event->wheel.y);
        break;
    default:
        break;
    }
}

static int axis(const Poll *poll, Action negative, Action positive) {
    return (poll->tapped[positive] || is_held(poll, positive)) -
           (poll->tapped[negative] || is_held(poll, negative));
}

static uint8_t move_of(const Poll *poll) {
    const int x = axis(poll, ACTION_LEFT, ACTION_RIGHT), y = axis(poll, ACTION_UP, ACTION_DOWN);
    if (x == 0 && y == 0) return 0;
    return (uint8_t)(1 + angle_of((float)x, (float)y) * MOVE_DIRECTIONS / AIM_STEPS);
}

// The client polls more often than it ticks, so the briefest move lasts until a tick has been due.
static uint8_t lasting_move(Controls *controls, uint8_t move, int64_t now_us) {
    if (move != 0 && controls->last_move == 0) controls->moved_us = now_us;
    if (move == 0 && controls->polled_us - controls->moved_us <= SECOND_US / TICKS_PER_SECOND)
        move = controls->last_move;
    controls->polled_us = now_us;
    return controls->last_move = move;
}

// A stick that moves through a menu must not move a pawn too.
static void stand_still(PlayerInput *input) {
    *input = (PlayerInput){.held = input_neutral(arena_game.input, input->held)};
}

void controls_poll(Controls *controls, const Settings *settings, const Sight *sight, bool stale,
                   int64_t now_us, PlatformInput *input) {
    *input = (PlatformInput){0};
    if (stale) controls->last_move = 0;
    Poll poll = {.controls = controls,
                 .settings = settings,
                 .sight = sight,
                 .input = input,
                 .stale = stale,
                 .pads = {.settings = settings,
                          .now_us = now_us,
                          .stale = stale,
                          .split = sight->split,
                          .first_choice = &controls->choice,
                          .pawns = {&sight->pawn, &sight->second_pawn}},
                 .mode = settings->client.catch_up,
                 .speed = settings->client.catch_up_speed};
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (stat_window_take(&event, input)) continue;
        window_scale_pointer(&event);
        if (!chat_box_take(&controls->chat, &event, input)) on_event(&poll, &event);
    }
    if (controls->overlay) overlay_end_poll(controls->overlay, &input->frontend);

    *arena_held(&input->first) =
        (ArenaInput){.aim = controls->pointed ? controls_aim(controls, sight) : 0,
                     .move = lasting_move(controls, move_of(&poll), now_us),
                     .weapon = weapon_choice_slot(&controls->choice, &sight->pawn),
                     .fire = is_held(&poll, ACTION_FIRE)};
    arena_presses(&input->first)->fire = poll.tapped[ACTION_FIRE];
    arena_presses(&input->first)->dash = poll.tapped[ACTION_DASH];
    pads_read(&controls->pads, &poll.pads, input);
    if (poll.pads.command) add_command(input, "%s", poll.pads.command);
    if (controls_are_covered(controls)) {
        stand_still(&input->first);
        stand_still(&input->second);
        // Closing stops SDL's text input, which a prompt that has just opened still needs.
        if (controls->overlay->menu.field.open) controls->chat.open = false;
        text_field_close(&controls->chat);
    }
    input->spectate_step =
        (int8_t)(arena_presses(&input->first)->fire - arena_presses(&input->first)->dash);
    controls->scores_held = is_held(&poll, ACTION_SCORES);
    input->focused = !controls->unfocused;
    input->minimised = controls->minimised;
}
