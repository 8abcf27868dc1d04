#include "shared/sim/portals.h"

#include <strings.h>

uint8_t portal_under(const World *world, uint16_t seat) {
    if (!world_player_is_alive(world, seat)) return NO_PORTAL;
    const Body *body = world_player_body(world, seat);
    for (uint8_t i = 0; i < world->level->portal_count; i++) {
        const Portal *portal = &world->level->portals[i];
        const int64_t x_px = body->x_subpx / SUBPX_PER_PX - portal->x_cell * CELL_PX - CELL_PX / 2;
        const int64_t y_px = body->y_subpx / SUBPX_PER_PX - portal->y_cell * CELL_PX - CELL_PX / 2;
        if (portal->url[0] != '\0' &&
            x_px * x_px + y_px * y_px <= PORTAL_RADIUS_PX * PORTAL_RADIUS_PX)
            return (uint8_t)(i + 1);
    }
    return NO_PORTAL;
}

uint8_t portal_named(const Level *level, const char *name) {
    for (uint8_t i = 0; i < level->portal_count && *name != '\0'; i++)
        if (strcasecmp(level->portals[i].name, name) == 0) return (uint8_t)(i + 1);
    return NO_PORTAL;
}
