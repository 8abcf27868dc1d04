#include "client/view/viewport.h"

#include <math.h>

#include "client/view/hud/catch_up_hud.h"
#include "client/view/hud/hud.h"
#include "client/view/hud/minimap.h"
#include "client/view/hud/scores.h"
#include "client/view/world/camera.h"
#include "client/view/world/labels.h"
#include "client/view/world/portals.h"
#include "client/view/world/prediction_outlines.h"

enum { PAD_CROSSHAIR_REACH = 130 };

struct Viewport {
    Canvas canvas;
    SDL_Texture *picture; // What the canvas is drawn on.
    const ViewAssets *assets;
    const GameView *view; // Of the last frame drawn.
    Hash level_hash;
    Camera camera;
    bool followed_was_alive;
    Minimap minimap;
    Portals portals;
};

Viewport *viewport_create(const ViewAssets *assets, Error *error) {
    SDL_Texture *picture =
        SDL_CreateTexture(assets->renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_TARGET,
                          CANVAS_WIDTH_MAX_PX, CANVAS_HEIGHT_MAX_PX);
    if (!picture) {
        error_format(error, "cannot make a texture to draw on: %s", SDL_GetError());
        return NULL;
    }
    Viewport *viewport = NEW(Viewport, 1);
    viewport->canvas = (Canvas){.renderer = assets->renderer, .glyphs = assets->glyphs};
    viewport->picture = picture;
    viewport->assets = assets;
    return viewport;
}

void viewport_destroy(Viewport *viewport) {
    if (!viewport) return;
    SDL_DestroyTexture(viewport->picture);
    minimap_destroy(&viewport->minimap);
    memory_free(viewport->canvas.memory);
    memory_free(viewport);
}

static void enter_game(Viewport *viewport, size_t index) {
    viewport->view = GAME_VIEWS[index];
    viewport->canvas.sprites = viewport->assets->sprites[index];
    memory_free(viewport->canvas.memory);
    viewport->canvas.memory = memory_alloc(1, MAX(viewport->view->memory_size, 1));
}

static void enter_level(Viewport *viewport, const Level *level) {
    viewport->level_hash = level->hash;
    viewport->camera = (Camera){0};
    viewport->portals = (Portals){0};
}

static void move_camera(Viewport *viewport, const Scene *scene, const Point *centre,
                        float elapsed_seconds) {
    const World *world = scene->world;
    const uint16_t seat = scene_focus(scene);
    const bool alive = seat != NO_SEAT && world_player_is_alive(world, seat);
    Camera *camera = &viewport->camera;

    Point target = {(float)world->level->width_cells * CELL_PX / 2,
                    (float)world->level->height_cells * CELL_PX / 2};
    if (centre)
        target = *centre;
    else if (scene->replay.free_camera)
        target = (Point){scene->replay.camera_x_px, scene->replay.camera_y_px};
    else if (alive || (seat != NO_SEAT && seat != scene->seat)) // Spectators follow the dead too.
        target = point_of_player(scene, seat);
    else if (camera->placed)
        target = camera->target;
    if (alive && !viewport->followed_was_alive) camera->placed = false;
    viewport->followed_was_alive = alive;
    camera_follow(camera, target, elapsed_seconds);

    for (uint16_t i = 0; viewport->view->camera_shake_px && i < scene->events->count; i++) {
        const Event *event = &scene->events->items[i];
        const Point at = point_of_subpx(event->place.x, event->place.y);
        camera_shake(camera, viewport->view->camera_shake_px(
                                 event, hypotf(at.x - target.x, at.y - target.y)));
    }
}

// A large window enlarges the world, in half steps, rather than showing ever more of it.
static SDL_Point canvas_size_px(const Ui *ui) {
    const float width = roundf(ui->width * ui->px_per_point),
                height = roundf(ui->height * ui->px_per_point);
    const float needed = MAX(width / CANVAS_WIDTH_MAX_PX, height / CANVAS_HEIGHT_MAX_PX);
    const float zoom = MAX(ceilf(2 * needed) / 2, 1);
    return (SDL_Point){MAX((int)(width / zoom), 1), MAX((int)(height / zoom), 1)};
}

