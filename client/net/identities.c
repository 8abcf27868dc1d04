#include "client/net/identities.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/text.h"
#include "shared/system/folder.h"
#include "shared/system/process.h"

#define RECORD_FORMAT "tickwarp-identity-user"
enum { RECORD_VERSION = 1, RECORD_SIZE_MAX = 4096, IDENTITY_FILES_MAX = 1 << 13 };

typedef struct IdentityFile {
    unsigned number;
    int lock; // -1 for an identity that has no file.
} IdentityFile;

// What the folder says of one identity file.
typedef struct {
    bool used;  // It has a record. One without is free for any name.
    bool tried; // This client has taken it, or has failed to.
    int player; // Which of its user's players had it, from 0.
    int fit;    // How well its record matches this client: 0 if it is someone else's.
} Candidate;

IdentityUser identity_user(const char *name, const Url *url) {
    IdentityUser user = {.session = process_session_id()};
    text_copy(user.name, sizeof user.name, name);
    if (url && url->host[0] != '\0')
        snprintf(user.server, sizeof user.server, "%s:%u", url->host, url->port);
    return user;
}

static Path path_of(const Identities *identities, unsigned number, const char *extension) {
    return path_format("%s/identity-%u.%s", identities->folder.text, number, extension);
}

// A record that cannot be read still marks its key as someone's.
static Candidate read_record(const char *path, const IdentityUser *user) {
    Candidate candidate = {.used = true};
    Bytes text;
    if (!file_read(path, RECORD_SIZE_MAX, &text, &(Error){0})) return candidate;
    json_t *record = json_loadb((const char *)text.data, text.size, 0, NULL);
    bytes_free(&text);
    const char *format, *name, *latest_name, *server;
    int version;
    json_int_t session;
    int banned = false;
    if (json_unpack(record, "{ss si ss ss si ss sI s?b}", "format", &format, "version", &version,
                    "name", &name, "latest_name", &latest_name, "player", &candidate.player,
                    "server", &server, "session", &session, "banned", &banned) == 0 &&
        strcmp(format, RECORD_FORMAT) == 0 && version == RECORD_VERSION) {
        // Each criterion outweighs all that follow it.
        const int name_fit = strcmp(name, user->name) == 0          ? 8
                             : strcmp(latest_name, user->name) == 0 ? 4
                                                                    : 0;
        const bool same_server = strcmp(server, user->server) == 0;
        if (name_fit > 0 || (banned && same_server))
            candidate.fit = name_fit + 2 * same_server + (session == user->session);
    }
    json_decref(record);
    return candidate;
}

// Returns an array that is indexed by the files' numbers, for the caller to free.
static Candidate *read_records(const Identities *identities) {
    static const char prefix[] = "identity-";
    Candidate *candidates = NEW(Candidate, IDENTITY_FILES_MAX);
    Folder *folder = folder_open(identities->folder.text);
    for (const char *name; (name = folder_next(folder));) {
        if (strncmp(name, prefix, strlen(prefix)) != 0) continue;
        char *extension;
        const unsigned long number = strtoul(name + strlen(prefix), &extension, 10);
        if (number < IDENTITY_FILES_MAX && strcmp(extension, ".json") == 0)
            candidates[number] =
                read_record(path_of(identities, (unsigned)number, "json").text, &identities->user);
    }
    folder_close(folder);
    return candidates;
}

static bool write_record(const Identities *identities, uint16_t index, Error *error) {
    const IdentityUser *user = &identities->user;
    json_t *record = json_pack(
        "{ss si ss ss si ss sI sb}", "format", RECORD_FORMAT, "version", RECORD_VERSION, "name",
        user->name, "latest_name", identities->latest_name, "player", user->first_player + index,
        "server", user->server, "session", (json_int_t)user->session, "banned", identities->banned);
    char text[RECORD_SIZE_MAX];
    const size_t size = json_dumpb(record, text, sizeof text - 1, 0);
    json_decref(record);
    if (size == 0 || size >= sizeof text) return FAIL(error, "the name or the host is not UTF-8");
    text[size] = '\n';
    const Path path = path_of(identities, identities->files[index].number, "json");
    return file_write(path.text, text, size + 1, WRITE_REPLACE, error);
}

static void write_records(const Identities *identities) {
    Error error;
    for (uint16_t i = 0; i < identities->count; i++) {
        if (identities->files[i].lock < 0 || write_record(identities, i, &error)) continue;
        log_warning(identities->log, "A restart may not find your seat: %s", error.text);
        return;
    }
}

// The untried file that fits this player best, or else the first that nobody has used, or else 0.
static unsigned choose_number(const Candidate *candidates, int player) {
    unsigned best = 0, unused = 0;
    for (unsigned number = 1; number < IDENTITY_FILES_MAX; number++) {
        const Candidate *one = &candidates[number];
        if (one->tried) continue;
        if (!one->used && unused == 0) unused = number;
        if (one->player == player && one->fit > (best ? candidates[best].fit : 0)) best = number;
    }
    return best ? best : unused;
}

static bool take_one(Identities *identities, uint16_t index, Candidate *candidates, Error *error) {
    if (identities->folder.text[0] == '\0') return FAIL(error, "there is no home folder");
    IdentityFile *file = &identities->files[index];
    while ((file->number = choose_number(candidates, identities->user.first_player + index)) != 0) {
        candidates[file->number].tried = true;
        const Path path = path_of(identities, file->number, "key");
        if (!identity_load(path.text, &identities->items[index], error)) return false;
        if ((file->lock = file_lock(path.text)) >= 0) return true;
    }
    return FAIL(error, "no identity file in %s can be locked", identities->folder.text);
}

Identities identities_take(const Path *folder, const IdentityUser *user, uint16_t count,
                           const Log *log) {
    Identities identities = {.count = count,
                             .items = NEW(Identity, count),
                             .files = NEW(IdentityFile, count),
                             .folder = *folder,
                             .user = *user,
                             .log = log};
    text_copy(identities.latest_name, sizeof identities.latest_name, user->name);
    Candidate *candidates = read_records(&identities);
    bool warned = false;
    for (uint16_t i = 0; i < count; i++) {
        Error error;
        if (take_one(&identities, i, candidates, &error)) continue;
        if (!warned) log_warning(log, "Your seat will not outlast a restart: %s", error.text);
        warned = true;
        identities.items[i] = identity_generate();
        identities.files[i].lock = -1;
    }
    memory_free(candidates);
    write_records(&identities);
    return identities;
}

void identities_note_name(Identities *identities, const char *name) {
    if (strcmp(name, identities->latest_name) == 0) return;
    text_copy(identities->latest_name, sizeof identities->latest_name, name);
    write_records(identities);
}

void identities_note_ban(Identities *identities) {
    if (identities->banned) return;
    identities->banned = true;
    write_records(identities);
}

void identities_release(Identities *identities) {
    for (uint16_t i = 0; i < identities->count; i++)
        file_unlock(identities->files[i].lock);
    memory_free(identities->items);
    memory_free(identities->files);
}
