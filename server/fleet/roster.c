#include "server/fleet/roster.h"

#include <stdio.h>
#include <string.h>

bool roster_update(Roster *roster, const World *world) {
    bool changed = false;
    uint16_t count = 0;
    for (uint16_t seat = 0; seat < world->seat_count; seat++) {
        const Player *player = &world->players[seat];
        const uint32_t holder = player->present && !player->bot ? player->serial + 1u : 0;
        roster->arrival_count += holder != 0 && holder != roster->holders[seat];
        roster->holders[seat] = holder;
        if (holder == 0) continue;
        char *name = roster->names[count++];
        if (strcmp(name, player->name) == 0) continue;
        memcpy(name, player->name, NAME_SIZE);
        changed = true;
    }
    changed = changed || count != roster->count || world->players_max != roster->seats;
    roster->count = count;
    roster->seats = world->players_max;
    return changed;
}

void roster_copy(Roster *to, const Roster *from) {
    to->seats = from->seats;
    to->count = from->count;
    to->arrival_count = from->arrival_count;
    memcpy(to->names, from->names, from->count * sizeof from->names[0]);
}

json_t *roster_name_set(const Roster *roster) {
    json_t *set = json_object();
    for (uint16_t i = 0; i < roster->count; i++) {
        const char *name = roster->names[i];
        char numbered[NAME_SIZE + 16];
        for (unsigned number = 2; json_object_get(set, name); number++) {
            snprintf(numbered, sizeof numbered, "%s (%u)", roster->names[i], number);
            name = numbered;
        }
        json_object_set_new(set, name, json_true());
    }
    return set;
}
