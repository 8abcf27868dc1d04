// The pending level: one attempt to get into a game. It connects, exchanges Hello, Challenge,
// Login, Welcome and the Use messages that name the map's packages, and downloads and loads the
// map. It ends ready for Join to be sent. A reconnection is a pending level that has nothing to
// load.
#pragma once

#include "client/desc.h"
#include "client/loading/map_fetch.h"
#include "protocol/destination.h"
#include "shared/level/loader.h"

// A longer pass was a stall, whose time does not count towards a server's timeout.
#define AWAKE_PASS_MAX_US (250 * MILLISECOND_US)

// The player who logs in, and the bank of links that the attempt may use.
typedef struct {
    const Identity *identity;
    char name[NAME_SIZE];
    uint16_t first_slot;
    uint32_t dial_count;
} LoginIdentity;

// If one process has several players, each gets a number after the name.
void login_identity_set_name(LoginIdentity *login_identity, const char *name, uint16_t index,
                             uint16_t count);

typedef enum {
    PENDING_DIALING,
    PENDING_HELLO, // Awaits Challenge.
    PENDING_LOGIN, // Awaits Welcome and its Uses.
    PENDING_LOADING,
    PENDING_READY,
    PENDING_FAILED,
} PendingState;

typedef struct {
    const ClientDesc *client;
    Destination *destination;
    LoginIdentity *login_identity;
    SecretCache *secrets;
    LinkId kept_link; // The link of the connection that this attempt may replace.
    bool in_game;     // Whether the client is in a game. If so, `run_id` is that server's run.
    uint64_t run_id;
    int64_t timeout_us; // How long to try with no answer at all.
    bool returning;     // The player has had a seat in that game, and is reconnecting to it.
} PendingDesc;

typedef struct {
    PendingDesc desc;
    PendingState state;
    Error error;
    RefuseReason refusal; // The server's reason, if it refused.

    int64_t no_progress_us; // Time without progress, not counting stalls.
    int64_t connected_us;   // The part of that time in which it had a link to the server.
    int64_t quiet_link_us;  // The part of `connected_us` since this link's last chunk.
    float best_share; // The largest share of the map of `best_epoch` that has been downloaded.
    uint32_t best_epoch;
    int64_t progress_us;   // When this link last brought anything new.
    PendingState furthest; // The latest state that any link of this attempt has reached.
    bool crowded;          // The server's last answer was that this address must wait.
    int64_t repeat_us;     // When to ask again.
    int64_t asked_us, rtt_us;

    Dialer dialer;
    Session session;
    Login login;
    bool welcomed;
    Welcome welcome;
    int64_t welcomed_us;
    MapFetch map;
    // Set once ready. It stays NULL if the server is the one that the client is on.
    Level *level;
} PendingLevel;

PendingLevel *pending_level_create(const PendingDesc *desc);
void pending_level_destroy(PendingLevel *pending);

// Handles a network event. The server's Challenge, Welcome, Use and Refuse all arrive here.
void pending_level_take(PendingLevel *pending, NetEvent *event, int64_t now_us);
// Downloads and loads until the time in `pass` is up. It uses its own session and round trip, and
// not those in `pass`.
void pending_level_load(PendingLevel *pending, const DownloadPass *pass);
// Dials, repeats the last request, and checks the deadlines.
void pending_level_tick(PendingLevel *pending, int64_t now_us, int64_t elapsed_us);

static inline bool pending_level_is_loading(const PendingLevel *pending) {
    return pending && pending->state == PENDING_LOADING;
}
