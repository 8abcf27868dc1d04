#include "shared/geometry/fixed.h"

// Signs are as good as random here, so they are applied by arithmetic and not by branching.
static int32_t negated_if(bool negate, int32_t value) { return (value ^ -negate) + negate; }

uint16_t vec_angle(Vec v) {
    const int32_t x = abs(v.x), y = abs(v.y);
    if (x + y == 0) return 0;
    // In the first quadrant the angle is pi / 4 + atan(t), where t = (y - x) / (y + x), and from
    // -1 to 1 atan(t) is close to t * (pi / 4 + 0.273 * (1 - |t|)).
    enum { EIGHTH_TURN = AIM_STEPS / 8, BULGE = AIM_STEPS * 273 / 6283 };
    const uint64_t t = (uint64_t)abs(y - x) * FIXED_ONE / (uint32_t)(y + x);
    const uint64_t slope = EIGHTH_TURN * FIXED_ONE + BULGE * (FIXED_ONE - t);
    const int32_t atan = (int32_t)((t * slope + FIXED_ONE * FIXED_ONE / 2) / FIXED_ONE / FIXED_ONE);
    const int32_t angle = EIGHTH_TURN + negated_if(y < x, atan);
    return angle_wrap(
        negated_if(v.y < 0, QUARTER_TURN + negated_if(v.x < 0, angle - QUARTER_TURN)));
}