static void advance(Viewport *viewport, const Scene *scene, SDL_Point size, const Point *centre) {
    const Level *level = scene->world->level;
    const float elapsed_seconds = (float)seconds_from_us(scene->elapsed_us);
    const size_t game = game_view_index(scene->world->game);
    const bool new_game = viewport->view != GAME_VIEWS[game];
    if (new_game) enter_game(viewport, game);
    viewport->canvas.new_level = new_game || !hash_equal(&viewport->level_hash, &level->hash);
    if (viewport->canvas.new_level) enter_level(viewport, level);
    move_camera(viewport, scene, centre, elapsed_seconds);
    viewport->canvas.anim_usage = scene->anim_usage;
    viewport->canvas.area = camera_area(&viewport->camera, level, size.x, size.y);
    portals_advance(&viewport->portals, scene);
    Scene timed = *scene; // A replay's effects keep to its speed.
    if (scene->replay.shown)
        timed.elapsed_us = scene->replay.paused
                               ? 0
                               : (int64_t)((double)scene->elapsed_us * fabs(scene->replay.speed));
    if (viewport->view->advance) viewport->view->advance(&viewport->canvas, &timed);
}

static LastFrame describe_frame(const Viewport *viewport, const Ui *ui, const Scene *scene) {
    const Game *game = scene->world->game;
    LastFrame last_frame = {.view = viewport->view,
                            .memories = {viewport->canvas.memory},
                            .listeners = {viewport->camera.target},
                            .replay = scene->replay,
                            .replay_track_px = replay_bar_track_px(ui),
                            .next_map = map_list_step(game->maps, scene->world->level->name, 1)};
    const Point followed =
        canvas_project(&viewport->canvas, viewport->camera.target, ui->width, ui->height);
    last_frame.followed_px[0] =
        (Point){followed.x * ui->px_per_point, followed.y * ui->px_per_point};
    if (scene->seat >= scene->world->seat_count) return last_frame;
    const Point at = canvas_project(&viewport->canvas, point_of_player(scene, scene->seat),
                                    ui->width, ui->height);
    last_frame.player_px = (Point){at.x * ui->px_per_point, at.y * ui->px_per_point};
    last_frame.steering = game_aims(game) && !scene->bot && screen_shows_play(scene->screen) &&
                          scene->catch_up.phase == PHASE_LIVE;
    return last_frame;
}

// The first angle in the input of the viewport's player, or 0.
static uint16_t input_aim(const Scene *scene) {
    const World *world = scene->world;
    const Field *field = input_find(world->game->input, INPUT_KIND_ANGLE);
    if (!field || scene->seat >= world->seat_count) return 0;
    return (uint16_t)input_get(&world->inputs[scene->seat], field);
}

static void draw_world(Viewport *viewport, const Ui *ui, const Scene *scene) {
    const Canvas *canvas = &viewport->canvas;
    SDL_Texture *target = SDL_GetRenderTarget(canvas->renderer);
    SDL_SetRenderTarget(canvas->renderer, viewport->picture);
    scenery_draw(viewport->assets->scenery, canvas, scene, DEPTH_GROUND);
    portals_draw(&viewport->portals, canvas, scene, viewport->assets->portal);
    viewport->view->draw(canvas, scene);
    scenery_draw(viewport->assets->scenery, canvas, scene, DEPTH_OVERHEAD);
    if (scene->stat_groups & STAT_PREDICTION) prediction_outlines_draw(canvas, scene);
    SDL_SetRenderTarget(canvas->renderer, target);

    const SDL_Rect source = {0, 0, viewport->canvas.area.w, viewport->canvas.area.h};
    SDL_SetTextureScaleMode(viewport->picture, scene->detail == DETAIL_FULL ? SDL_ScaleModeLinear
                                                                            : SDL_ScaleModeNearest);
    ui_picture(ui, ui_whole(ui), viewport->picture, source);
    labels_draw(viewport->view, ui, &viewport->canvas, scene);
    portals_label(&viewport->portals, ui, &viewport->canvas, scene);
}

