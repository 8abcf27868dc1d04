#include "client/travel/pending_level.h"

#include <string.h>

#include "shared/base/text.h"
#include "shared/level/url_settings.h"

#define ASK_INTERVAL_US (100 * MILLISECOND_US)
// With no progress for this long, the link is given up for a fresh one.
#define STEP_TIMEOUT_US (1500 * MILLISECOND_US)
#define DOWNLOAD_TIMEOUT_US (5 * SECOND_US)
#define ANSWERED_TIMEOUT_US (10 * SECOND_US)

void login_identity_set_name(LoginIdentity *login_identity, const char *name, uint16_t index,
                             uint16_t count) {
    char number[8] = "";
    if (count > 1) snprintf(number, sizeof number, "-%d", index + 1);
    text_copy(login_identity->name, NAME_SIZE - strlen(number), name);
    text_copy(strchr(login_identity->name, '\0'), sizeof number, number);
}

PendingLevel *pending_level_create(const PendingDesc *desc) {
    PendingLevel *pending = NEW(PendingLevel, 1);
    pending->desc = *desc;
    pending->dialer = (Dialer){.transport = desc->client->transport,
                               .first_slot = desc->login_identity->first_slot,
                               .dial_count = &desc->login_identity->dial_count,
                               .kept_link = desc->kept_link};
    return pending;
}

// Drops the link and whatever came over it, and dials again. The cache keeps what was downloaded.
static void start_over(PendingLevel *pending) {
    dialer_stop(&pending->dialer);
    session_close(&pending->session);
    map_fetch_destroy(&pending->map);
    level_destroy(pending->level);
    pending->level = NULL;
    pending->welcomed = false;
    pending->quiet_link_us = 0;
    pending->state = PENDING_DIALING;
}

void pending_level_destroy(PendingLevel *pending) {
    if (!pending) return;
    start_over(pending);
    memory_free(pending);
}

static void note_progress(PendingLevel *pending) {
    pending->no_progress_us = pending->connected_us = pending->quiet_link_us = 0;
}

// A new link may fetch again what an earlier link had. That is not progress, but the time that it
// takes does not count towards the timeout either.
static void note_chunk(PendingLevel *pending, int64_t now_us) {
    pending->progress_us = now_us;
    pending->no_progress_us -= pending->quiet_link_us;
    pending->connected_us -= pending->quiet_link_us;
    pending->quiet_link_us = 0;
}

static void note_download(PendingLevel *pending) {
    const float share = download_progress(&pending->map.download).share;
    if (pending->map.epoch == pending->best_epoch && share <= pending->best_share) return;
    pending->best_epoch = pending->map.epoch;
    pending->best_share = share;
    note_progress(pending);
}

static void enter(PendingLevel *pending, PendingState state, int64_t now_us) {
    // Only a state not reached before is progress, so that a handshake that always stalls still
    // times out.
    if (state > pending->furthest) note_progress(pending);
    pending->furthest = MAX(pending->furthest, state);
    pending->state = state;
    if (state == PENDING_READY) pending->desc.destination->address = pending->dialer.connected;
    pending->asked_us = pending->repeat_us = pending->progress_us = now_us;
}

static void fail(PendingLevel *pending, const char *reason) {
    error_format(&pending->error, "%s", reason);
    pending->state = PENDING_FAILED;
}

static void log_handshake(const PendingLevel *pending, MessageKind kind) {
    log_event(pending->desc.client->log, "handshake", "{ss}", "message", message_name(kind));
}

static bool is_at_former_address(const PendingLevel *pending) {
    const AddressList *list = &pending->desc.destination->addresses;
    for (uint8_t i = 0; i < list->count; i++)
        if (address_equal(list->items[i], pending->dialer.connected)) return false;
    return true;
}

