// What each level of detail saves: processor time to draw 64 players' fight on foundry, in
// software.
#include <time.h>

#include "client/view/display.h"
#include "games/arena/tests/bench/census.h"
#include "shared/sim/step.h"

enum { WARM_UP_TICKS = 20 * TICKS_PER_SECOND, UNTIMED_FRAMES = 30, TIMED_FRAMES = 150 };

static double frame_ms(const Level *level, SDL_Point size_px, Detail detail) {
    SDL_Surface *surface =
        SDL_CreateRGBSurfaceWithFormat(0, size_px.x, size_px.y, 32, SDL_PIXELFORMAT_RGB888);
    SDL_Renderer *renderer = SDL_CreateSoftwareRenderer(surface);
    Error error;
    Display *display = display_create(renderer, &error);
    if (!display) refuse("%s", error.text);
    BotMatch *match = load_match_create(level, REFERENCE_PLAYERS, WARM_UP_TICKS);

    Settings settings;
    settings_init(&settings);
    Events events;
    const Scene scene = {.elapsed_us = SECOND_US / TICKS_PER_SECOND,
                         .settings = &settings,
                         .screen_detail = "",
                         .world = match->world,
                         .confirmed = match->world,
                         .blend = 1,
                         .events = &events,
                         .banner = "",
                         .notice = "",
                         .detail = detail};
    Clock real_clock = clock_real();
    clock_t spent = 0;
    for (int tick_input = -UNTIMED_FRAMES; tick_input < TIMED_FRAMES; tick_input++) {
        events.count = 0;
        bot_match_plan(match);
        world_step(match->world, &match->tick_input, &events);
        scenery_stream(display_scenery(display), level, NULL, &real_clock, NEVER_US);
        const clock_t began = clock();
        display_draw(display, &scene, &(Controls){0});
        SDL_RenderFlush(renderer);
        if (tick_input >= 0) spent += clock() - began;
    }
    bot_match_destroy(match);
    display_destroy(display);
    SDL_DestroyRenderer(renderer);
    SDL_FreeSurface(surface);
    return 1e3 * (double)spent / CLOCKS_PER_SEC / TIMED_FRAMES;
}

int main(void) {
    Level *level = level_cook("foundry");
    const SDL_Point sizes_px[] = {{1280, 720}, {1920, 1080}};
    for (const SDL_Point *size = sizes_px; size < sizes_px + COUNT_OF(sizes_px); size++) {
        Row rows[DETAIL_COUNT] = {{.unit = "ms"}, {.unit = "ms"}, {.unit = "ms"}};
        // In turns, so that a spell of noise falls on all alike.
        for (size_t run = 0; run < RUN_COUNT; run++)
            for (Detail detail = 0; detail < DETAIL_COUNT; detail++)
                rows[detail].runs[run] = frame_ms(level, *size, detail);
        for (Detail detail = 0; detail < DETAIL_COUNT; detail++)
            cell_print(&rows[detail], path_format("Drawing at %d x %d", size->x, size->y).text,
                       path_format("detail %s", DETAIL_NAMES[detail]).text);
    }
    level_destroy(level);
    return EXIT_SUCCESS;
}
