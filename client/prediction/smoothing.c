#include "client/prediction/smoothing.h"

#include <math.h>

#include "client/prediction/interpolation.h"
#include "shared/base/memory.h"

#define SMOOTHING_US 28e3f // A correction is half gone after 1.7 times this, and 95% after 4.7.
// A body that moved further than this was teleported, not guessed wrongly, and so does not glide.
#define SNAP_PX 96.0f
#define SNAP_PX_PER_TICK 6.0f
// A glide adds to a body's speed. So a small one waits a moment for a player who is drawn in the
// past to slow down, as they soon do after a dash.
#define WAIT_MAX_US (200 * MILLISECOND_US)
#define WAIT_OFFSET_MAX_TICKS 4.0f // In ticks of the body's own motion.

typedef struct {
    Vec shown;             // Where the body was before the rollback.
    uint8_t history_ticks; // The length of a player's history before the rollback.
    bool waiting;
    int64_t waited_us; // Since the last correction.
    Offset offset;
    Offset drift;        // How fast the offset is changing.
    float correction_px; // In the last rollback.
} SmoothedBody;

// The same Body member in every row of one table. With `past`, it is instead each player's
// interpolated place.
typedef struct {
    bool past;
    size_t table, offset;
    SmoothedBody *bodies;
    uint32_t count;
} BodyColumn;

struct Smoothing {
    size_t column_count;
    BodyColumn *columns;
    SmoothedBody *past_bodies; // The `past` column's, by seat. NULL if the game never interpolates.
    float past_age_ticks;
};

static void add_column(Smoothing *smoothing, BodyColumn column) {
    column.bodies = NEW(SmoothedBody, column.count);
    if (column.past) smoothing->past_bodies = column.bodies;
    smoothing->columns =
        memory_resize(smoothing->columns, smoothing->column_count + 1, sizeof column);
    smoothing->columns[smoothing->column_count++] = column;
}

Smoothing *smoothing_create(const World *world) {
    Smoothing *smoothing = NEW(Smoothing, 1);
    if (world->histories)
        add_column(smoothing, (BodyColumn){.past = true, .count = world->players_max});
    for (size_t i = 0; i < world->table_count; i++) {
        const Table *table = &world->tables[i];
        for (const Field *field = table->fields; field->name; field++) {
            if (!field->starts_smoothed_body) continue;
            add_column(smoothing,
                       (BodyColumn){.table = i, .offset = field->offset, .count = table->capacity});
        }
    }
    return smoothing;
}

static BodyColumn *columns_end(const Smoothing *smoothing) {
    return smoothing->column_count > 0 ? smoothing->columns + smoothing->column_count : NULL;
}

void smoothing_destroy(Smoothing *smoothing) {
    if (!smoothing) return;
    for (BodyColumn *column = smoothing->columns; column != columns_end(smoothing); column++)
        memory_free(column->bodies);
    memory_free(smoothing->columns);
    memory_free(smoothing);
}

static Vec place_in_row(const Smoothing *smoothing, const World *world, const BodyColumn *column,
                        uint32_t row) {
    if (column->past) return interpolation_place(world, (uint16_t)row, smoothing->past_age_ticks);
    const Table *table = &world->tables[column->table];
    return body_place((const void *)(table->rows + row * table->row_size + column->offset));
}

// NULL if the body is not smoothed.
static const SmoothedBody *find_body(const Smoothing *smoothing, const World *world,
                                     const Body *body) {
    for (BodyColumn *column = smoothing->columns; column != columns_end(smoothing); column++) {
        const Table *table = &world->tables[column->table];
        const uintptr_t distance = (uintptr_t)body - (uintptr_t)(table->rows + column->offset);
        const size_t stride = MAX(table->row_size, 1);
        if (!column->past && distance < column->count * stride && distance % stride == 0)
            return &column->bodies[distance / stride];
    }
    return NULL;
}

void smoothing_remember(Smoothing *smoothing, const World *world) {
    for (BodyColumn *column = smoothing->columns; column != columns_end(smoothing); column++)
        for (uint32_t row = 0; row < column->count; row++)
            column->bodies[row].shown = place_in_row(smoothing, world, column, row);
    for (uint16_t seat = 0; world->histories && seat < world->players_max; seat++)
        smoothing->past_bodies[seat].history_ticks = world->histories[seat].tick_count;
}

