#include "games/arena/view/doors.h"

#include "games/arena/rules/state.h"

static int frame_of(DoorState door) {
    const int risen_ticks = door.shut ? DOOR_SLIDE_TICKS - door.sliding_ticks : door.sliding_ticks;
    return risen_ticks * (SHEETS[SPRITE_DOOR].frames - 1) / DOOR_SLIDE_TICKS;
}

// A door runs along its longer side. A square door runs from wall to wall.
static bool runs_down(const Level *level, Area area) {
    return area.width_cells == area.height_cells ? level_solid(level, area.x_cell, area.y_cell - 1)
                                                 : area.height_cells > area.width_cells;
}

void doors_draw(const Canvas *canvas, const World *world) {
    const Level *level = world->level;
    for (uint8_t i = 0; i < arena_of(world)->door_count; i++) {
        const Area area = level->objects[arena_of(world)->doors[i].object].area;
        const int reach_px = MAX(area.width_cells, area.height_cells) * CELL_PX;
        if (!canvas_shows(canvas, point_of_cell(area.x_cell, area.y_cell), reach_px)) continue;
        const Sprite sprite = {SPRITE_DOOR, 0, frame_of(arena_of(world)->doors[i]),
                               runs_down(level, area)};
        for (uint16_t y = area.y_cell; y < area.y_cell + area.height_cells; y++)
            for (uint16_t x = area.x_cell; x < area.x_cell + area.width_cells; x++)
                if (!level_solid(level, x, y)) draw_sprite(canvas, point_of_cell(x, y), sprite);
    }
}
