#include "client/view/hud/key_line.h"

#include <stdio.h>

#include "client/view/game_view.h"
#include "client/view/input/key_label.h"

enum { ROW_HEIGHT = 17, PADDING = 3, WORD_GAP = 5, KEY_GAP = 12 };

// Letters come in whole pixels, so a row's width is no simple function of its scale.
#define SHRINK 0.95f
enum { SHRINKS_MAX = 22 }; // To a third of the size.

typedef struct {
    const char *key, *action, *value;
} KeyHint;

typedef struct {
    const KeyHint *hints;
    size_t count;
} KeyGroup;

static const KeyHint JOIN = {"Gamepad Back", "second player", ""};

typedef float Writer(const Ui *ui, float x, float y, TextStyle style, const char *text);

static float measure(const Ui *ui, float x, float y, TextStyle style, const char *text) {
    (void)x;
    (void)y;
    return ui_text_width(ui, style, text);
}

// Returns the width, so that one layout serves both to measure and to draw.
static float lay_out(const Ui *ui, KeyGroup group, float left, float y, Writer *write) {
    float x = left;
    for (size_t i = 0; i < group.count; i++) {
        const KeyHint *hint = &group.hints[i];
        x += write(ui, x, y, BOLD(12, COLOUR_TEXT), hint->key) + WORD_GAP;
        x += write(ui, x, y, REGULAR(12, COLOUR_MUTED), hint->action) + WORD_GAP;
        x += write(ui, x, y, BOLD(12, COLOUR_WARP), hint->value) + KEY_GAP;
    }
    return x - KEY_GAP - left;
}

// Centred. A row that is too wide, as in a wide font or with long names of keys, is drawn smaller.
static void draw_row(const Ui *ui, KeyGroup group, float y) {
    Ui fitted = *ui;
    float width = lay_out(&fitted, group, 0, 0, measure);
    for (int i = 0; i < SHRINKS_MAX && width > fitted.width - UI_MARGIN; i++) {
        fitted = ui_scaled(&fitted, SHRINK * fitted.px_per_point);
        width = lay_out(&fitted, group, 0, 0, measure);
    }
    lay_out(&fitted, group, (fitted.width - width) / 2, y * ui->px_per_point / fitted.px_per_point,
            ui_text);
}

// Side by side if the window is wide enough, and otherwise one over the other, as the halves of a
// split screen always are, so that their gauges line up.
static float draw_groups(const Ui *ui, const Scene *scene, KeyGroup first, KeyGroup second) {
    const float first_width = lay_out(ui, first, 0, 0, measure);
    const float second_width = lay_out(ui, second, 0, 0, measure);
    const float spare = ui->width - first_width - KEY_GAP - second_width;
    const bool stacked = spare < UI_MARGIN || scene->split;
    const float height = (stacked ? 2.0f : 1.0f) * ROW_HEIGHT + 2 * PADDING;
    const float last_y = ui->height - PADDING - ROW_HEIGHT / 2.0f;
    ui_fill(ui, (Box){0, ui->height - height, ui->width, height}, COLOUR_BACKDROP);
    if (stacked) {
        draw_row(ui, first, last_y - ROW_HEIGHT);
        draw_row(ui, second, last_y);
    } else {
        lay_out(ui, first, spare / 2, last_y, ui_text);
        lay_out(ui, second, spare / 2 + first_width + KEY_GAP, last_y, ui_text);
    }
    return height;
}