static void correct(SmoothedBody *body, Vec place, float snap_px) {
    const Vec error = vec_sub(body->shown, place);
    body->correction_px = 0;
    if (vec_is_zero(error)) return;
    const float x_px = (float)error.x / SUBPX_PER_PX, y_px = (float)error.y / SUBPX_PER_PX;
    const float size_px = hypotf(x_px, y_px);
    if (size_px > snap_px) {
        body->offset = body->drift = (Offset){0};
    } else {
        body->offset = (Offset){body->offset.x_px + x_px, body->offset.y_px + y_px};
        body->correction_px = size_px;
        body->waited_us = 0;
    }
}

static float speed_px(const World *world, uint16_t seat, float age_ticks) {
    const Vec move = vec_sub(interpolation_place(world, seat, age_ticks),
                             interpolation_place(world, seat, age_ticks + 1));
    return (float)vec_length(move) / SUBPX_PER_PX;
}

static bool should_wait(const SmoothedBody *body, const World *world, uint16_t seat,
                        float age_ticks) {
    const float offset_px = hypotf(body->offset.x_px, body->offset.y_px);
    if (offset_px == 0 || body->waited_us >= WAIT_MAX_US) return false;
    const float coming_px = speed_px(world, seat, age_ticks - 1);
    const bool steady = fabsf(speed_px(world, seat, age_ticks - 2) - coming_px) < coming_px / 50;
    return steady && offset_px <= WAIT_OFFSET_MAX_TICKS * coming_px;
}

void smoothing_correct(Smoothing *smoothing, const World *world, uint32_t guessed_ticks) {
    const float snap_px = SNAP_PX + SNAP_PX_PER_TICK * (float)guessed_ticks;
    for (BodyColumn *column = smoothing->columns; column != columns_end(smoothing); column++)
        for (uint32_t row = 0; row < column->count; row++)
            correct(&column->bodies[row], place_in_row(smoothing, world, column, row), snap_px);
    // A player whose history has begun again has spawned or been teleported, however near.
    for (uint16_t seat = 0; world->histories && seat < world->players_max; seat++) {
        SmoothedBody *body = &smoothing->past_bodies[seat];
        if (body->history_ticks == 0 || world->histories[seat].tick_count < body->history_ticks)
            *body = (SmoothedBody){0};
        body->waiting = should_wait(body, world, seat, smoothing->past_age_ticks);
    }
}

float smoothing_correction_px(const Smoothing *smoothing, const World *world, uint16_t seat,
                              bool past) {
    const SmoothedBody *body = past ? &smoothing->past_bodies[seat]
                                    : find_body(smoothing, world, world_player_body(world, seat));
    return body ? body->correction_px : 0;
}

void smoothing_set_past(Smoothing *smoothing, float age_ticks) {
    smoothing->past_age_ticks = age_ticks;
}

Offset smoothing_past_offset(const Smoothing *smoothing, uint16_t seat) {
    return smoothing->past_bodies[seat].offset;
}

// A critically damped spring, solved exactly, so the frame rate makes no difference. It starts
// gently and ends soon, where a plain decay would jerk the body and then trail behind it.
static void relax(float *offset_px, float *drift_px, float periods, float kept) {
    const float pull_px = (*offset_px + *drift_px) * periods;
    *offset_px = (*offset_px + pull_px) * kept;
    *drift_px = (*drift_px - pull_px) * kept;
    if (fabsf(*offset_px) + fabsf(*drift_px) < 0.01f) *offset_px = *drift_px = 0;
}

void smoothing_fade(Smoothing *smoothing, int64_t elapsed_us) {
    const float periods = (float)elapsed_us / SMOOTHING_US, kept = expf(-periods);
    for (BodyColumn *column = smoothing->columns; column != columns_end(smoothing); column++) {
        for (SmoothedBody *body = column->bodies; body < column->bodies + column->count; body++) {
            if (body->waiting && body->waited_us < WAIT_MAX_US) {
                body->waited_us += elapsed_us;
                continue;
            }
            relax(&body->offset.x_px, &body->drift.x_px, periods, kept);
            relax(&body->offset.y_px, &body->drift.y_px, periods, kept);
        }
    }
}

Offset smoothing_offset(const Smoothing *smoothing, const World *world, const Body *body) {
    const SmoothedBody *smoothed = find_body(smoothing, world, body);
    return smoothed ? smoothed->offset : (Offset){0};
}
