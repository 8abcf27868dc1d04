#include "tests/support/rig_maps.h"

#include <sodium.h>
#include <string.h>

#include "server/cook/cook.h"
#include "shared/base/text.h"
#include "shared/level/loader.h"
#include "tests/support/levels.h"

static Level *room_with_portal(const char *name, const char *other, Portal *portal) {
    Level *level = level_from_text("############\n"
                                   "#S........S#\n"
                                   "#..........#\n"
                                   "#..........#\n"
                                   "#S........S#\n"
                                   "############\n");
    *portal = (Portal){.x_cell = 5, .y_cell = 2};
    text_copy(portal->name, sizeof portal->name, other);
    text_copy(portal->url, sizeof portal->url, path_format("%s#%s", other, name).text);
    level->portals = portal;
    level->portal_count = 1;
    return level;
}

static Level *add_noise_texture(Level *level) {
    enum { SIDE_PX = 708, PIXEL_COUNT = SIDE_PX * SIDE_PX };
    Pixel *pixels = NEW(Pixel, PIXEL_COUNT);
    randombytes_buf_deterministic(pixels, PIXEL_COUNT * sizeof(Pixel),
                                  (uint8_t[randombytes_SEEDBYTES]){0});
    level->art.textures = NEW(Texture, 1);
    level->art.textures[level->art.texture_count++] = texture_pack(pixels, SIDE_PX, SIDE_PX);
    memory_free(pixels);
    return level;
}

static Level *build(const char *name, Portal *portal) {
    if (strcmp(name, "first") == 0) return level_of_square(24, 8);
    if (strcmp(name, "second") == 0) return level_of_square(32, 8);
    if (strcmp(name, "third") == 0) return level_of_square(20, 4);
    if (strcmp(name, "heavy") == 0) return add_noise_texture(build("first", portal));
    if (strcmp(name, "hub") == 0) return room_with_portal(name, "annex", portal);
    return strcmp(name, "annex") == 0 ? room_with_portal(name, "hub", portal) : NULL;
}

bool rig_map_pack(const Game *game, Level *level, const char *name, CookedMap *map, Error *error) {
    *map = (CookedMap){0};
    text_copy(level->name, sizeof level->name, name);
    text_copy(level->game, sizeof level->game, game->name);
    level->art.cell_px = CELL_PX;
    if (level_pack(level, &map->packages, error)) map->level = level_load(&map->packages, error);
    return map->level != NULL;
}

bool rig_map_cook(const Game *game, const char *name, CookedMap *map, Error *error) {
    Portal portal;
    Level *level = build(name, &portal);
    *map = (CookedMap){0};
    if (!level) return cook_and_load(&(CookDesc){.game = game}, name, map, error);
    const bool packed = rig_map_pack(game, level, name, map, error);
    art_free(&level->art);
    level_free(level);
    return packed;
}

static void start_cooking(MapCook *base, const char *map) {
    RigCook *cook = (RigCook *)base;
    cook->map = path_format("%s", map);
    cook->done_us = cook->net->now_us + cook->cook_us;
}

static void cancel_cooking(MapCook *base) {
    RigCook *cook = (RigCook *)base;
    cook->done_us = cook->net->now_us;
}

static CookState poll_cooking(MapCook *base, CookedMap *map, Error *error) {
    const RigCook *cook = (RigCook *)base;
    if (cook->net->now_us < cook->done_us) return COOK_RUNNING;
    return cook->maps(cook->game, cook->map.text, map, error) ? COOK_DONE : COOK_FAILED;
}

RigCook rig_cook(const VirtualNet *net, const Game *game, RigMaps *maps) {
    return (RigCook){.base = {start_cooking, cancel_cooking, poll_cooking},
                     .net = net,
                     .game = game,
                     .maps = maps,
                     .cook_us = 30 * MILLISECOND_US};
}

static void start_locating(Locator *base, const Url *url) { ((RigLocator *)base)->url = *url; }

static LocateState look_up(const RigLocator *locator, const Url *url, AddressList *found) {
    static const char *const hosts[] = {
        [NEAR_PORT] = "near", [FAR_PORT] = "far", [NOWHERE_PORT] = "nowhere"};
    uint16_t port = NEAR_PORT;
    while (strcmp(url->host, hosts[port]) != 0)
        if (++port > NOWHERE_PORT) return LOCATE_FAILED;
    *found = (AddressList){1, {{.port = port}}};
    if (port != locator->net->moved.port) return LOCATE_FOUND;
    for (uint8_t i = 0; i < locator->dead_count; i++)
        found->items[i] = (Address){.ip = IPV4(198, 51, 100, i), .port = port};
    found->items[locator->dead_count] = locator->net->moved;
    found->count += locator->dead_count;
    return LOCATE_FOUND;
}

static LocateState poll_locating(Locator *base, AddressList *found, Error *error) {
    const RigLocator *locator = (RigLocator *)base;
    error_format(error, "unknown host '%s'", locator->url.host);
    return look_up(locator, &locator->url, found);
}

static LocateState look_up_again(Locator *base, const Url *url, AddressList *found) {
    ((RigLocator *)base)->repeat_count++;
    return look_up((RigLocator *)base, url, found);
}

static void settle(Locator *base, bool arrived) { (void)base, (void)arrived; }

RigLocator rig_locator(const VirtualNet *net) {
    return (RigLocator){.base = {.start = start_locating,
                                 .poll = poll_locating,
                                 .settle = settle,
                                 .look_up_again = look_up_again},
                        .net = net};
}
