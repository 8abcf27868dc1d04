#include "server/save/restore.h"

#include "games/arena/rules/state.h"
#include "server/save/words.h"
#include "server/state.h"

enum { MATCH_COMMANDS_MAX = TEAM_COUNT + 2, GONE_NAMED_MAX = 8 };

static void add(Restoration *restoration, TickCommand command) {
    restoration->commands[restoration->count++] = command;
}

static void add_match(Restoration *restoration, const Save *save) {
    add(restoration, (TickCommand){.kind = TICK_SET_CLOCK, .amount = (int32_t)save->elapsed_ticks});
    for (Team team = TEAM_NONE + 1; team < TEAM_COUNT; team++)
        if (save->team_scores[team] != 0)
            add(restoration, (TickCommand){.kind = TICK_TEAM_SCORE,
                                           .team = team,
                                           .amount = save->team_scores[team]});
    if (save->over)
        add(restoration, (TickCommand){.kind = TICK_END_MATCH, .outcome = save->outcome});
}

// These return whether the level has the object. One that is as it starts needs no command.
static bool add_door(Restoration *restoration, const Level *level, const SavedObject *saved) {
    for (uint16_t i = 0; i < level->object_count; i++) {
        if (level->objects[i].class_index != CLASS_DOOR || level->objects[i].tag.id != saved->id)
            continue;
        const bool open = saved->value != 0;
        if (open != door_starts_open(&level->objects[i]))
            add(restoration, (TickCommand){.kind = TICK_GAME,
                                           .action = open ? ARENA_OPEN_DOOR : ARENA_SHUT_DOOR,
                                           .object = i});
        return true;
    }
    return false;
}

static bool add_marker(Restoration *restoration, const Level *level, const SavedObject *saved) {
    const bool nest = saved->kind == SAVED_NEST;
    for (uint16_t i = 0; i < level->object_count; i++) {
        const LevelObject *marker = &level->objects[i];
        if (marker->tag.id != saved->id ||
            (nest ? marker->class_index != CLASS_NEST : !object_is_pickup(marker)))
            continue;
        const uint16_t full = nest ? nest_size(marker) : 0, empty = nest ? 0 : WAIT_FOREVER;
        if (saved->value != (marker_is_dormant(marker) ? empty : full))
            add(restoration, (TickCommand){.kind = TICK_GAME,
                                           .action = nest ? ARENA_SET_NEST : ARENA_SET_PICKUP,
                                           .object = i,
                                           .amount = saved->value});
        return true;
    }
    return false;
}

static void add_objects(Restoration *restoration, const Save *save, const Level *level,
                        const Log *log) {
    Error gone = {""};
    for (const SavedObject *one = save->objects; one < save->objects + save->object_count; one++) {
        if ((one->kind == SAVED_DOOR ? add_door : add_marker)(restoration, level, one)) continue;
        if (restoration->gone_count++ < GONE_NAMED_MAX)
            error_format(&gone, "%s%s%s %u", gone.text, *gone.text ? ", " : "",
                         OBJECT_WORDS[one->kind], one->id);
    }
    if (restoration->gone_count > 0)
        log_warning(log, "%s no longer has %zu of the save's objects: %s%s", level->name,
                    restoration->gone_count, gone.text,
                    restoration->gone_count > GONE_NAMED_MAX ? " and more" : "");
}

// A ban may be newer than the save, and no seat is held for someone who cannot come back to it.
// The caller frees `seated`; the bench is the save's own.
static Roster without_banned(const Roster *saved, Bans *bans) {
    Roster roster = {.seated = NEW(RosterEntry, saved->seated_count),
                     .absent = saved->absent,
                     .absent_count = saved->absent_count};
    bans_refresh(bans);
    for (const RosterEntry *one = saved->seated; one < saved->seated + saved->seated_count; one++)
        if (one->bot || !bans_have(bans, &(Ban){.kind = BAN_KEY, .key = one->identity}))
            roster.seated[roster.seated_count++] = *one;
    return roster;
}

Restoration restoration_begin(Server *server, const Save *save, const Level *level,
                              uint32_t match_number) {
    Restoration restoration = {.commands =
                                   NEW(TickCommand, MATCH_COMMANDS_MAX + save->object_count)};
    add_match(&restoration, save);
    add_objects(&restoration, save, level, server->desc.log);
    Seats *seats = &server->seats;
    const Roster roster = without_banned(&save->roster, &server->bans);
    seats_restore(seats, &roster, match_number);
    // The rules must not run on half of a match. One more command may be needed to end a pause.
    seats->restoring = seats_count_owed(seats) + restoration.count >= TICK_COMMANDS_MAX;
    if (roster_has_people(&roster)) seats_await_people(seats);
    memory_free(roster.seated);
    scripts_restore(server->scripts, save->script);
    return restoration;
}

bool restoration_fill_tick_input(Restoration *restoration, const Seats *seats,
                                 TickInput *tick_input) {
    while (restoration->sent_count < restoration->count &&
           tick_input->command_count < TICK_COMMANDS_MAX)
        tick_input->commands[tick_input->command_count++] =
            restoration->commands[restoration->sent_count++];
    return restoration->sent_count == restoration->count && !seats->behind;
}

void restoration_destroy(Restoration *restoration) {
    memory_free(restoration->commands);
    *restoration = (Restoration){0};
}
