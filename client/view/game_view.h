// The view's half of the game interface: how a game looks and sounds, and how keys become its
// input. games/NAME/view.c defines `const GameView NAME_view`, which only the client links.
//
// The engine adds the camera, the map's art, portals, name labels, the minimap, the clock, scores,
// chat, menus, key hints, gamepads, spectating and split screen. Nothing here may change the world.
#pragma once

#include "client/view/hud/minimap.h"
#include "client/view/sound/soundscape.h"
#include "client/view/world/canvas.h"

// One local player's keyboard and mouse, or gamepad.
typedef struct {
    uint8_t move; // 0 stands still; otherwise see angle_of_move().
    uint16_t aim; // The angle from the player to the pointer, or of the right stick.
    // By index in Game.actions: whether it is down, and whether it has just gone down.
    bool held[GAME_ACTIONS_MAX], pressed[GAME_ACTIONS_MAX];
    void *memory; // See GameView.memory_size.
} PlayerControls;

// Where the engine's HUD leaves room for a game's.
typedef struct {
    float gauges_top; // Of a row, GAUGE_HEIGHT tall, above the line of keys.
    Box beside_clock; // A plate to the right of the clock. It is taken in a match of teams.
} HudLayout;

enum { GAUGE_HEIGHT = 52 };

typedef struct {
    const Game *game;
    const char *title, *summary; // For menus. The summary is one line.

    // Fills in the game's input struct, whose angles and choices still have their last values. Set
    // a button from `held` and a tap from `pressed`. The engine also calls this for each press, so
    // that several presses between two frames all count.
    void (*sample_input)(const PlayerControls *controls, void *input);
    // Draws scene->world, between the map's ground and its overhead layers.
    void (*draw)(const Canvas *canvas, const Scene *scene);

    // All the rest is optional.

    // Each viewport has this much memory for the game, as Canvas.memory. It starts as zeros.
    size_t memory_size;
    // Once a frame, before drawing: moves effects on by scene->elapsed_us and scene->events.
    void (*advance)(const Canvas *canvas, const Scene *scene);
    // How hard an event at this distance from the followed player shakes the camera, in pixels.
    float (*camera_shake_px)(const Event *event, float distance_px);

    // These draw over the enlarged canvas, in points, and in this order.
    void (*draw_label)(const Ui *ui, const Scene *scene, uint16_t seat, Point below_name);
    void (*draw_under_hud)(const Ui *ui, const Scene *scene, const void *memory);
    void (*draw_hud)(const Ui *ui, const Scene *scene, const HudLayout *layout);
    void (*mark_minimap)(const MinimapArea *minimap, const Scene *scene);
    // Over the engine's crosshair, which a game gets if its input has an INPUT_ANGLE.
    void (*draw_crosshair)(const Ui *ui, Point at, const void *memory);
    // Behind the main menu. `sprites` is the sheet below, or NULL.
    void (*draw_title)(const Ui *ui, SDL_Texture *sprites, float clock_seconds);

    // Without `hear`, an event plays the sound whose index is its kind, from where it happened.
    Sound sounds[SOUNDS_MAX];
    // Calls listener_hear() for what is audible in this frame.
    void (*hear)(Listener *listener, const Scene *scene);
    // For recorded sounds: the WAV file of a sound in the game's content folder, or "" for none.
    Path (*sound_file)(int sound);

    // Images in the game's content folder: art/sprites.png for canvas_copy(), which must have this
    // size, and art/icons.png for ui_icon(), laid out as content/art.h says.
    SDL_Point (*sprites_size_px)(void);
    int icon_count;

    // The menu offers the co-op mode under this label, and starts it on the first of these maps.
    const char *coop_label, *coop_maps;
    // For the lab's scene of lag, if the default map harms a player who only strafes.
    const char *harmless_map;
} GameView;

// The views of the games in GAMES, in the same order. The Makefile generates the list.
extern const GameView *const GAME_VIEWS[]; // It ends with NULL.

size_t game_view_count(void);
size_t game_view_index(const Game *game); // In GAME_VIEWS.
static inline const GameView *game_view_of(const Game *game) {
    return GAME_VIEWS[game_view_index(game)];
}
const GameView *game_view_step(const Game *game, int step); // To the next, or with -1 the previous.
bool game_aims(const Game *game);                           // Whether its input has an angle.
// Whether every game has a view with all that is required.
bool game_views_check(Error *error);

typedef struct {
    char text[LEVEL_NAME_SIZE];
} MapName;

// In a list with commas, such as Game.maps: the map `step` places from `name`, wrapping round. The
// first map, if `name` is not in the list.
MapName map_list_step(const char *list, const char *name, int step);
// "?game=NAME" for the URL of one of a game's maps, or "" if the settings choose that game anyway.
Path game_url_option(const Game *game, const Settings *settings);
