#include "tests/support/view_fixture.h"

#include <stb_image.h>
#include <stdlib.h>

#include "tests/support/testing.h"

Body body_beside(int right_px, int down_px) {
    return (Body){.x_subpx = MIDDLE_CELL * CELL_SUBPX + right_px * SUBPX_PER_PX,
                  .y_subpx = MIDDLE_CELL * CELL_SUBPX + down_px * SUBPX_PER_PX};
}

void add_player(ViewFixture *f, int right_px, int down_px) {
    const uint16_t seat = f->world->seat_count++;
    f->players[seat] = (Player){.present = true};
    snprintf(f->players[seat].name, NAME_SIZE, "Zoë %d", seat);
    f->robots[seat] = (Robot){.body = body_beside(right_px, down_px), .health = ROBOT_HEALTH_MAX};
}

static int set_up(void **state, bool headless) {
    ViewFixture *f = *state = NEW(ViewFixture, 1);
    f->scratch = scratch_create();
    settings_init(&f->settings);
    f->settings.client.hint = false;
    f->settings.client.key_bar = true;
    f->settings.client.headless = headless;
    f->settings.client.max_fps = 60;
    f->settings.window.width_px = WIDTH;
    f->settings.window.height_px = HEIGHT;
    f->level = (Level){.hash = {{1}},
                       .width_cells = SIDE_CELLS,
                       .height_cells = SIDE_CELLS,
                       .solid = f->solid,
                       .art = {.cell_px = CELL_PX, .background_rgb = FLOOR}};
    f->world = memory_alloc(1, sizeof(World) + sizeof(TestState));
    *f->world = (World){.game = &test_game,
                        .inputs = f->inputs,
                        .level = &f->level,
                        .players_max = PLAYERS_MAX,
                        .players = f->players};
    test_state(f->world)->robots = f->robots;
    add_player(f, 0, 0);
    f->scene = (Scene){.settings = &f->settings,
                       .screen_detail = "",
                       .world = f->world,
                       .confirmed = f->world,
                       .blend = 1,
                       .events = &f->events,
                       .notice = "",
                       .net = &f->net};
    setenv("SDL_VIDEODRIVER", "dummy", true);
    Error error;
    f->view = view_create(&f->settings, &error);
    if (!f->view) fail_msg("%s", error.text);
    return 0;
}

int set_up_headless(void **state) { return set_up(state, true); }

int set_up_window(void **state) { return set_up(state, false); }

int tear_down_view(void **state) {
    ViewFixture *f = *state;
    view_destroy(f->view);
    scratch_destroy(&f->scratch);
    memory_free(f->world);
    memory_free(f);
    return 0;
}

const Screenshot *shoot(ViewFixture *f) {
    const Path file = scratch_path(&f->scratch, "view.png");
    Error error;
    if (!f->view->screenshot(f->view, &f->scene, file.text, &error)) fail_msg("%s", error.text);
    int width, height;
    uint8_t *bytes = stbi_load(file.text, &width, &height, NULL, 3);
    assert_true(bytes && width == WIDTH && height == HEIGHT);
    f->before = f->after;
    for (int i = 0; bytes && i < WIDTH * HEIGHT; i++)
        f->after.rgb[i / WIDTH][i % WIDTH] =
            (uint32_t)(bytes[3 * i] << 16 | bytes[3 * i + 1] << 8 | bytes[3 * i + 2]);
    stbi_image_free(bytes);
    return &f->after;
}

SDL_Rect around(int right_px, int down_px) {
    return (SDL_Rect){CENTRE_X + right_px - 16, CENTRE_Y + down_px - 16, 32, 32};
}

int count_of(const Screenshot *picture, SDL_Rect area, Colour colour) {
    int count = 0;
    for (int y = area.y; y < area.y + area.h; y++)
        for (int x = area.x; x < area.x + area.w; x++)
            count += picture->rgb[y][x] == (colour & 0xffffff);
    return count;
}

int changes_in(ViewFixture *f, SDL_Rect area) {
    shoot(f);
    int count = 0;
    for (int y = area.y; y < area.y + area.h; y++)
        for (int x = area.x; x < area.x + area.w; x++)
            count += f->before.rgb[y][x] != f->after.rgb[y][x];
    return count;
}

void draw_for(ViewFixture *f, int64_t elapsed_us) {
    f->scene.elapsed_us = elapsed_us;
    f->view->draw(f->view, &f->scene);
    f->events.count = 0;
}
