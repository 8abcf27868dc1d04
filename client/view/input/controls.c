#include "client/view/input/controls.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

#include "client/view/input/key_label.h"
#include "client/view/stats/stat_window.h"
#include "client/view/window.h"

static_assert((int)BUTTON_MOUSE == (int)SDL_NUM_SCANCODES, "the mouse comes after every key");

enum { SPEED_AUTO = 0, SPEED_SLOWEST = 2, SPEED_FASTEST = 32 };

// The state of one poll. Settings change only after the poll, so `mode` and `speed` are copies that
// successive presses update.
typedef struct {
    Controls *controls;
    const Settings *settings;
    const LastFrame *last_frame;
    PlatformInput *input;
    bool stale;
    bool tapped[ENGINE_KEY_COUNT];
    CatchUpMode mode;
    double speed;
    PadPoll pads;
    const Action *actions; // The game's; NULL outside a game.
} Poll;

static bool is_bound(const Poll *poll, const Action *action, Button button) {
    const Binding binding = settings_binding(poll->settings, action);
    return binding_has(&binding, button);
}

static bool is_held(const Poll *poll, const Action *action) {
    const Binding binding = settings_binding(poll->settings, action);
    for (size_t i = 0; i < BINDING_BUTTONS_MAX; i++)
        if (binding.buttons[i] != NO_BUTTON && poll->controls->down[binding.buttons[i]])
            return true;
    return false;
}

bool controls_are_covered(const Controls *controls) {
    return controls->overlay && overlay_is_open(controls->overlay);
}

uint16_t controls_aim(const Controls *controls, const LastFrame *last_frame) {
    return angle_of(controls->pointer_px.x - last_frame->player_px.x,
                    controls->pointer_px.y - last_frame->player_px.y);
}

// A command that does not fit is dropped whole.
PRINTF_LIKE(2) static void add_command(PlatformInput *input, const char *format, ...) {
    char command[160];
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
    const LastFrame *last_frame = poll->last_frame;
    if (!last_frame->view) return;
    const Path command = path_format("open %s%s", last_frame->next_map.text,
                                     game_url_option(last_frame->view->game, poll->settings).text);
    Overlay *overlay = poll->controls->overlay;
    if (overlay && !overlay->menu.lobby.alone)
        menu_confirm_leaving(&overlay->menu, command.text);
    else
        add_command(poll->input, "%s", command.text);
}

