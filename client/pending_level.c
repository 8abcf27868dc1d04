#include "client/pending_level.h"

#include <string.h>

#include "shared/base/version.h"

#define DIAL_INTERVAL_US (200 * MILLISECOND_US)
#define ASK_INTERVAL_US (100 * MILLISECOND_US)
// With no progress for this long, the link is given up for a fresh one.
#define STEP_PATIENCE_US (1500 * MILLISECOND_US)
#define DOWNLOAD_PATIENCE_US (5 * SECOND_US)
#define ANSWERED_PATIENCE_US (10 * SECOND_US)
#define AWAKE_PASS_MAX_US (250 * MILLISECOND_US)

PendingLevel *pending_level_create(const ClientDesc *desc, Applicant *applicant, LinkId kept_link,
                                   int64_t patience_us) {
    PendingLevel *pending = NEW(PendingLevel, 1);
    *pending = (PendingLevel){
        .desc = desc, .applicant = applicant, .kept_link = kept_link, .patience_us = patience_us};
    return pending;
}

static void close_dials(PendingLevel *pending, LinkId spared) {
    Transport *transport = pending->desc->transport;
    for (LinkId *dial = pending->dials; dial < pending->dials + DIALS_MAX; dial++) {
        if (*dial != NO_LINK && *dial != spared) transport->close(transport, *dial);
        *dial = NO_LINK;
    }
}

static void start_over(PendingLevel *pending) {
    close_dials(pending, NO_LINK);
    channel_close(&pending->channel);
    download_destroy(&pending->download);
    pending->welcomed = false;
    pending->state = PENDING_DIALING;
}

void pending_level_destroy(PendingLevel *pending) {
    if (!pending) return;
    start_over(pending);
    memory_free(pending);
}

static void enter(PendingLevel *pending, PendingState state, int64_t now_us) {
    // A server that answers one step and never the next must not keep us trying for ever.
    if (state > pending->furthest) pending->fruitless_us = 0;
    pending->furthest = MAX(pending->furthest, state);
    pending->state = state;
    pending->asked_us = pending->repeat_us = pending->progress_us = now_us;
}

static void fail(PendingLevel *pending, const char *reason) {
    error_format(&pending->error, "%s", reason);
    pending->state = PENDING_FAILED;
}

static void log_handshake(const PendingLevel *pending, MessageKind kind) {
    log_event(pending->desc->log, "handshake", "{ss}", "message", message_name(kind));
}

static void take_challenge(PendingLevel *pending, const Challenge *challenge, int64_t arrived_us,
                           int64_t now_us) {
    Seal *seal = &pending->channel.seal;
    if (!seal_agree(seal, &challenge->exchange_key) ||
        !seal_check_proof(seal, &challenge->identity, &challenge->proof)) {
        fail(pending, "its signature is not valid");
        return;
    }
    const Identity *identity = pending->applicant->identity;
    pending->login =
        (Login){identity->public_key, seal_prove(seal, identity), pending->desc->seed, 0, ""};
    memcpy(pending->login.name, pending->applicant->name, NAME_SIZE);
    pending->rtt_us = CLAMP(arrived_us - pending->asked_us, 0, SECOND_US);
    log_handshake(pending, MESSAGE_CHALLENGE);
    log_handshake(pending, MESSAGE_LOGIN);
    enter(pending, PENDING_LOGIN, now_us);
}

static void take_welcome(PendingLevel *pending, const Welcome *welcome, int64_t arrived_us) {
    pending->welcomed = true;
    pending->welcome = *welcome;
    pending->welcomed_us = arrived_us;
    pending->rtt_us = CLAMP(arrived_us - pending->asked_us, 0, pending->rtt_us);
    pending->download = download_create(welcome->package_count);
    log_handshake(pending, MESSAGE_WELCOME);
}

// One that overtakes Welcome is dropped, and comes again with the next Login's answer.
static void take_use(PendingLevel *pending, const Use *use, int64_t now_us) {
    Download *download = &pending->download;
    if (use->index >= download->packages.count || download->named[use->index]) return;
    log_handshake(pending, MESSAGE_USE);
    pending->progress_us = now_us;
    if (!download_take_use(download, use, &pending->error))
        pending->state = PENDING_FAILED;
    else if (download_first_unnamed(download) == download->packages.count)
        enter(pending, PENDING_DOWNLOADING, now_us);
}

static void take_packet(PendingLevel *pending, NetEvent *event, int64_t now_us) {
    Message message;
    const ReadResult result = channel_read(&pending->channel, event, &message);
    if (result == READ_MALFORMED) fail(pending, "it sent a malformed packet");
    if (result != READ_MESSAGE) return;

    const PendingState state = pending->state;
    if (message.kind == MESSAGE_REFUSE) {
        fail(pending, message.refuse.reason);
    } else if (message.kind == MESSAGE_CHALLENGE && state == PENDING_HELLO) {
        take_challenge(pending, &message.challenge, event->time_us, now_us);
    } else if (message.kind == MESSAGE_WELCOME && state == PENDING_LOGIN && !pending->welcomed) {
        take_welcome(pending, &message.welcome, event->time_us);
    } else if (message.kind == MESSAGE_USE && state == PENDING_LOGIN) {
        take_use(pending, &message.use, now_us);
    } else if (download_take(&pending->download, &message, event->time_us)) {
        pending->progress_us = now_us;
        pending->fruitless_us = 0;
    }
}

