#include "client/view/viewport.h"

#include <math.h>

#include "client/view/hud/feedback.h"
#include "client/view/hud/hud.h"
#include "client/view/hud/minimap.h"
#include "client/view/hud/scores.h"
#include "client/view/hud/warp.h"
#include "client/view/world/actors.h"
#include "client/view/world/camera.h"
#include "client/view/world/doors.h"
#include "client/view/world/particles.h"
#include "client/view/world/portals.h"
#include "client/view/world/tethers.h"
#include "games/arena/rules/state.h"

enum { BLAST_SHAKE_PX = 7, BLAST_FELT_PX = 320, PAD_CROSSHAIR_REACH = 130 };

struct Viewport {
    Stage stage;
    SDL_Texture *picture; // What the stage is drawn on.
    Scenery *scenery;
    Hash level_hash;
    Camera camera;
    bool followed_was_alive;
    Particles particles;
    Feedback feedback;
    Minimap minimap;
    Portals portals;
};

Viewport *viewport_create(SDL_Renderer *renderer, SDL_Texture *sprites, Scenery *scenery,
                          Error *error) {
    SDL_Texture *picture =
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_TARGET,
                          STAGE_WIDTH_MAX_PX, STAGE_HEIGHT_MAX_PX);
    if (!picture) {
        error_format(error, "cannot make a texture to draw on: %s", SDL_GetError());
        return NULL;
    }
    Viewport *viewport = NEW(Viewport, 1);
    viewport->stage = (Stage){.renderer = renderer, .sprites = sprites};
    viewport->picture = picture;
    viewport->scenery = scenery;
    return viewport;
}

void viewport_destroy(Viewport *viewport) {
    if (!viewport) return;
    SDL_DestroyTexture(viewport->picture);
    minimap_destroy(&viewport->minimap);
    memory_free(viewport);
}

static void enter_level(Viewport *viewport, const Level *level) {
    viewport->level_hash = level->hash;
    viewport->camera = (Camera){0};
    viewport->feedback = (Feedback){0};
    viewport->portals = (Portals){0};
    memset(&viewport->particles, 0, sizeof viewport->particles);
}

static void move_camera(Viewport *viewport, const Scene *scene, float elapsed_seconds) {
    const World *world = scene->world;
    const uint16_t seat = scene_focus(scene);
    const bool alive = seat != NO_SEAT && arena_of(world)->pawns[seat].health > 0;
    Camera *camera = &viewport->camera;

    Point target = {(float)world->level->width_cells * CELL_PX / 2,
                    (float)world->level->height_cells * CELL_PX / 2};
    if (alive || (seat != NO_SEAT && seat != scene->seat)) // A spectator can follow a dead pawn.
        target = point_of_pawn(scene, seat);
    else if (camera->placed)
        target = camera->target;
    if (alive && !viewport->followed_was_alive) camera->placed = false;
    viewport->followed_was_alive = alive;
    camera_follow(camera, target, elapsed_seconds);

    for (uint16_t i = 0; i < scene->events->count; i++) {
        const Event *event = &scene->events->items[i];
        if (event->kind != EVENT_EXPLOSION) continue;
        const Point at = point_of_subpx(event->place.x, event->place.y);
        camera_shake(camera, BLAST_SHAKE_PX *
                                 (1 - hypotf(at.x - target.x, at.y - target.y) / BLAST_FELT_PX));
    }
}

// A large window enlarges the world, in half steps, rather than showing ever more of it.
static SDL_Point stage_size_px(const Ui *ui) {
    const float width = roundf(ui->width * ui->px_per_point),
                height = roundf(ui->height * ui->px_per_point);
    const float needed = MAX(width / STAGE_WIDTH_MAX_PX, height / STAGE_HEIGHT_MAX_PX);
    const float zoom = MAX(ceilf(2 * needed) / 2, 1);
    return (SDL_Point){MAX((int)(width / zoom), 1), MAX((int)(height / zoom), 1)};
}

