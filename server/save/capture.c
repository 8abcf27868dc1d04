#include "server/save/capture.h"

#include <string.h>

#include "games/arena/rules/state.h"
#include "server/state.h"

static void add_object(Save *save, const ObjectTag *tag, SavedKind kind, uint16_t value) {
    if (tag->id != 0) save->objects[save->object_count++] = (SavedObject){tag->id, kind, value};
}

static void capture_objects(Save *save, const World *world) {
    const Level *level = world->level;
    save->objects = NEW(SavedObject, level->object_count);
    for (uint8_t i = 0; i < arena_of(world)->door_count; i++)
        add_object(save, &level->objects[arena_of(world)->doors[i].object].tag, SAVED_DOOR,
                   !arena_of(world)->doors[i].shut);
    for (const Pickup *one = arena_of(world)->pickups;
         one < arena_of(world)->pickups + arena_of(world)->pickup_count; one++)
        add_object(save, &level->objects[one->marker].tag, SAVED_PICKUP, one->respawn_ticks);
    for (uint16_t i = 0; i < level->object_count; i++)
        if (level->objects[i].class_index == CLASS_NEST)
            add_object(save, &level->objects[i].tag, SAVED_NEST, nest_count(world, i));
}

static void capture_map_and_options(Save *save, const Server *server) {
    const Settings *settings = server->desc.settings;
    save->address = (Address){server->desc.ipv4, server->desc.port};
    save->local = settings->server.local;
    save->start = server->start_url;
    save->map = saved_map_of(server->travel.url.map.text, &settings->server.content);

    save->configured = server->travel.configured;
    MatchOptions *options = &save->options;
    *options = match_options_of(settings);
    if (strpbrk(options->script.text, "./")) options->script = path_from_root(options->script.text);
    // A match that crossed to this map kept its mode, whatever the URL said of later ones.
    if (!server->world->level->has_mode) options->mode = (GameMode)server->world->match.mode;
}

Save *save_capture(Server *server) {
    const Match *match = &server->world->match;
    Save *save = NEW(Save, 1);
    save->saved_unix_us = MAX(0, clock_now_us(server->desc.clock) + server->desc.unix_offset_us);
    capture_map_and_options(save, server);
    save->paused = server->seats.paused;
    save->over = match->intermission_ticks > 0;
    save->outcome = (Outcome)match->outcome;
    save->elapsed_ticks = match->elapsed_ticks;
    memcpy(save->team_scores, match->team_scores, sizeof save->team_scores);
    save->roster = seats_roster(&server->seats);
    capture_objects(save, server->world);
    save->script = scripts_save(server->scripts);
    return save;
}
