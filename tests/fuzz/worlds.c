#include "tests/fuzz/worlds.h"

#include "client/prediction/prediction.h"
#include "server/cook/cook.h"
#include "shared/sim/snapshot.h"
#include "shared/sim/step.h"
#include "shared/sim/world_diff.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/game_maps.h"

enum { WIDTH_PX = 320, HEIGHT_PX = 200, BOTS_MAX = 8, PREDICTED_TICKS = 2, TRIED_TICKS = 10 };

void assert_worlds_agree(const World *here, const World *there) {
    WorldDifference difference = {"only the hashes differ"};
    if (world_hash(here) == world_hash(there)) return;
    world_differs(here, there, &difference);
    fail_msg("%s", difference.text);
}

World *world_reloaded(const World *world) {
    Bytes snapshot = snapshot_save(world);
    Error error;
    World *copy = snapshot_load(fuzzed_game, world->level, snapshot, &error);
    bytes_free(&snapshot);
    if (!copy) fail_msg("the world has left its ranges: %s", error.text);
    assert_worlds_agree(world, copy);
    return copy;
}

void *theatre_create(void) {
    Theatre *theatre = NEW(Theatre, 1);
    theatre->levels[0] = game_map_cook(fuzzed_game, game_sample_map().text);
    // A game that requires objects of its own refuses the engine's map, and plays its own twice.
    Error error;
    CookedMap map;
    const bool cooked =
        cook_and_load(&(CookDesc){.game = fuzzed_game}, sample_path("map.tmx").text, &map, &error);
    theatre->levels[1] = level_share(cooked ? map.level : theatre->levels[0]);
    cooked_map_free(&map);
    theatre->render = render_fixture_create(WIDTH_PX, HEIGHT_PX);
    theatre->display = display_create(theatre->render->canvas.renderer, &error);
    if (!theatre->display) fail_msg("%s", error.text);
    scenery_set_blocking(display_scenery(theatre->display), true);
    return theatre;
}

void theatre_play(Theatre *theatre, World *world, uint32_t ticks) {
    Bots *bots = bots_create(world, BOT_STYLE_FIGHTER, 1);
    World *copy = world_reloaded(world);
    TickInput tick_input = {.input_count = MIN(world->seat_count, BOTS_MAX)};
    theatre->events.count = 0;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        for (uint16_t seat = 0; seat < tick_input.input_count; seat++)
            tick_input.inputs[seat] = bots_think(bots, world, seat);
        world_step(world, &tick_input, &theatre->events);
        world_step(copy, &tick_input, NULL);
    }
    assert_worlds_agree(world, copy);
    world_destroy(copy);
    world_destroy(world_reloaded(world));
    bots_destroy(bots);
}

static void draw(Theatre *theatre, const World *world, const World *predicted, uint16_t seat) {
    const Scene scene = {.elapsed_us = TICK_US,
                         .settings = &theatre->render->settings,
                         .screen_detail = "",
                         .world = predicted,
                         .confirmed = world,
                         .blend = 0.5f,
                         .events = &theatre->events,
                         .seat = seat,
                         .watched = NO_SEAT,
                         .second_seat = NO_SEAT,
                         .banner = "",
                         .notice = "",
                         .net = &theatre->net};
    display_draw(theatre->display, &scene, &theatre->controls);
    SDL_RenderFlush(theatre->render->canvas.renderer);
    theatre->events.count = 0;
}

void theatre_show(Theatre *theatre, const World *world, uint16_t seat) {
    if (seat >= world->seat_count || !world->players[seat].present) seat = NO_SEAT;

    const InputStream inputs = {.clock.tick = world->tick + PREDICTED_TICKS};
    const PredictionPass pass = {
        .confirmed = world,
        .own = {{seat, &inputs, random_input(fuzzed_game->input, &(Random){world->tick})}},
        .own_count = 1,
        .elapsed_us = SECOND_US};
    Prediction *prediction = prediction_create(world);
    prediction_update(prediction, &pass, &theatre->events);
    draw(theatre, world, prediction->world, seat);
    prediction_destroy(prediction);
}

void theatre_try_level(Theatre *theatre, const Level *level, bool shown) {
    if (!game_check_level(fuzzed_game, level, &(Error){0})) return;
    const WorldDesc desc = {
        .game = fuzzed_game, .players_max = 2, .mode = level->hash.bytes[0] % MODE_COUNT};
    BotMatch *match = bot_match_create(level, &desc, BOT_STYLE_LOAD);
    bot_match_run(match, 1);
    theatre_play(theatre, match->world, TRIED_TICKS);
    if (shown) theatre_show(theatre, match->world, 0);
    bot_match_destroy(match);
}