static bool is_dialing(const PendingLevel *pending, LinkId link) {
    for (size_t i = 0; i < DIALS_MAX; i++)
        if (pending->dials[i] == link) return true;
    return false;
}

void pending_level_take(PendingLevel *pending, NetEvent *event, int64_t now_us) {
    if (pending->state == PENDING_FAILED) return;
    if (event->kind == NET_CONNECTED && is_dialing(pending, event->link)) {
        close_dials(pending, event->link);
        channel_open(&pending->channel, pending->desc->transport, event->link, END_CLIENT);
        log_handshake(pending, MESSAGE_HELLO);
        enter(pending, PENDING_HELLO, now_us);
    } else if (event->link == pending->channel.link && event->kind == NET_PACKET) {
        take_packet(pending, event, now_us);
    } else if (event->link == pending->channel.link && event->kind == NET_CLOSED) {
        start_over(pending);
    }
}

// ENet's own retries back off, so fresh connects are what notices quickly that a link is back.
static void dial(PendingLevel *pending) {
    Applicant *applicant = pending->applicant;
    Transport *transport = pending->desc->transport;
    LinkId link;
    do {
        const uint32_t count = applicant->dial_count++;
        link = link_id((uint16_t)(applicant->first_slot + count % LINKS_PER_PLAYER), count);
    } while (pending->kept_link != NO_LINK && link_slot(link) == link_slot(pending->kept_link));
    if (pending->dials[0] != NO_LINK) transport->close(transport, pending->dials[0]);
    memmove(pending->dials, pending->dials + 1, (DIALS_MAX - 1) * sizeof(LinkId));
    pending->dials[DIALS_MAX - 1] = link;
    transport->connect(transport, link, pending->desc->server);
}

static void ask(PendingLevel *pending) {
    Message message = {.kind = MESSAGE_LOGIN, .login = pending->login};
    if (pending->state == PENDING_HELLO)
        message = (Message){.kind = MESSAGE_HELLO,
                            .hello = {PROTOCOL_VERSION, RULES_FINGERPRINT,
                                      pending->channel.seal.exchange_keys[END_CLIENT]}};
    else
        message.login.first_use = download_first_unnamed(&pending->download);
    channel_send(&pending->channel, &message);
}

bool pending_level_is_for(const PendingLevel *pending, const Level *level) {
    return level && hash_equal(&level->hash, &pending->download.packages.items[0].hash);
}

static void advance_download(PendingLevel *pending, const Level *loaded, int64_t now_us) {
    const DownloadPass pass = {&pending->channel,
                               &pending->desc->cache_folder,
                               pending->desc->log,
                               pending->rtt_us,
                               now_us,
                               pending->desc->clock,
                               now_us + 4 * MILLISECOND_US,
                               false,
                               pending->desc->settings->client.cache_mb};
    const DownloadState state = pending_level_is_for(pending, loaded)
                                    ? DOWNLOAD_DONE
                                    : download_tick(&pending->download, &pass, &pending->error);
    if (state == DOWNLOAD_FAILED) pending->state = PENDING_FAILED;
    if (state == DOWNLOAD_DONE) pending->state = PENDING_READY;
    if (state == DOWNLOAD_GONE) start_over(pending);
}

static void keep_deadlines(PendingLevel *pending, int64_t now_us, int64_t awake_us) {
    // A server that has answered once is there, and is worth a longer wait.
    const bool answered = pending->furthest > PENDING_DIALING;
    pending->fruitless_us += awake_us;
    const int64_t step_patience_us =
        pending->state == PENDING_DOWNLOADING ? DOWNLOAD_PATIENCE_US : STEP_PATIENCE_US;
    if (pending->fruitless_us > pending->patience_us + (answered ? ANSWERED_PATIENCE_US : 0))
        fail(pending, answered ? "it stopped answering"
                               : "no answer. Is a server running there, and is its UDP port open?");
    else if (pending->state != PENDING_DIALING && now_us - pending->progress_us > step_patience_us)
        start_over(pending);
}

void pending_level_tick(PendingLevel *pending, const Level *loaded, int64_t now_us,
                        int64_t elapsed_us) {
    if (pending->state >= PENDING_READY) return;
    keep_deadlines(pending, now_us, MIN(elapsed_us, AWAKE_PASS_MAX_US));
    if (pending->state == PENDING_DOWNLOADING) {
        advance_download(pending, loaded, now_us);
    } else if (pending->state == PENDING_DIALING && now_us >= pending->repeat_us) {
        dial(pending);
        pending->repeat_us = now_us + DIAL_INTERVAL_US;
    } else if (pending->state != PENDING_FAILED && now_us >= pending->repeat_us) {
        ask(pending);
        pending->repeat_us = now_us + ASK_INTERVAL_US;
    }
}