static void take_challenge(PendingLevel *pending, const Challenge *challenge, int64_t arrived_us,
                           int64_t now_us) {
    Encryption *encryption = &pending->session.encryption;
    const ClientDesc *client = pending->desc.client;
    Destination *destination = pending->desc.destination;
    const char *password = url_option(&destination->url, "password");
    // Another server may have been given the address that ours has moved from.
    if (destination->key_known && !public_key_equal(&challenge->identity, &destination->key) &&
        is_at_former_address(pending)) {
        destination->address = (Address){0};
        start_over(pending);
        return;
    }
    SecretKey password_key;
    if (!destination_trust(destination, encryption, challenge, &client->data_folder, client->log,
                           &pending->error) ||
        !secret_cache_get(pending->desc.secrets, password ? password : "", &challenge->identity,
                          &password_key, &pending->error)) {
        pending->state = PENDING_FAILED;
        return;
    }
    const Identity *identity = pending->desc.login_identity->identity;
    pending->login = (Login){.identity = identity->public_key,
                             .proof = encryption_prove(encryption, identity),
                             .instance = client->seed,
                             .returning = pending->desc.returning,
                             .spectating = client->settings->client.spectate,
                             .password = encryption_prove_secret(encryption, &password_key)};
    memcpy(pending->login.name, pending->desc.login_identity->name, NAME_SIZE);
    pending->rtt_us = CLAMP(arrived_us - pending->asked_us, 0, SECOND_US);
    pending->crowded = false;
    log_handshake(pending, MESSAGE_CHALLENGE);
    log_handshake(pending, MESSAGE_LOGIN);
    enter(pending, PENDING_LOGIN, now_us);
}

static void take_welcome(PendingLevel *pending, const Welcome *welcome, int64_t arrived_us) {
    if (!url_check_welcome(&pending->desc.destination->url, pending->desc.client->settings,
                           welcome->game, welcome->game_rules, &pending->error)) {
        pending->state = PENDING_FAILED;
        return;
    }
    pending->welcomed = true;
    pending->welcome = *welcome;
    pending->welcomed_us = arrived_us;
    pending->rtt_us = CLAMP(arrived_us - pending->asked_us, 0, pending->rtt_us);
    pending->map.download = download_create(welcome->package_count);
    log_handshake(pending, MESSAGE_WELCOME);
}

// A run is one server process. If the client is already in this one, there is nothing to load,
// because map_change.c loads the current game's maps.
static bool is_same_run(const PendingLevel *pending) {
    return pending->desc.in_game && pending->desc.run_id == pending->welcome.run_id;
}

// A Login is answered with at most USES_PER_LOGIN Uses. A longer list is fetched as a manifest.
static void begin_loading(PendingLevel *pending, int64_t now_us) {
    if (pending->welcome.package_count > USES_PER_LOGIN) download_destroy(&pending->map.download);
    pending->map.epoch = pending->welcome.epoch;
    enter(pending, is_same_run(pending) ? PENDING_READY : PENDING_LOADING, now_us);
}

// A Use that overtakes Welcome is dropped, and comes again with the next Login's answer.
static void take_use(PendingLevel *pending, const Use *use, int64_t now_us) {
    Download *download = &pending->map.download;
    if (pending->welcomed && use->epoch > pending->welcome.epoch) start_over(pending);
    if (use->epoch != pending->welcome.epoch || use->index >= download->packages.count ||
        download->named[use->index])
        return;
    log_handshake(pending, MESSAGE_USE);
    pending->progress_us = now_us;
    if (!download_take_use(download, use, &pending->error))
        pending->state = PENDING_FAILED;
    else if (download_first_unnamed(download) >= MIN(download->packages.count, USES_PER_LOGIN))
        begin_loading(pending, now_us);
}

static void wait_for_turn(PendingLevel *pending, int64_t now_us) {
    if (!pending->crowded) log_line(pending->desc.client->log, "Waiting: " CROWDED_TEXT ".");
    start_over(pending);
    pending->crowded = true;
    pending->connected_us = 0;
    pending->dialer.due_us = now_us + DIAL_INTERVAL_US;
}

static void take_packet(PendingLevel *pending, NetEvent *event, int64_t now_us) {
    Message message;
    const ReadResult result = session_read(&pending->session, event, &message);
    if (result == READ_MALFORMED) fail(pending, "it sent a malformed packet");
    if (result != READ_MESSAGE) return;

    const PendingState state = pending->state;
    if (message.kind == MESSAGE_REFUSE && message.refuse.reason == REFUSE_CROWDED) {
        wait_for_turn(pending, now_us);
    } else if (message.kind == MESSAGE_REFUSE) {
        pending->refusal = message.refuse.reason;
        fail(pending, message.refuse.text);
    } else if (message.kind == MESSAGE_CHALLENGE && state == PENDING_HELLO) {
        take_challenge(pending, &message.challenge, event->time_us, now_us);
    } else if (message.kind == MESSAGE_WELCOME && state == PENDING_LOGIN && !pending->welcomed) {
        take_welcome(pending, &message.welcome, event->time_us);
    } else if (message.kind == MESSAGE_USE && state == PENDING_LOGIN) {
        take_use(pending, &message.use, now_us);
    } else if (map_fetch_take(&pending->map, &message, event->time_us)) {
        note_chunk(pending, now_us);
    }
}

