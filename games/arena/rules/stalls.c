// What may happen to a pawn from when its player stalls until they are away. A stall should not
// kill, and it must not be a way out of a fight:
//
// - Whatever was in flight when the player fell silent does its full damage.
// - Outside a duel, nothing that begins later does any.
// - In a duel, a pawn with over half its health can be shot down to STALL_HEALTH_FLOOR, which earns
//   the attacker the points of a kill. A weaker pawn has no protection.
#include "games/arena/rules/play.h"

void stall_count_silence(Pawn *pawn, const ArenaInput *input) {
    if (!input->silent) {
        pawn->silent_ticks = 0;
        return;
    }
    if (pawn->silent_ticks == 0)
        pawn->health_floor = pawn->duel_ticks == 0                ? PAWN_HEALTH_MAX
                             : pawn->health > STALL_SPARED_HEALTH ? STALL_HEALTH_FLOOR
                                                                  : 0;
    if (pawn->silent_ticks < UINT8_MAX) pawn->silent_ticks++;
}

int32_t stall_limit_damage(const Pawn *pawn, int32_t damage, uint8_t age_ticks) {
    if (age_ticks >= pawn->silent_ticks) return damage;
    // Until its keys are released the pawn still runs and fires, so it must still be worth
    // shooting.
    const int32_t floor =
        pawn_is_stalled(pawn) ? pawn->health_floor : MIN(pawn->health_floor, STALL_HEALTH_FLOOR);
    return MIN(damage, MAX(pawn->health - floor, 0));
}

bool stall_has_lost_duel(const Pawn *pawn) {
    return pawn->silent_ticks > 0 && pawn->health_floor == STALL_HEALTH_FLOOR &&
           pawn->health <= STALL_HEALTH_FLOOR;
}
