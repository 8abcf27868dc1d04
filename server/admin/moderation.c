#include "server/admin/moderation.h"

#include <string.h>

#include "shared/base/text.h"

enum { BANS_LISTED_MAX = 1000 }; // Printing a full list would delay several ticks.

typedef struct {
    PublicKey identity;
    const char *name; // NULL for nobody.
} Person;

// Returns false if a different person with that name has already been found.
static bool consider(Person *found, Person person, const char *wanted_name) {
    if (strcmp(person.name, wanted_name) != 0) return true;
    if (found->name && !public_key_equal(&found->identity, &person.identity)) return false;
    *found = person;
    return true;
}

// Finds a person by seat number, or by a name that only one player or spectator has.
static bool find_person(const Peers *peers, const char *who, Person *found, Error *error) {
    const Seat *seats = peers->seats->items;
    int64_t index;
    if (text_parse_integer(who, 0, peers_world(peers)->players_max - 1, &index, error) &&
        seats[index].holder == HOLDER_PERSON) {
        *found = (Person){seats[index].identity, seats[index].name};
        return true;
    }
    *found = (Person){0};
    bool unique = true;
    for (const Seat *seat = seats; seat < seats + peers_world(peers)->players_max; seat++)
        if (seat->holder == HOLDER_PERSON)
            unique &= consider(found, (Person){seat->identity, seat->name}, who);
    for (const Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++)
        if (peer->state == PEER_PLAYING)
            unique &= consider(found, (Person){peer->login.identity, peer->login.name}, who);
    if (!unique) return FAIL(error, "several are called '%s': give a seat from `status`", who);
    return found->name || FAIL(error, "no person has the seat or the name '%s'", who);
}

static Ban ban_of(Person person) {
    Ban ban = {.kind = BAN_KEY, .key = person.identity};
    text_copy(ban.note, sizeof ban.note, person.name);
    return ban;
}

// Refuses every connection that the ban covers, and frees every seat, connected or not.
static void expel(Peers *peers, const Ban *ban, RefuseReason reason, int64_t now_us) {
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++) {
        if (!peer_has_logged_in(peer) || !ban_covers(ban, &peer->login.identity, peer->address))
            continue;
        peer_refuse(peers, peer, now_us, reason,
                    reason == REFUSE_KICKED ? KICKED_TEXT : BANNED_TEXT);
        seats_quit(peers->seats, &peer->login.identity);
    }
    for (uint16_t seat = 0; seat < peers_world(peers)->players_max; seat++) {
        const SeatLink *link = peers_link_of_holder(peers, seat);
        const PublicKey holder = peers->seats->items[seat].identity;
        if (link && ban_covers(ban, &holder, (Address){.ip = link->ip}))
            seats_quit(peers->seats, &holder);
    }
    if (ban->kind == BAN_KEY) seats_quit(peers->seats, &ban->key); // They may be from a save.
}

bool moderation_kick(Peers *peers, Admission *admission, const char *who, int64_t now_us,
                     Error *error) {
    Person person;
    if (!find_person(peers, who, &person, error)) return false;
    const Ban whom = ban_of(person);
    admission_note_kick(admission, &whom.key);
    expel(peers, &whom, REFUSE_KICKED, now_us);
    return true;
}

// A key or an address is tried before a name. Otherwise a player could shield another by taking
// that key or address as a name.
bool moderation_ban(Peers *peers, Bans *bans, const char *who, int64_t now_us, Error *error) {
    Ban ban;
    Person person;
    if (!ban_parse(who, &ban, error)) {
        if (!find_person(peers, who, &person, error))
            return FAIL(error, "%s, and it is no key, address or ADDRESS/BITS", error->text);
        ban = ban_of(person);
    }
    const bool stored = bans_add(bans, &ban, error);
    if (bans_have(bans, &ban)) expel(peers, &ban, REFUSE_BANNED, now_us);
    if (!stored) return false;
    log_line(bans->log, "Banned %s %s", ban_text(&ban).text, ban.note);
    if (bans->file.text[0] == '\0')
        log_warning(bans->log, "The ban lasts for this run only: nothing is stored.");
    return true;
}

static bool find_ban(const Bans *bans, const char *note, Ban *found, Error *error) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < bans->count; i++) {
        if (strcmp(bans->items[i].note, note) != 0) continue;
        *found = bans->items[i];
        count++;
    }
    return count == 1 || FAIL(error, "%s ban is for '%s': give a key or an address from `bans`",
                              count == 0 ? "no" : "more than one", note);
}

bool moderation_unban(Bans *bans, const char *who, Error *error) {
    bans_refresh(bans);
    Ban ban;
    if ((!ban_parse(who, &ban, error) && !find_ban(bans, who, &ban, error)) ||
        !bans_remove(bans, &ban, error))
        return false;
    log_line(bans->log, "No longer banned: %s %s", ban_text(&ban).text, ban.note);
    return true;
}

void moderation_list_bans(Bans *bans) {
    bans_refresh(bans);
    const uint32_t first = bans->count - MIN(bans->count, BANS_LISTED_MAX);
    if (first > 0) log_line(bans->log, "  (%u older ones are left out)", first);
    for (uint32_t i = first; i < bans->count; i++)
        log_line(bans->log, "  %-44s  %s", ban_text(&bans->items[i]).text, bans->items[i].note);
    log_line(bans->log, "Bans: %u%s%s", bans->count, *bans->file.text ? ", in " : "",
             bans->file.text);
}

bool moderation_redirect(Peers *peers, const char *who_and_url, Error *error) {
    Path who = path_format("%s", who_and_url);
    char *url = strrchr(who.text, ' ');
    if (!url) return FAIL(error, "write it as: clienttravel PLAYER URL");
    *url++ = '\0';
    Person person;
    if (!find_person(peers, text_unquote(who.text), &person, error)) return false;
    Peer *peer = peer_playing_as(peers, &person.identity);
    return peer ? peer_redirect(peer, url, error) : FAIL(error, "they are not connected now");
}
