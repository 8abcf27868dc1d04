// One attempt to get into a game: connect, Hello, Challenge, Login, Welcome, Use, download. It ends
// ready for the map to be loaded and Join to be sent. Reconnecting is the same attempt again.
#pragma once

#include "client/client.h"
#include "client/download.h"

// Who is asking, and the links that are theirs to use.
typedef struct {
    const Identity *identity;
    char name[NAME_SIZE];
    uint16_t first_slot;
    uint32_t dial_count;
} Applicant;

typedef enum {
    PENDING_DIALING,
    PENDING_HELLO, // Awaits Challenge.
    PENDING_LOGIN, // Awaits Welcome and every Use.
    PENDING_DOWNLOADING,
    PENDING_READY,
    PENDING_FAILED,
} PendingState;

enum { DIALS_MAX = LINKS_PER_PLAYER - 1 };

typedef struct {
    const ClientDesc *desc;
    Applicant *applicant;
    LinkId kept_link; // The connection that this may replace.
    PendingState state;
    Error error;

    // For the whole attempt, and how much has gone, while awake, since it last got further.
    int64_t patience_us, fruitless_us;
    int64_t progress_us; // When this link last brought anything new.
    PendingState furthest;
    int64_t repeat_us; // When to dial or ask again.
    int64_t asked_us, rtt_us;

    LinkId dials[DIALS_MAX]; // Side by side: the first to connect is used.
    Channel channel;
    Login login;
    bool welcomed;
    Welcome welcome;
    int64_t welcomed_us;
    Download download;
} PendingLevel;

PendingLevel *pending_level_create(const ClientDesc *desc, Applicant *applicant, LinkId kept_link,
                                   int64_t patience_us);
void pending_level_destroy(PendingLevel *pending);

void pending_level_take(PendingLevel *pending, NetEvent *event, int64_t now_us);
// Nothing is downloaded if the server's map is `loaded`, which may be NULL.
void pending_level_tick(PendingLevel *pending, const Level *loaded, int64_t now_us,
                        int64_t elapsed_us);
bool pending_level_is_for(const PendingLevel *pending, const Level *level); // Once ready.