static void draw_hud(Viewport *viewport, const Ui *ui, const Scene *scene, PadUse pad) {
    const GameView *view = viewport->view;
    if (view->draw_under_hud) view->draw_under_hud(ui, scene, viewport->canvas.memory);
    Scene hinted = *scene;
    hinted.pad = pad;
    const HudLayout layout = hud_draw(ui, &hinted);
    if (view->draw_hud) view->draw_hud(ui, scene, &layout);
    const float bottom = layout.gauges_top + (view->draw_hud ? -6.0f : (float)GAUGE_HEIGHT);
    const MinimapArea shown =
        minimap_draw(&viewport->minimap, ui, &viewport->canvas, scene, bottom);
    if (view->mark_minimap) view->mark_minimap(&shown, scene);
    minimap_mark_players(&shown, scene);
}

static void draw_crosshair(const Viewport *viewport, const Ui *ui, Point at) {
    ui_icon(ui, at.x + 1, at.y + 1, 26, ICON_CROSSHAIR, COLOUR_PANEL);
    ui_icon(ui, at.x, at.y, 26, ICON_CROSSHAIR, COLOUR_TEXT);
    if (viewport->view->draw_crosshair)
        viewport->view->draw_crosshair(ui, at, viewport->canvas.memory);
}

static Point in_points(const Ui *ui, Point px) {
    return (Point){px.x / ui->px_per_point, px.y / ui->px_per_point};
}

LastFrame viewport_draw(Viewport *viewport, const Ui *ui, const Scene *scene,
                        const Controls *controls, float clock_seconds) {
    advance(viewport, scene, canvas_size_px(ui), NULL);
    const LastFrame last_frame = describe_frame(viewport, ui, scene);
    const PadPlayer *pad = &controls->pads.players[scene->viewport];
    const bool aiming =
        last_frame.steering && controls->pointed && scene->viewport == 0 && !pad->aims;
    viewport->canvas.own_aim = aiming ? controls_aim(controls, &last_frame) : input_aim(scene);
    draw_world(viewport, ui, scene);
    if (scene->catch_up.phase == PHASE_CATCHING_UP && scene->catch_up.speed > 1)
        catch_up_hud_draw_streaks(ui, ui_whole(ui), clock_seconds);
    draw_hud(viewport, ui, scene, pads_use(&controls->pads, scene->viewport));
    if ((scene->viewport == 0 && controls->scores_held) || pad->wants_scores ||
        scene->confirmed->match.intermission_ticks > 0)
        scores_draw_board(ui, scene);
    else
        scores_draw_top(ui, scene);
    if (aiming) draw_crosshair(viewport, ui, in_points(ui, controls->pointer_px));
    if (last_frame.steering && pad->aims)
        draw_crosshair(
            viewport, ui,
            point_along(in_points(ui, last_frame.player_px), pad->aim, PAD_CROSSHAIR_REACH));
    return last_frame;
}

SDL_Rect viewport_draw_world(Viewport *viewport, const Ui *ui, const Scene *scene,
                             const Framing *framing) {
    const float fitting = MIN(CANVAS_WIDTH_MAX_PX / ui->width, CANVAS_HEIGHT_MAX_PX / ui->height);
    const float scale = MIN(framing->world_px_per_point, fitting);
    const SDL_Point size = {MAX((int)(ui->width * scale), 1), MAX((int)(ui->height * scale), 1)};
    advance(viewport, scene, size, framing->centre);
    viewport->canvas.own_aim = input_aim(scene);
    draw_world(viewport, ui, scene);
    return viewport->canvas.area;
}
