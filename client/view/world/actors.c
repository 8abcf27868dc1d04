#include "client/view/world/actors.h"

#include "games/arena/rules/state.h"

enum { GUN_REACH_PX = 14, LABEL_RISE_PX = 22, WALK_SUBPX = SUBPX_PER_PX / 2, GHOST_ALPHA = 80 };

static void draw_pickups(const Stage *stage, const World *world) {
    for (uint16_t i = 0; i < arena_of(world)->pickup_count; i++) {
        if (arena_of(world)->pickups[i].respawn_ticks > 0) continue;
        const LevelObject *marker = &world->level->objects[arena_of(world)->pickups[i].marker];
        const Point at = point_of_cell(marker->area.x_cell, marker->area.y_cell);
        const int frame = sprite_frame(SPRITE_PICKUP, world->tick + 7u * i, 6);
        stage_sprite(stage, at, (Sprite){SPRITE_PICKUP, (int)pickup_weapon(marker), frame, 0});
    }
}

static void draw_creatures(const Stage *stage, const Scene *scene) {
    for (uint16_t i = 0; i < arena_of(scene->world)->creature_count; i++) {
        const Creature *creature = &arena_of(scene->world)->creatures[i];
        if (creature->health == 0) continue;
        const Mood mood = creature->hurt_ticks > 0 ? MOOD_HURT
                          : creature->hunting      ? MOOD_HUNTING
                                                   : MOOD_CALM;
        const int frame =
            sprite_frame(SPRITE_CREATURE, scene->world->tick + 5u * i, creature->hunting ? 3 : 6);
        stage_sprite(stage, point_of_creature(scene, i),
                     (Sprite){SPRITE_CREATURE, (int)mood, frame,
                              sprite_direction(SPRITE_CREATURE, creature->heading)});
    }
}

static uint16_t heading_of(const Body *body) { return angle_of(body->vx_subpx, body->vy_subpx); }

static void draw_pawn(const Stage *stage, const Scene *scene, uint16_t seat, uint16_t aim) {
    const Pawn *pawn = &arena_of(scene->world)->pawns[seat];
    const Point at = point_of_pawn(scene, seat);
    if (pawn->health == 0 || !stage_shows(stage, at, 2 * CELL_PX)) return;
    const uint32_t tick = scene->world->tick;

    if (scene->world->players[seat].away) SDL_SetTextureAlphaMod(stage->sprites, GHOST_ALPHA);
    if (seat == scene->seat)
        stage_sprite(stage, at,
                     (Sprite){SPRITE_OWN_RING, 0, sprite_frame(SPRITE_OWN_RING, tick, 4), 0});
    if (scene->detail != DETAIL_AGGRESSIVE_LOD &&
        abs(pawn->body.vx_subpx) + abs(pawn->body.vy_subpx) > WALK_SUBPX)
        stage_sprite(stage, at,
                     (Sprite){SPRITE_FEET, 0, sprite_frame(SPRITE_FEET, tick, 3),
                              sprite_direction(SPRITE_FEET, heading_of(&pawn->body))});
    stage_sprite(stage, point_along(at, aim, GUN_REACH_PX),
                 (Sprite){SPRITE_GUN, pawn->weapon, 0, sprite_direction(SPRITE_GUN, aim)});
    const int tint = pawn->hurt_ticks % 4 >= 2 ? TINT_WHITE : tint_of_seat(scene->world, seat);
    stage_sprite(stage, at, (Sprite){SPRITE_HULL, tint, 0, sprite_direction(SPRITE_HULL, aim)});
    if (pawn->shield_ticks > 0)
        stage_sprite(stage, at,
                     (Sprite){SPRITE_SHIELD, 0, sprite_frame(SPRITE_SHIELD, tick, 2), 0});
    SDL_SetTextureAlphaMod(stage->sprites, 255);
}

// A solid dot needs no blending, and no direction.
static void draw_dot(const Stage *stage, Point at) {
    const Point corner = stage_project(stage, at, (float)stage->area.w, (float)stage->area.h);
    SDL_SetRenderDrawBlendMode(stage->renderer, SDL_BLENDMODE_NONE);
    SDL_SetRenderDrawColor(stage->renderer, 255, 150, 40, 255);
    SDL_RenderFillRectF(stage->renderer, &(SDL_FRect){corner.x - 2, corner.y - 2, 5, 5});
}

static void draw_projectiles(const Stage *stage, const Scene *scene) {
    for (uint32_t i = 0; i < arena_of(scene->world)->projectile_count; i++) {
        const Projectile *shot = &arena_of(scene->world)->projectiles[i];
        const Point at = point_of_body(scene, &shot->body);
        if (!stage_shows(stage, at, CELL_PX)) continue;
        if (scene->detail == DETAIL_AGGRESSIVE_LOD && shot->weapon != WEAPON_ROCKET) {
            draw_dot(stage, at);
            continue;
        }
        const int direction = sprite_direction(SPRITE_PROJECTILE, heading_of(&shot->body));
        stage_sprite(stage, at, (Sprite){SPRITE_PROJECTILE, shot->weapon, 0, direction});
    }
}

void actors_draw(const Stage *stage, const Scene *scene, uint16_t own_aim) {
    const World *world = scene->world;
    draw_pickups(stage, world);
    draw_creatures(stage, scene);
    for (uint16_t seat = 0; seat < world->seat_count; seat++)
        if (seat != scene->seat) draw_pawn(stage, scene, seat, arena_input(world, seat)->aim);
    if (scene->seat < world->seat_count) draw_pawn(stage, scene, scene->seat, own_aim);
    draw_projectiles(stage, scene);
}

static void name_pawn(const Ui *ui, const Scene *scene, uint16_t seat, Point at) {
    const Player *player = &scene->world->players[seat];
    const float name_y = at.y - 11;
    TextStyle style = BOLD(11, COLOUR_TEXT, .align = ALIGN_CENTRE, .width_max = 110);
    // A plate, since a name may lie over anything from snow to soot.
    const float width = ui_text_width(ui, style, player->name) + 6;
    ui_fill(ui, (Box){at.x - width / 2, name_y - 6, width, 13}, colour_faded(COLOUR_PANEL, 0.7f));
    if (seat != scene->seat) style.colour = colour_of_seat(scene->world, seat);
    if (player->away) style.colour = COLOUR_MUTED;
    ui_text(ui, at.x, name_y, style, player->name);
}

static void label_pawn(const Ui *ui, const Scene *scene, uint16_t seat, Point at) {
    if (scene->detail != DETAIL_AGGRESSIVE_LOD) name_pawn(ui, scene, seat, at);
    if (scene->world->players[seat].away) {
        ui_text(ui, at.x, at.y, BOLD(10, COLOUR_WARP, .align = ALIGN_CENTRE), "AWAY");
        return;
    }
    const float health = (float)arena_of(scene->confirmed)->pawns[seat].health / PAWN_HEALTH_MAX;
    ui_fill(ui, (Box){at.x - 15, at.y - 3, 30, 5}, COLOUR_BACKDROP);
    ui_fill(ui, (Box){at.x - 14, at.y - 2, 28 * health, 3}, colour_of_health(health));
}

void actors_label(const Ui *ui, const Stage *stage, const Scene *scene) {
    for (uint16_t seat = 0; seat < scene->world->seat_count; seat++) {
        Point at = point_of_pawn(scene, seat);
        if (arena_of(scene->world)->pawns[seat].health == 0 || !stage_shows(stage, at, CELL_PX))
            continue;
        at.y -= LABEL_RISE_PX;
        label_pawn(ui, scene, seat, stage_project(stage, at, ui->width, ui->height));
    }
}
