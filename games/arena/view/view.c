#include "games/arena/view/view.h"

#include "games/arena/actions.h"
#include "games/arena/content/sounds.h"
#include "games/arena/view/actors.h"
#include "games/arena/view/doors.h"
#include "games/arena/view/hud.h"
#include "games/arena/view/tethers.h"
#include "games/arena/view/title.h"

enum { BLAST_SHAKE_PX = 7, BLAST_FELT_PX = 320 };

static void choose_weapon(WeaponChoice *choice, Weapon weapon) {
    choice->weapon = weapon;
    choice->chosen = true;
}

// Weapons that have no ammunition are skipped.
static void cycle_weapon(WeaponChoice *choice, bool forward) {
    Weapon weapon = choice->chosen ? choice->weapon : choice->pawn.weapon;
    do
        weapon = (weapon + (forward ? 1 : WEAPON_COUNT - 1)) % WEAPON_COUNT;
    while (!pawn_can_fire(&choice->pawn, weapon));
    choose_weapon(choice, weapon);
}

static void sample_input(const PlayerControls *controls, void *input) {
    WeaponChoice *choice = &((ArenaViewport *)controls->memory)->choice;
    for (Weapon weapon = 0; weapon < WEAPON_COUNT; weapon++)
        if (controls->pressed[ACTION_WEAPON + weapon]) choose_weapon(choice, weapon);
    if (controls->pressed[ACTION_PREVIOUS_WEAPON]) cycle_weapon(choice, false);
    if (controls->pressed[ACTION_NEXT_WEAPON]) cycle_weapon(choice, true);
    *(ArenaInput *)input =
        (ArenaInput){.aim = controls->aim,
                     .move = controls->move,
                     // A player who has never chosen is handed each weapon that they pick up.
                     .weapon = choice->chosen ? (uint8_t)choice->weapon : choice->pawn.found_weapon,
                     .fire = controls->held[ACTION_FIRE],
                     .dash = controls->pressed[ACTION_DASH]};
}

static void advance(const Canvas *canvas, const Scene *scene) {
    ArenaViewport *own = canvas->memory;
    if (canvas->new_level) {
        memset(&own->particles, 0, sizeof own->particles);
        own->feedback = (Feedback){0};
    }
    own->choice.pawn = scene->seat < scene->world->seat_count
                           ? arena_of(scene->world)->pawns[scene->seat]
                           : (Pawn){0};
    const float elapsed_seconds = (float)seconds_from_us(scene->elapsed_us);
    particles_advance(&own->particles, canvas, scene, elapsed_seconds);
    feedback_advance(&own->feedback, scene, elapsed_seconds);
}

static void draw(const Canvas *canvas, const Scene *scene) {
    const ArenaViewport *own = canvas->memory;
    doors_draw(canvas, scene->world);
    particles_draw(&own->particles, canvas, PARTICLES_UNDER);
    tethers_draw(canvas, scene);
    actors_draw(canvas, scene);
    particles_draw(&own->particles, canvas, PARTICLES_OVER);
}

static float camera_shake_px(const Event *event, float distance_px) {
    return event->kind == EVENT_EXPLOSION ? BLAST_SHAKE_PX * (1 - distance_px / BLAST_FELT_PX) : 0;
}

static void draw_feedback(const Ui *ui, const Scene *scene, const void *memory) {
    feedback_draw(&((const ArenaViewport *)memory)->feedback, ui, scene->seat);
}

static void draw_hit_marker(const Ui *ui, Point at, const void *memory) {
    feedback_draw_hit_marker(&((const ArenaViewport *)memory)->feedback, ui, at.x, at.y);
}

// A player hears their own hits and kills at full volume, however far away they happen.
static void hear_event(Listener *listener, const Event *event) {
    const uint16_t seat = listener->seat;
    static const uint8_t plain[] = {
        [EVENT_DASH] = SOUND_DASH,           [EVENT_IMPACT] = SOUND_IMPACT,
        [EVENT_EXPLOSION] = SOUND_EXPLOSION, [EVENT_HIT] = SOUND_IMPACT,
        [EVENT_KILL] = SOUND_DEATH,          [EVENT_CREATURE_KILL] = SOUND_SPLAT,
        [EVENT_PICKUP] = SOUND_PICKUP,       [EVENT_SPAWN] = SOUND_SPAWN};
    const Point at = point_of_subpx(event->place.x, event->place.y);
    const bool taken = seat != NO_SEAT && event->target == seat;
    const bool given = seat != NO_SEAT && event->actor == seat && !taken;
    if (event->kind == EVENT_SHOT)
        listener_hear(listener, (SOUND_SHOT + event->detail % WEAPON_COUNT), at);
    else if (event->kind == EVENT_HIT && (taken || given))
        listener_hear(listener, taken ? SOUND_HURT : SOUND_HIT, listener->at);
    else if (event->kind == EVENT_DOOR)
        listener_hear(listener, event->detail ? SOUND_DOOR_SHUT : SOUND_DOOR_OPEN, at);
    else if (event->kind < COUNT_OF(plain))
        listener_hear(listener, plain[event->kind], at);
    if (event->kind == EVENT_KILL && given) listener_hear(listener, SOUND_FRAG, listener->at);
}

static void hear(Listener *listener, const Scene *scene) {
    const Arena *arena = arena_of(scene->world);
    for (uint32_t i = 0; i < arena->projectile_count; i++)
        if (arena->projectiles[i].weapon == WEAPON_ROCKET)
            listener_hear(listener, SOUND_ROCKET,
                          point_of_body(scene, &arena->projectiles[i].body));
    for (uint16_t i = 0; i < listener->event_count; i++)
        hear_event(listener, &scene->events->items[i]);
}

static Path file_of_sound(int sound) {
    return sound < SOUND_COUNT ? sound_file((ArenaSound)sound) : (Path){0};
}

static SDL_Point sprites_size_px(void) {
    return (SDL_Point){ATLAS_WIDTH_PX, atlas_sheet_top_px(SPRITE_KIND_COUNT)};
}

const GameView arena_view = {
    .game = &arena_game,
    .title = "Arena",
    .summary = "A top-down shooter with three weapons and swarms of creatures.",
    .sample_input = sample_input,
    .draw = draw,
    .memory_size = sizeof(ArenaViewport),
    .advance = advance,
    .camera_shake_px = camera_shake_px,
    .draw_label = arena_draw_health_bar,
    .draw_under_hud = draw_feedback,
    .draw_hud = arena_draw_hud,
    .mark_minimap = arena_mark_minimap,
    .draw_crosshair = draw_hit_marker,
    .draw_title = arena_draw_title,
    .sounds = {[SOUND_ROCKET] = {.loops = true}},
    .hear = hear,
    .sound_file = file_of_sound,
    .sprites_size_px = sprites_size_px,
    .icon_count = ARENA_ICON_COUNT,
    .harmless_map = "range",
    .coop_label = "Co-op waves",
    .coop_maps = "outpost,caverns,sanctum",
};
