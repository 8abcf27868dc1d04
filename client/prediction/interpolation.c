#include "client/prediction/interpolation.h"

#include <math.h>

#define GUESS_TOLERATED_TICKS 0.25f // So short a guess is wrong by less than a pixel.
// Others seem this much faster or slower while the lag changes. The input clock's slew adds 5%.
#define GLIDE_SHARE 0.04f

// The buffer grows when more of the ticks than this come too late for it.
enum { LATE_PERCENT = 5 };

// The target grows at once, but shrinks only when a whole window needed less, so it seldom changes.
static uint8_t choose_target(const Interpolation *interpolation) {
    const uint32_t count = MIN(interpolation->need_count, INTERPOLATION_WINDOW_TICKS);
    const uint8_t target_ticks = interpolation->target_ticks;
    uint32_t late_count = 0, tight_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        late_count += interpolation->needs_ticks[i] > target_ticks;
        tight_count += interpolation->needs_ticks[i] >= target_ticks;
    }
    if (100 * late_count > LATE_PERCENT * count) return (uint8_t)(target_ticks + 1);
    return tight_count == 0 ? (uint8_t)(target_ticks - 1) : target_ticks;
}

void interpolation_update(Interpolation *interpolation, uint32_t clock_tick, float blend,
                          uint32_t confirmed_tick, int64_t elapsed_us) {
    const float ahead_ticks = (float)((int64_t)clock_tick - confirmed_tick) + blend;
    const float wanted_ticks = ceilf(ahead_ticks - GUESS_TOLERATED_TICKS);
    const uint8_t need_ticks = (uint8_t)CLAMP(wanted_ticks, 1, VIEW_LAG_MAX_TICKS);
    if (interpolation->need_count == 0) {
        interpolation->lag_ticks = interpolation->target_ticks = need_ticks;
    } else if (clock_tick == interpolation->clock_tick) {
        uint8_t *newest =
            &interpolation
                 ->needs_ticks[(interpolation->need_count - 1) % INTERPOLATION_WINDOW_TICKS];
        *newest = MAX(*newest, need_ticks);
    }
    if (interpolation->need_count == 0 || clock_tick != interpolation->clock_tick) {
        interpolation->needs_ticks[interpolation->need_count++ % INTERPOLATION_WINDOW_TICKS] =
            need_ticks;
        interpolation->clock_tick = clock_tick;
        interpolation->target_ticks = choose_target(interpolation);
    }
    const float glide_ticks = GLIDE_SHARE * (float)(elapsed_us * TICKS_PER_SECOND) / SECOND_US;
    const float error_ticks = (float)interpolation->target_ticks - interpolation->lag_ticks;
    interpolation->lag_ticks += CLAMP(error_ticks, -glide_ticks, glide_ticks);
}

uint8_t interpolation_input_lag_ticks(const Interpolation *interpolation) {
    return (uint8_t)lroundf(interpolation->lag_ticks);
}

Vec interpolation_place(const World *world, uint16_t seat, float age_ticks) {
    const float age = fmaxf(age_ticks, 0), share = age - floorf(age);
    const Vec newer = history_place_before(world, seat, (uint32_t)age);
    const Vec back = vec_sub(history_place_before(world, seat, (uint32_t)age + 1), newer);
    return vec_add(newer,
                   (Vec){(int32_t)(share * (float)back.x), (int32_t)(share * (float)back.y)});
}
