#include "server/save/restore.h"

enum { MATCH_COMMANDS_MAX = TEAM_COUNT + 2, MISSING_NAMED_MAX = 8 };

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

// False if the level no longer has the object.
static bool add_object(Restoration *restoration, const Level *level, const SavedObject *saved) {
    for (uint16_t i = 0; i < level->object_count; i++) {
        if (level->objects[i].tag.id != saved->id || !saved->kind->includes(&level->objects[i]))
            continue;
        TickCommand command = {.kind = TICK_GAME, .object = i};
        if (saved->kind->restore(&level->objects[i], saved->value, &command))
            add(restoration, command);
        return true;
    }
    return false;
}

static void add_objects(Restoration *restoration, const Save *save, const Level *level,
                        const Log *log) {
    Error missing = {""};
    for (const SavedObject *one = save->objects; one < save->objects + save->object_count; one++) {
        if (add_object(restoration, level, one)) continue;
        if (restoration->missing_count++ < MISSING_NAMED_MAX)
            error_format(&missing, "%s%s%s %u", missing.text, *missing.text ? ", " : "",
                         one->kind->name, one->id);
    }
    if (restoration->missing_count > 0)
        log_warning(log, "%s no longer has %zu of the save's objects: %s%s", level->name,
                    restoration->missing_count, missing.text,
                    restoration->missing_count > MISSING_NAMED_MAX ? " and more" : "");
}

// A ban may be newer than the save, and no seat is held for someone who cannot come back to it.
// The caller frees `seated`; `absent` still belongs to the save.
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

Restoration restoration_create(const Save *save, const Level *level, const Log *log) {
    Restoration restoration = {.commands =
                                   NEW(TickCommand, MATCH_COMMANDS_MAX + save->object_count)};
    add_match(&restoration, save);
    add_objects(&restoration, save, level, log);
    return restoration;
}

void restoration_seat_players(const Restoration *restoration, const Save *save, Seats *seats,
                              Bans *bans, uint32_t match_number) {
    const Roster roster = without_banned(&save->roster, bans);
    seats_restore(seats, &roster, match_number);
    // If the commands need more than one tick, the world stays paused until all have arrived. One
    // command is kept spare, to end a pause.
    seats->restoring = seats_count_owed(seats) + restoration->count >= TICK_COMMANDS_MAX;
    if (roster_has_people(&roster)) seats_await_people(seats);
    memory_free(roster.seated);
}

bool restoration_fill_tick_input(Restoration *restoration, TickInput *tick_input) {
    while (restoration->sent_count < restoration->count &&
           tick_input->command_count < TICK_COMMANDS_MAX)
        tick_input->commands[tick_input->command_count++] =
            restoration->commands[restoration->sent_count++];
    return restoration->sent_count == restoration->count;
}

void restoration_destroy(Restoration *restoration) {
    memory_free(restoration->commands);
    *restoration = (Restoration){0};
}
