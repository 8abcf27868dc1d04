#include "shared/geometry/walls.h"

// Pushes a circle out of the walls round the open cell that holds its centre. Being narrower than
// a cell, it can reach only the two sides and the one corner that it is nearest to.
static Vec pushed_out(const Walls *walls, Vec place, int32_t radius_subpx) {
    const Cell cell = cell_at(place);
    const Vec centre = cell_centre(cell);
    const Cell side = {place.x < centre.x ? -1 : 1, place.y < centre.y ? -1 : 1};
    const bool wall_x = walls_solid(walls, cell.x + side.x, cell.y);
    const bool wall_y = walls_solid(walls, cell.x, cell.y + side.y);
    const int32_t room = CELL_SUBPX / 2 - radius_subpx;
    if (wall_x) place.x = CLAMP(place.x, centre.x - room, centre.x + room);
    if (wall_y) place.y = CLAMP(place.y, centre.y - room, centre.y + room);
    if (wall_x || wall_y || !walls_solid(walls, cell.x + side.x, cell.y + side.y)) return place;

    const Vec corner = {centre.x + side.x * CELL_SUBPX / 2, centre.y + side.y * CELL_SUBPX / 2};
    const Vec away = vec_sub(place, corner);
    const int32_t distance = vec_length(away);
    if (distance == 0 || distance >= radius_subpx) return place;
    return vec_add(corner, vec_scale(away, radius_subpx, distance));
}

Vec walls_slide(const Walls *walls, Vec from, Vec move, int32_t radius_subpx) {
    const Vec to = vec_add(from, move), extent = {radius_subpx, radius_subpx};
    // A stride shorter than the radius cannot carry the centre into a wall, or through one.
    const int32_t span = abs(move.x) + abs(move.y);
    if (span < radius_subpx && !walls_touch_box(walls, vec_sub(to, extent), vec_add(to, extent)))
        return to;

    Vec place = from;
    for (int32_t strides = span / radius_subpx + 1; strides > 0; strides--) {
        const Vec stride = vec_scale(move, 1, strides), next = vec_add(place, stride);
        const Cell cell = cell_at(next);
        if (walls_solid(walls, cell.x, cell.y)) break;
        place = pushed_out(walls, next, radius_subpx);
        move = vec_sub(move, stride);
    }
    return place;
}

// How far a coordinate can go in a direction and still be in its cell.
static int32_t room_in_cell(int32_t coordinate, int32_t direction) {
    const int32_t offset = (int32_t)((uint32_t)coordinate % CELL_SUBPX);
    return direction < 0 ? offset : CELL_SUBPX - 1 - offset;
}

// Visits the cells on the line in order. The side by which the line leaves a cell follows from two
// fractions. `lead` is their difference, multiplied out so that it is exact.
bool walls_clip(const Walls *walls, Vec from, Vec *to) {
    const Vec line = vec_sub(*to, from), span = {abs(line.x), abs(line.y)};
    Vec room = {room_in_cell(from.x, line.x), room_in_cell(from.y, line.y)};
    const Cell step = {line.x < 0 ? -1 : 1, line.y < 0 ? -1 : 1};
    int64_t lead = (int64_t)(room.x + 1) * span.y - (int64_t)(room.y + 1) * span.x;
    Cell cell = cell_at(from);
    for (;;) {
        if (room.x < span.x && (room.y >= span.y || lead < 0)) {
            if (walls_solid(walls, cell.x += step.x, cell.y)) {
                *to = vec_add(from, vec_scale(line, room.x, span.x));
                return true;
            }
            room.x += CELL_SUBPX;
            lead += (int64_t)CELL_SUBPX * span.y;
        } else if (room.y < span.y) {
            if (walls_solid(walls, cell.x, cell.y += step.y)) {
                *to = vec_add(from, vec_scale(line, room.y, span.y));
                return true;
            }
            room.y += CELL_SUBPX;
            lead -= (int64_t)CELL_SUBPX * span.x;
        } else {
            return false;
        }
    }
}
