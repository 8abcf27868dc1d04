// Chooses the identity files of this client's players. Beside each identity-N.key, identity-N.json
// records who last used it. A client takes only a file that was used under its own name, or by
// nobody, and locks it. So a restarted client is the same player, even in a shared home folder.
#pragma once

#include "protocol/identity.h"
#include "shared/level/url.h"
#include "shared/log/log.h"
#include "shared/sim/tick_input.h"
#include "shared/system/files.h"

// What tells one client from another that has the same home folder.
typedef struct {
    char name[NAME_SIZE];
    uint16_t first_player; // 0, or 1 for the second player of a split screen.
    // `server` and `session` choose between files that were used under the same name.
    char server[sizeof(((Url *)0)->host) + 8]; // host:port from the command line, or empty.
    int64_t session;                           // The process's session, and so its terminal.
} IdentityUser;

typedef struct {
    Identity *items;
    struct IdentityFile *files;
    uint16_t count;
    bool banned;
    Path folder;
    IdentityUser user;
    char latest_name[NAME_SIZE];
    const Log *log;
} Identities;

IdentityUser identity_user(const char *name, const Url *url); // Of this process. `url` may be NULL.

// If no file can be used, it warns, and makes an identity that lasts for this run only.
Identities identities_take(const Path *folder, const IdentityUser *user, uint16_t count,
                           const Log *log);
// If the player has changed their name, records it, so that a restart under either name finds them.
void identities_note_name(Identities *identities, const char *name);
// Records that a server has banned the player. A new name for that server then takes this identity,
// so that a change of name does not get round the ban.
void identities_note_ban(Identities *identities);
void identities_release(Identities *identities);
