// Being hit, dying, and what it is worth.
#include "games/arena/rules/play.h"

static void report(const Play *play, ArenaEventKind kind, Actor victim, Blow blow) {
    play_report(play, body_place(actor_body(play->world, victim)),
                (Event){.kind = (uint8_t)kind,
                        .actor = blow.attacker,
                        .target = actor_is_pawn(victim) ? victim : NO_SEAT,
                        .angle = blow.angle,
                        .object = actor_is_pawn(victim) ? blow.nest
                                                        : actor_creature(play->world, victim)->nest,
                        .detail = (uint8_t)blow.weapon});
}

// Returns whether the blow was fatal.
static bool wound(const Play *play, Actor victim, Blow blow, uint8_t *health, uint8_t *hurt_ticks) {
    *health = (uint8_t)MAX(*health - blow.damage, 0);
    *hurt_ticks = HURT_TICKS;
    report(play, EVENT_HIT, victim, blow);
    if (*health > 0) return false;
    report(play, actor_is_pawn(victim) ? EVENT_KILL : EVENT_CREATURE_KILL, victim, blow);
    return true;
}

static void hurt_pawn(const Play *play, uint16_t seat, Blow blow) {
    Pawn *pawn = &arena_of(play->world)->pawns[seat];
    const int32_t full_damage = blow.damage;
    blow.damage = stall_limit_damage(pawn, full_damage, blow.age_ticks);
    if (pawn->shield_ticks > 0 || (blow.damage == 0 && full_damage > 0)) return;
    const bool duel = blow.attacker != NO_SEAT && blow.attacker != seat;
    if (duel)
        pawn->duel_ticks = arena_of(play->world)->pawns[blow.attacker].duel_ticks = DUEL_TICKS;
    const bool had_lost = stall_has_lost_duel(pawn);
    if (!wound(play, seat, blow, &pawn->health, &pawn->hurt_ticks)) {
        // A stall saves the pawn's life, but the duel is lost.
        if (duel && !had_lost && stall_has_lost_duel(pawn))
            match_add_score(play->world, blow.attacker, SCORE_KILL);
        return;
    }
    pawn->respawn_ticks = RESPAWN_TICKS;
    match_add_tally(play->world, seat, TALLY_DEATHS);
    if (blow.attacker == seat) {
        match_add_score(play->world, seat, SCORE_SUICIDE);
    } else if (blow.attacker != NO_SEAT) {
        match_add_score(play->world, blow.attacker, SCORE_KILL);
        match_add_tally(play->world, blow.attacker, TALLY_KILLS);
    }
}

static void hurt_creature(const Play *play, Actor victim, Blow blow) {
    Creature *creature = actor_creature(play->world, victim);
    if (!wound(play, victim, blow, &creature->health, &creature->hurt_ticks)) return;
    creature->respawn_ticks = wait_at(play->world, creature->nest, CREATURE_RESPAWN_TICKS);
    match_add_score(play->world, blow.attacker, SCORE_CREATURE);
    if (play->world->match.mode == MODE_COOP)
        match_add_tally(play->world, blow.attacker, TALLY_KILLS);
}

void damage_deal(const Play *play, Actor victim, Blow blow) {
    if (actor_is_ball(victim)) blow.knockback = blow.knockback * BALL_KNOCKBACK_PERCENT / 100;
    body_push(actor_body(play->world, victim), vec_from_angle(blow.angle, blow.knockback));
    if (play->harmless || actor_is_ball(victim)) return;
    if (actor_is_pawn(victim))
        hurt_pawn(play, victim, blow);
    else
        hurt_creature(play, victim, blow);
}
