// The commands of a level script or a save. One that names nothing in this world is ignored.
#include <string.h>

#include "games/arena/rules/play.h"
#include "games/arena/rules/rules.h"

// Whatever follows the end of the text must not reach the hash.
static void announce(Banner *banner, const char *text, int32_t ticks) {
    *banner = (Banner){.ticks = (uint16_t)CLAMP(ticks, 0, BANNER_TICKS_MAX)};
    memcpy(banner->text, text, strnlen(text, BANNER_SIZE - 1));
}

void rules_on_effect(World *world, const TickCommand *effect, Events *events) {
    switch (effect->kind) {
    case TICK_SPAWN:
        nest_spawn(world, effect->object, effect->amount);
        pickup_set_wait(world, effect->object, 0);
        break;
    case TICK_OPEN_DOOR:
    case TICK_SHUT_DOOR:
        if (effect->object < world->level->door_count)
            door_set(&(Play){.world = world, .events = events}, (uint8_t)effect->object,
                     effect->kind == TICK_SHUT_DOOR);
        break;
    case TICK_ANNOUNCE:
        announce(&world->match.banner, effect->text, effect->amount);
        break;
    case TICK_SCORE:
        if (effect->seat < world->seat_count && world->players[effect->seat].present)
            match_add_score(world, effect->seat, effect->amount);
        break;
    case TICK_TEAM_SCORE:
        match_add_team_score(world, effect->team, effect->amount);
        break;
    case TICK_END_MATCH:
        match_end(world, effect->outcome);
        break;
    case TICK_SET_CLOCK:
        world->match.elapsed_ticks = (uint32_t)MAX(effect->amount, 0);
        break;
    case TICK_SET_NEST:
        nest_set_count(world, effect->object, effect->amount);
        break;
    case TICK_SET_PICKUP:
        pickup_set_wait(world, effect->object, effect->amount);
        break;
    // These never come here. With no default, the compiler names an effect that is left out.
    case TICK_JOIN:
    case TICK_LEAVE:
    case TICK_AWAY:
    case TICK_BACK:
    case TICK_RENAME:
    case TICK_PAUSE:
    case TICK_RESUME:
    case TICK_COMMAND_KIND_COUNT:
        break;
    }
}