static void act(Poll *poll, EngineKey action) {
    poll->tapped[action] = true;
    switch (action) {
    case KEY_SPECTATE:
        add_command(poll->input, "%s", poll->settings->client.spectate ? "join" : "spectate");
        break;
    case KEY_CHAT:
        memset(poll->controls->down, 0, sizeof poll->controls->down);
        chat_box_open(&poll->controls->chat);
        break;
    case KEY_STALL:
        add_command(poll->input, "stall 5s");
        break;
    case KEY_NEXT_MODE:
        // The key leaves out `none`, under which the player never gets control back.
        poll->mode = poll->mode < CATCH_UP_SKIP ? poll->mode + 1 : CATCH_UP_FAST_FORWARD;
        add_command(poll->input, "set client.catch_up %s", CATCH_UP_MODE_NAMES[poll->mode]);
        break;
    case KEY_SLOWER:
    case KEY_FASTER:
        poll->speed = step_speed(poll->speed, action == KEY_FASTER);
        if (poll->speed == SPEED_AUTO)
            add_command(poll->input, "set client.catch_up_speed auto");
        else
            add_command(poll->input, "set client.catch_up_speed %g", poll->speed);
        break;
    case KEY_REWIND:
        if (poll->last_frame->replay.is_rewind || !poll->last_frame->replay.shown)
            add_command(poll->input, "rewind %s", poll->last_frame->replay.shown ? "stop" : "10s");
        break;
    case KEY_STAT_PACING:
        add_command(poll->input, "stat pacing");
        break;
    case KEY_STAT_NET:
        add_command(poll->input, "stat net");
        break;
    case KEY_SERVER_TRAVEL:
        add_command(poll->input, "admin servertravel");
        break;
    case KEY_SEAMLESS_TRAVEL:
        add_command(poll->input, "admin seamlesstravel");
        break;
    case KEY_PREPARE_AND_COMMIT:
        add_command(poll->input, "admin preparemapchange; wait 1s; admin commitmapchange");
        break;
    case KEY_OPEN_NEXT_MAP:
        open_next_map(poll);
        break;
    default: // The other actions are read as held or tapped keys.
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
    for (EngineKey action = 0; action < ENGINE_KEY_COUNT; action++)
        if (is_bound(poll, &ENGINE_ACTIONS[action], (Button)button)) act(poll, action);
    for (int action = 0; action < action_count(poll->actions); action++)
        if (is_bound(poll, &poll->actions[action], (Button)button))
            presses_add(&poll->pads.presses[0], action);
}

static void on_wheel(Poll *poll, Button direction) {
    if (direction == NO_BUTTON) return;
    on_button(poll, direction, true);
    on_button(poll, direction, false);
}

static void on_pointer(Controls *controls, int32_t x_px, int32_t y_px) {
    if (controls_are_covered(controls)) return;
    controls->pointer_px = (Point){(float)x_px, (float)y_px};
    controls->pointed = true;
}

// HIDDEN does not mean minimised, since SDL sends one at start-up. Without a window manager focus
// may never be gained, so the window counts as focused until focus is lost.
static void on_window(Poll *poll, uint8_t change) {
    Controls *controls = poll->controls;
    switch (change) {
    case SDL_WINDOWEVENT_FOCUS_LOST:
        controls->unfocused = true;
        memset(controls->down, 0, sizeof controls->down);
        memset(poll->tapped, 0, sizeof poll->tapped);
        poll->pads.presses[0].count = 0;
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
    if (!poll->stale &&
        replay_controls_take(&poll->controls->replay, event, &poll->input->frontend))
        return;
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
        if (event->button.button <= SDL_BUTTON_X2)
            on_button(poll, BUTTON_MOUSE + event->button.button,
                      event->button.state == SDL_PRESSED);
        break;
    case SDL_MOUSEMOTION:
        on_pointer(poll->controls, event->motion.x, event->motion.y);
        break;
    case SDL_MOUSEWHEEL:
        on_wheel(poll, button_pressed(event));
        break;
    default:
        break;
    }
}

static int axis(const Poll *poll, EngineKey negative, EngineKey positive) {
    return (poll->tapped[positive] || is_held(poll, &ENGINE_ACTIONS[positive])) -
           (poll->tapped[negative] || is_held(poll, &ENGINE_ACTIONS[negative]));
}

static uint8_t move_of(const Poll *poll) {
    const int x = axis(poll, KEY_LEFT, KEY_RIGHT), y = axis(poll, KEY_UP, KEY_DOWN);
    if (x == 0 && y == 0) return 0;
    return (uint8_t)(1 + angle_of((float)x, (float)y) * MOVE_DIRECTIONS / AIM_STEPS);
}

// The client polls more often than it ticks, so a move is held for at least one tick.
static uint8_t lasting_move(Controls *controls, uint8_t move, int64_t now_us) {
    if (move != 0 && controls->last_move == 0) controls->moved_us = now_us;
    if (move == 0 && controls->polled_us - controls->moved_us <= SECOND_US / TICKS_PER_SECOND)
        move = controls->last_move;
    controls->polled_us = now_us;
    return controls->last_move = move;
}

static Input sample(const GameView *view, const PlayerControls *player, Input *last) {
    const Field *schema = view->game->input;
    Input input = input_neutral(schema, *last);
    view->sample_input(player, &input);
    return *last = input_clamped(schema, input);
}

// The game is asked for its input just before and just after each press. Every button or tap that
// the press turns on is counted, so the game needs no code of its own to keep quick presses.
static PlayerInput read_player(const GameView *view, const PlayerControls *player,
                               const Presses *presses, Input *last) {
    const Field *schema = view->game->input;
    PlayerInput input = {0};
    for (int i = 0; i < presses->count; i++) {
        const uint8_t action = presses->actions[i];
        PlayerControls moment = *player;
        moment.held[action] = false;
        const Input before = sample(view, &moment, last);
        moment.held[action] = moment.pressed[action] = true;
        const Input after = sample(view, &moment, last);
        for (const Field *field = schema; field->name; field++)
            if (input_field_is_press(field) && input_get(&after, field) > input_get(&before, field))
                input.presses.bytes[field->offset]++;
    }
    input.held = input_guess(schema, sample(view, player, last));
    return input;
}

static int8_t spectate_step(const Poll *poll) {
    if (!spectates_by_actions(poll->last_frame->view->game))
        return (int8_t)(poll->tapped[KEY_RIGHT] - poll->tapped[KEY_LEFT]);
    const Presses *presses = &poll->pads.presses[0];
    const bool next = memchr(presses->actions, 0, presses->count),
               previous = memchr(presses->actions, 1, presses->count);
    return (int8_t)(next - previous);
}

static void read_players(Poll *poll, PlayerControls players[VIEWPORTS_MAX]) {
    Controls *controls = poll->controls;
    const LastFrame *last_frame = poll->last_frame;
    if (controls->view != last_frame->view) memset(controls->inputs, 0, sizeof controls->inputs);
    controls->view = last_frame->view;
    if (!last_frame->view) return;
    const bool covered = controls_are_covered(controls);
    PlayerInput *inputs[VIEWPORTS_MAX] = {&poll->input->first, &poll->input->second};
    for (int i = 0; i < (last_frame->split ? VIEWPORTS_MAX : 1); i++) {
        players[i].memory = last_frame->memories[i];
        // A stick that moves through a menu must not move the player too.
        if (covered) {
            inputs[i]->held = input_neutral(last_frame->view->game->input, controls->inputs[i]);
            continue;
        }
        *inputs[i] = read_player(last_frame->view, &players[i], &poll->pads.presses[i],
                                 &controls->inputs[i]);
    }
    if (!covered) poll->input->spectate_step = spectate_step(poll);
}

void controls_poll(Controls *controls, const Settings *settings, const LastFrame *last_frame,
                   bool stale, int64_t now_us, PlatformInput *input) {
    *input = (PlatformInput){0};
    if (stale) controls->last_move = 0;
    const Action *actions = last_frame->view ? last_frame->view->game->actions : NULL;
    Poll poll = {.actions = actions,
                 .controls = controls,
                 .settings = settings,
                 .last_frame = last_frame,
                 .input = input,
                 .stale = stale,
                 .pads = {.settings = settings,
                          .now_us = now_us,
                          .stale = stale,
                          .split = last_frame->split,
                          .actions = actions},
                 .mode = settings->client.catch_up,
                 .speed = settings->client.catch_up_speed};
    controls->replay.view = last_frame->replay;
    controls->replay.track_px = last_frame->replay_track_px;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (stat_window_take(&event, input)) continue;
        window_scale_pointer(&event);
        if (!chat_box_take(&controls->chat, &event, input)) on_event(&poll, &event);
    }
    if (controls->overlay) overlay_end_poll(controls->overlay, &input->frontend);

    PlayerControls players[VIEWPORTS_MAX] = {
        {.move = lasting_move(controls, move_of(&poll), now_us),
         .aim = controls->pointed ? controls_aim(controls, last_frame) : 0}};
    for (int action = 0; action < action_count(actions); action++)
        players[0].held[action] = is_held(&poll, &actions[action]);
    pads_read(&controls->pads, &poll.pads, players);
    read_players(&poll, players);
    if (poll.pads.command) add_command(input, "%s", poll.pads.command);
    if (controls_are_covered(controls)) {
        // Closing the chat field would stop SDL's text input, which a newly opened prompt still
        // needs.
        if (controls->overlay->menu.field.open) controls->chat.open = false;
        text_field_close(&controls->chat);
    }
    input->camera_pan = (Vec){axis(&poll, KEY_LEFT, KEY_RIGHT), axis(&poll, KEY_UP, KEY_DOWN)};
    controls->scores_held = is_held(&poll, &ENGINE_ACTIONS[KEY_SCORES]);
    input->focused = !controls->unfocused;
    input->minimised = controls->minimised;
}