static float draw_pad_line(const Ui *ui, const Scene *scene) {
    const Game *game = scene->world->game;
    KeyHint play[GAME_ACTIONS_MAX + 2] = {0};
    play[0] =
        game_aims(game) ? (KeyHint){"Sticks", "move, aim", ""} : (KeyHint){"Stick", "move", ""};
    char buttons[GAME_ACTIONS_MAX + 1][64] = {""};
    size_t count = 1;
    for (const Action *action = game->actions; action && action->name; action++) {
        const char *button = pad_label(action->pad);
        if (!button) continue;
        // Neighbours with the same hint are listed together, as in "LB RB turn".
        if (count == 1 || strcmp(play[count - 1].action, action_hint(action)) != 0) {
            play[count] = (KeyHint){buttons[count], action_hint(action), ""};
            count++;
        }
        const size_t used = strlen(buttons[count - 1]);
        snprintf(buttons[count - 1] + used, sizeof *buttons - used, "%s%s", used ? " " : "",
                 button);
    }
    play[count++] = (KeyHint){"Y", "scores", ""};
    const KeyHint leave = {"Hold Back", "leave", ""};
    const KeyHint wanted[] = {{"This player needs a gamepad", "", ""},
                              {"Back", "on any pad takes over", ""}};
    if (scene->pad == PAD_WANTED)
        return draw_groups(ui, scene, (KeyGroup){wanted, 1}, (KeyGroup){wanted + 1, 1});
    return draw_groups(ui, scene, (KeyGroup){play, count},
                       scene->split ? (KeyGroup){&leave, scene->viewport > 0}
                                    : (KeyGroup){&JOIN, 1});
}

float key_line_draw(const Ui *ui, const Scene *scene) {
    if (scene->pad == PAD_IN_USE || scene->pad == PAD_WANTED) return draw_pad_line(ui, scene);
    const Settings *settings = scene->settings;
    // The halves of a split screen must line up, and the second has a gamepad's line.
    if (!settings->client.key_bar && !scene->split) return 0;
    char speed[32] = "auto";
    if (settings->client.catch_up_speed > 0)
        snprintf(speed, sizeof speed, "%gx", settings->client.catch_up_speed);
    BindingText keys[ENGINE_KEY_COUNT];
    for (EngineKey action = 0; action < ENGINE_KEY_COUNT; action++)
        keys[action] = key_label(settings, action);
    const BindingText moves = key_label_of_moves(settings);
    const Path speeds = path_format("%s %s", keys[KEY_SLOWER].text, keys[KEY_FASTER].text);
    const Path stats = path_format("%s %s", keys[KEY_STAT_PACING].text, keys[KEY_STAT_NET].text);
    const Game *game = scene->world->game;
    BindingText game_keys[GAME_ACTIONS_MAX];
    KeyHint play[GAME_ACTIONS_MAX + ENGINE_KEY_COUNT] = {0};
    play[0] = (KeyHint){moves.text, "move", ""};
    size_t count = 1;
    for (int i = 0; i < action_count(game->actions); i++) {
        if (game->actions[i].no_key_hint) continue;
        game_keys[i] = action_first_key(settings, &game->actions[i]);
        play[count++] = (KeyHint){game_keys[i].text, action_hint(&game->actions[i]), ""};
    }
    const KeyHint common[] = {
        {keys[KEY_SCORES].text, "scores", ""},
        {keys[KEY_CHAT].text, "chat", ""},
        {keys[KEY_STALL].text, "stall", ""},
        {keys[KEY_NEXT_MODE].text, "catch-up", CATCH_UP_MODE_NAMES[settings->client.catch_up]},
        {speeds.text, "speed", speed},
        {stats.text, "stats", ""}};
    for (size_t i = 0; i < COUNT_OF(common); i++)
        play[count++] = common[i];
    const MapName next_map = map_list_step(game->maps, scene->world->level->name, 1);
    // All but the last two are the admin's.
    const KeyHint travel[] = {{keys[KEY_SERVER_TRAVEL].text, "server travel", ""},
                              {keys[KEY_SEAMLESS_TRAVEL].text, "seamless", ""},
                              {keys[KEY_PREPARE_AND_COMMIT].text, "prepare, commit", ""},
                              {keys[KEY_OPEN_NEXT_MAP].text, "open", next_map.text},
                              JOIN};
    const size_t hidden = scene->admin ? 0 : COUNT_OF(travel) - 2;
    const bool joinable = scene->pad == PAD_AT_HAND && !scene->split;
    const KeyGroup others =
        scene->lobby.in_browser
            ? (KeyGroup){&JOIN, joinable}
            : (KeyGroup){travel + hidden, COUNT_OF(travel) - hidden - !joinable};
    return draw_groups(ui, scene, (KeyGroup){play, count}, others);
}