void pending_level_take(PendingLevel *pending, NetEvent *event, int64_t now_us) {
    if (pending->state == PENDING_FAILED) return;
    if (dialer_take(&pending->dialer, event)) {
        session_open(&pending->session, pending->desc.client->transport, event->link, END_CLIENT);
        log_handshake(pending, MESSAGE_HELLO);
        enter(pending, PENDING_HELLO, now_us);
    } else if (event->link == pending->session.link && event->kind == NET_PACKET) {
        take_packet(pending, event, now_us);
    } else if (event->link == pending->session.link && event->kind == NET_CLOSED) {
        start_over(pending);
    }
}

// Sends Hello or Login. A repeated Login asks only for the Uses that are still missing.
static void ask(PendingLevel *pending) {
    Message message = {.kind = MESSAGE_LOGIN, .login = pending->login};
    if (pending->state == PENDING_HELLO)
        message = session_hello(&pending->session);
    else
        message.login.first_use = download_first_unnamed(&pending->map.download);
    session_send(&pending->session, &message);
}

void pending_level_load(PendingLevel *pending, const DownloadPass *pass) {
    if (pending->state != PENDING_LOADING) return;
    const Game *game = game_find(pending->welcome.game, &pending->error);
    DownloadPass own = *pass;
    own.session = &pending->session;
    own.rtt_us = pending->rtt_us;
    const DownloadState state =
        map_fetch_tick(&pending->map, game, &own, &pending->level, &pending->error);
    note_download(pending);
    if (state == DOWNLOAD_FAILED) pending->state = PENDING_FAILED;
    if (state == DOWNLOAD_DONE) enter(pending, PENDING_READY, pass->now_us);
    if (state == DOWNLOAD_NOT_FOUND) start_over(pending);
    // Local work, such as reading the cache, is progress too.
    if (!map_fetch_awaits_server(&pending->map)) pending->progress_us = pass->now_us;
    if (pending->map.loader) note_progress(pending);
}

static void check_deadlines(PendingLevel *pending, int64_t now_us, int64_t awake_us) {
    // A server that has answered once exists, so it gets a longer timeout.
    const bool answered = pending->furthest > PENDING_DIALING;
    const char *silence = answered ? STOPPED_ANSWERING_REASON : NO_ANSWER_REASON;
    pending->no_progress_us += awake_us;
    if (pending->state != PENDING_DIALING) {
        pending->connected_us += awake_us;
        pending->quiet_link_us += awake_us;
    }
    // A new player's download may be queued behind others, so it gets a longer timeout than a
    // reconnection.
    const bool may_be_queued = pending->state == PENDING_LOADING && !pending->desc.in_game;
    const int64_t step_timeout_us = may_be_queued ? DOWNLOAD_TIMEOUT_US : STEP_TIMEOUT_US;
    // Links keep connecting, which needs only small packets, and then stall: large packets are
    // being lost.
    if (pending->connected_us > NARROW_PATH_PATIENCE_US)
        fail(pending, NARROW_PATH_REASON);
    else if (pending->no_progress_us >
             pending->desc.timeout_us + (answered ? ANSWERED_TIMEOUT_US : 0))
        fail(pending, pending->crowded ? CROWDED_TEXT : silence);
    else if (pending->state != PENDING_DIALING && now_us - pending->progress_us > step_timeout_us)
        start_over(pending);
}

void pending_level_tick(PendingLevel *pending, int64_t now_us, int64_t elapsed_us) {
    if (pending->state >= PENDING_READY) return;
    check_deadlines(pending, now_us, MIN(elapsed_us, AWAKE_PASS_MAX_US));
    if (pending->state == PENDING_DIALING) {
        dialer_tick(&pending->dialer, pending->desc.destination, now_us);
    } else if (pending->state < PENDING_LOADING && now_us >= pending->repeat_us) {
        ask(pending);
        pending->repeat_us = now_us + ASK_INTERVAL_US;
    }
}
