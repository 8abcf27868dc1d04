#include "server/admin/moderation.h"

#include <string.h>

#include "server/state.h"
#include "shared/base/text.h"

enum { BANS_LISTED_MAX = 1000 }; // All of a full list would hold up the game for several ticks.

typedef struct {
    PublicKey identity;
    const char *name; // NULL for nobody.
} Person;

// False if that makes two people of that name.
static bool consider(Person *found, Person person, const char *wanted_name) {
    if (strcmp(person.name, wanted_name) != 0) return true;
    if (found->name && !public_key_equal(&found->identity, &person.identity)) return false;
    *found = person;
    return true;
}

// By seat, or by a name that only one player or spectator has.
static bool find_person(const Server *server, const char *who, Person *found, Error *error) {
    const Seat *seats = server->seats.items;
    int64_t index;
    if (text_parse_integer(who, 0, server->world->players_max - 1, &index, error) &&
        seats[index].holder == HOLDER_PERSON) {
        *found = (Person){seats[index].identity, seats[index].name};
        return true;
    }
    *found = (Person){0};
    bool unique = true;
    for (const Seat *seat = seats; seat < seats + server->world->players_max; seat++)
        if (seat->holder == HOLDER_PERSON)
            unique &= consider(found, (Person){seat->identity, seat->name}, who);
    const Peers *peers = &server->peers;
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

static void send_away(Server *server, const Ban *ban, RefuseReason reason) {
    const Peers *peers = &server->peers;
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++) {
        if (!peer_has_logged_in(peer) || !ban_covers(ban, &peer->login.identity, peer->address))
            continue;
        peer_refuse(server, peer, reason, reason == REFUSE_KICKED ? KICKED_TEXT : BANNED_TEXT);
        seats_quit(&server->seats, &peer->login.identity);
    }
    if (ban->kind == BAN_KEY) seats_quit(&server->seats, &ban->key); // They may have no connection.
}

bool moderation_kick(Server *server, const char *who, Error *error) {
    Person person;
    if (!find_person(server, who, &person, error)) return false;
    const Ban whom = ban_of(person);
    admission_note_kick(&server->admission, &whom.key);
    send_away(server, &whom, REFUSE_KICKED);
    return true;
}

// A key or an address comes before a name, or someone could shield another by taking it as theirs.
bool moderation_ban(Server *server, const char *who, Error *error) {
    Ban ban;
    Person person;
    if (!ban_parse(who, &ban, error)) {
        if (!find_person(server, who, &person, error))
            return FAIL(error, "%s, and it is no key, address or ADDRESS/BITS", error->text);
        ban = ban_of(person);
    }
    const bool stored = bans_add(&server->bans, &ban, error);
    if (bans_have(&server->bans, &ban)) send_away(server, &ban, REFUSE_BANNED);
    if (!stored) return false;
    log_line(server->desc.log, "Banned %s %s", ban_text(&ban).text, ban.note);
    if (!server->desc.data_folder)
        log_warning(server->desc.log, "The ban lasts for this run only: nothing is stored.");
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

bool moderation_unban(Server *server, const char *who, Error *error) {
    bans_refresh(&server->bans);
    Ban ban;
    if ((!ban_parse(who, &ban, error) && !find_ban(&server->bans, who, &ban, error)) ||
        !bans_remove(&server->bans, &ban, error))
        return false;
    log_line(server->desc.log, "No longer banned: %s %s", ban_text(&ban).text, ban.note);
    return true;
}

void moderation_list_bans(Server *server) {
    Bans *bans = &server->bans;
    bans_refresh(bans);
    const uint32_t first = bans->count - MIN(bans->count, BANS_LISTED_MAX);
    if (first > 0) log_line(server->desc.log, "  (%u older ones are left out)", first);
    for (uint32_t i = first; i < bans->count; i++)
        log_line(server->desc.log, "  %-44s  %s", ban_text(&bans->items[i]).text,
                 bans->items[i].note);
    log_line(server->desc.log, "Bans: %u%s%s", bans->count, *bans->file.text ? ", in " : "",
             bans->file.text);
}

bool moderation_send_on(Server *server, const char *who_and_url, Error *error) {
    Path who = path_format("%s", who_and_url);
    char *url = strrchr(who.text, ' ');
    if (!url) return FAIL(error, "write it as: clienttravel PLAYER URL");
    *url++ = '\0';
    Person person;
    if (!find_person(server, text_unquote(who.text), &person, error)) return false;
    Peer *peer = peer_playing_as(server, &person.identity);
    return peer ? peer_redirect(peer, url, error) : FAIL(error, "they are not connected now");
}