static void advance(Viewport *viewport, const Ui *ui, const Scene *scene) {
    const Level *level = scene->world->level;
    const float elapsed_seconds = (float)seconds_from_us(scene->elapsed_us);
    if (!hash_equal(&viewport->level_hash, &level->hash)) enter_level(viewport, level);
    move_camera(viewport, scene, elapsed_seconds);
    const SDL_Point size = stage_size_px(ui);
    viewport->stage.anim_usage = scene->anim_usage;
    viewport->stage.area = camera_area(&viewport->camera, level, size.x, size.y);
    particles_advance(&viewport->particles, &viewport->stage, scene, elapsed_seconds);
    portals_advance(&viewport->portals, scene);
    feedback_advance(&viewport->feedback, scene, elapsed_seconds);
}

static Sight sight_of(const Viewport *viewport, const Ui *ui, const Scene *scene) {
    if (scene->seat >= scene->world->seat_count) return (Sight){0};
    const Point at =
        stage_project(&viewport->stage, point_of_pawn(scene, scene->seat), ui->width, ui->height);
    const bool in_view = screen_shows_play(scene->screen);
    return (Sight){.pawn_px = {at.x * ui->px_per_point, at.y * ui->px_per_point},
                   .pawn = arena_of(scene->world)->pawns[scene->seat],
                   .steering = !scene->bot && in_view && scene->catch_up.phase == PHASE_LIVE};
}

static void draw_world(Viewport *viewport, const Scene *scene, uint16_t own_aim) {
    const Stage *stage = &viewport->stage;
    SDL_SetRenderTarget(stage->renderer, viewport->picture);
    scenery_draw(viewport->scenery, stage, scene, DEPTH_GROUND);
    doors_draw(stage, scene->world);
    portals_draw(&viewport->portals, stage, scene);
    particles_draw(&viewport->particles, stage, PARTICLES_UNDER);
    tethers_draw(stage, scene);
    actors_draw(stage, scene, own_aim);
    particles_draw(&viewport->particles, stage, PARTICLES_OVER);
    scenery_draw(viewport->scenery, stage, scene, DEPTH_OVERHEAD);
    SDL_SetRenderTarget(stage->renderer, NULL);
}

Sight viewport_draw(Viewport *viewport, const Ui *ui, const Scene *scene, const Controls *controls,
                    float clock_seconds) {
    advance(viewport, ui, scene);
    Sight sight = sight_of(viewport, ui, scene);
    sight.listeners[0] = viewport->camera.target;
    const PadPlayer *pad = &controls->pads.players[scene->viewport];
    const bool aiming = sight.steering && controls->pointed && scene->viewport == 0 && !pad->aims;
    uint16_t own_aim =
        scene->seat < scene->world->seat_count ? arena_input(scene->world, scene->seat)->aim : 0;
    if (aiming) own_aim = controls_aim(controls, &sight);
    draw_world(viewport, scene, own_aim);

    const SDL_Rect source = {0, 0, viewport->stage.area.w, viewport->stage.area.h};
    SDL_SetTextureScaleMode(viewport->picture, scene->detail == DETAIL_FULL ? SDL_ScaleModeLinear
                                                                            : SDL_ScaleModeNearest);
    ui_picture(ui, ui_whole(ui), viewport->picture, source);
    if (scene->catch_up.phase == PHASE_CATCHING_UP)
        warp_draw_tape(ui, viewport->picture, source, clock_seconds);
    actors_label(ui, &viewport->stage, scene);
    portals_label(&viewport->portals, ui, &viewport->stage, scene);

    feedback_draw(&viewport->feedback, ui, scene->seat);
    Scene hinted = *scene;
    hinted.pad = pads_use(&controls->pads, scene->viewport);
    const float gauges_top = hud_draw(ui, &hinted);
    minimap_draw(&viewport->minimap, ui, &viewport->stage, scene, gauges_top - 6);
    if ((scene->viewport == 0 && controls_want_scores(controls)) || pad->wants_scores ||
        scene->confirmed->match.intermission_ticks > 0)
        scores_draw_board(ui, scene);
    else
        scores_draw_top(ui, scene);
    if (aiming)
        feedback_draw_crosshair(&viewport->feedback, ui, controls->pointer_px.x / ui->px_per_point,
                                controls->pointer_px.y / ui->px_per_point);
    if (sight.steering && pad->aims) {
        const Point pawn = {sight.pawn_px.x / ui->px_per_point, sight.pawn_px.y / ui->px_per_point};
        const Point at = point_along(pawn, pad->aim, PAD_CROSSHAIR_REACH);
        feedback_draw_crosshair(&viewport->feedback, ui, at.x, at.y);
    }
    return sight;
}
