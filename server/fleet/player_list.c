#include "server/fleet/player_list.h"

#include <string.h>

bool player_list_update(PlayerList *people, const World *world) {
    bool changed = false;
    uint16_t count = 0;
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        const Player *player = &world->players[seat];
        const uint32_t holder = player->present && !player->bot ? player->serial + 1u : 0;
        people->arrival_count += holder != 0 && holder != people->holders[seat];
        people->holders[seat] = holder;
        if (holder == 0) continue;
        char *name = people->names[count++];
        if (strcmp(name, player->name) == 0) continue;
        memcpy(name, player->name, NAME_SIZE);
        changed = true;
    }
    changed = changed || count != people->count || world->players_max != people->seats;
    people->count = count;
    people->seats = world->players_max;
    return changed;
}

void player_list_copy(PlayerList *to, const PlayerList *from) {
    to->seats = from->seats;
    to->count = from->count;
    to->arrival_count = from->arrival_count;
    memcpy(to->names, from->names, from->count * sizeof from->names[0]);
}

json_t *player_list_name_set(const PlayerList *people) {
    json_t *set = json_object();
    for (uint16_t i = 0; i < people->count; i++)
        json_object_set_new(set, people->names[i], json_true());
    return set;
}
