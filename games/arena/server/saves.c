// The arena's fields in a save: each living pawn's kit, and the doors, pickups and nests.
#include <strings.h>

#include "games/arena/server/hooks.h"

void arena_write_player(const Arrival *arrival, json_t *player) {
    const Kit kit = kit_from_inventory(arrival->inventory);
    if (kit.health == 0) return;
    json_t *ammo = json_object();
    for (Weapon weapon = 0; weapon < WEAPON_COUNT; weapon++)
        if (kit.ammo[weapon] > 0)
            json_object_set_new(ammo, WEAPON_LABELS[weapon].name, json_integer(kit.ammo[weapon]));
    json_object_set_new(player, "pawn",
                        json_pack("{sisisissso}", "x_px", arrival->spot.x_px, "y_px",
                                  arrival->spot.y_px, "health", kit.health, "weapon",
                                  WEAPON_LABELS[kit.weapon].name, "ammo", ammo));
}

// A weapon that these rules lack is lost, and the rest of the kit is kept.
void arena_read_player(SaveReader *reader, const json_t *player, Arrival *arrival) {
    const json_t *pawn = save_read_part(reader, player, "pawn", JSON_OBJECT, false);
    arrival->spot = save_read_spot(reader, pawn);
    Kit kit = {.health = (uint8_t)save_read_integer(reader, pawn, "health", 0, UINT8_MAX)};
    const char *in_hand =
        json_string_value(save_read_part(reader, pawn, "weapon", JSON_STRING, false));
    const json_t *ammo = save_read_part(reader, pawn, "ammo", JSON_OBJECT, false);
    for (Weapon weapon = 0; weapon < WEAPON_COUNT; weapon++) {
        const char *name = WEAPON_LABELS[weapon].name;
        if (in_hand && strcasecmp(in_hand, name) == 0) kit.weapon = (uint8_t)weapon;
        kit.ammo[weapon] = (uint8_t)save_read_integer(reader, ammo, name, 0, UINT8_MAX);
    }
    arrival->inventory = kit_to_inventory(kit);
}

// A pickup's value is the ticks until it is back, or WAIT_FOREVER.

static int32_t capture_pickup(const World *world, uint16_t object) {
    const Pickup *pickup = arena_of(world)->pickups;
    while (pickup->marker != object)
        pickup++;
    return pickup->respawn_ticks;
}

static bool restore_pickup(const LevelObject *pickup, int32_t ticks, TickCommand *command) {
    command->action = ARENA_SET_PICKUP;
    command->amount = ticks;
    return ticks != (marker_is_dormant(pickup) ? WAIT_FOREVER : 0);
}

static json_t *write_pickup(int32_t ticks) {
    if (ticks == 0 || ticks == WAIT_FOREVER) return json_pack("{sb}", "there", ticks == 0);
    return json_pack("{sbsI}", "there", false, "back_in_ms", save_ms_from_ticks((uint32_t)ticks));
}

static int32_t read_pickup(SaveReader *reader, const json_t *fields) {
    if (save_read_flag(reader, fields, "there")) return 0;
    if (!json_object_get(fields, "back_in_ms")) return WAIT_FOREVER;
    return (int32_t)save_read_ticks(reader, fields, "back_in_ms", WAIT_FOREVER - 1);
}

// A door's value is whether it is open.

static int32_t capture_door(const World *world, uint16_t object) {
    const DoorState *door = arena_of(world)->doors;
    while (door->object != object)
        door++;
    return !door->shut;
}

static bool restore_door(const LevelObject *door, int32_t open, TickCommand *command) {
    command->action = open ? ARENA_OPEN_DOOR : ARENA_SHUT_DOOR;
    return open != door_starts_open(door);
}

static json_t *write_door(int32_t open) { return json_pack("{sb}", "open", open); }

static int32_t read_door(SaveReader *reader, const json_t *fields) {
    return save_read_flag(reader, fields, "open");
}

// A nest's value is its number of creatures.

static int32_t capture_nest(const World *world, uint16_t object) {
    return nest_count(world, object);
}

static bool restore_nest(const LevelObject *nest, int32_t count, TickCommand *command) {
    command->action = ARENA_SET_NEST;
    command->amount = count;
    return count != (marker_is_dormant(nest) ? 0 : nest_size(nest));
}

static json_t *write_nest(int32_t count) { return json_pack("{si}", "creatures", count); }

static int32_t read_nest(SaveReader *reader, const json_t *fields) {
    return (int32_t)save_read_integer(reader, fields, "creatures", 0, UINT16_MAX);
}

const SavedKind ARENA_SAVED_KINDS[] = {
    {"pickup", object_is_pickup, capture_pickup, restore_pickup, write_pickup, read_pickup},
    {"door", object_is_door, capture_door, restore_door, write_door, read_door},
    {"nest", object_is_nest, capture_nest, restore_nest, write_nest, read_nest},
    {.name = NULL},
};
