#include "server/admin/admin.h"

#include <stdlib.h>
#include <string.h>

#include "shared/base/text.h"

static void set_reply(Peer *peer, const Admin *admin, const char *problem) {
    AdminReply *reply = &peer->admin_reply;
    peer->admin_pending = false;
    *reply = (AdminReply){.serial = admin->serial, .has_output = peer->admin_output.size > 0};
    text_copy(reply->problem, sizeof reply->problem, problem);
    text_make_plain(reply->problem);
}

AdminVerdict admin_authorise(Peers *peers, Admission *admission, Peer *peer, const Admin *admin,
                             int64_t now_us) {
    const uint16_t newer_by = (uint16_t)(admin->serial - peer->admin_reply.serial);
    if (newer_by == 0 || newer_by > UINT16_MAX / 2) return ADMIN_REPLY;
    bytes_free(&peer->admin_output);
    if (!admission->admin_secret.present) {
        set_reply(peer, admin, "the server has no admin secret (--admin-file)");
        return ADMIN_REPLY;
    }
    const Guess guess = admission_check(admission, peer->address, &peer->session.encryption,
                                        &admission->admin_secret, &admin->secret, now_us);
    if (guess == GUESS_LATER) return ADMIN_IGNORE;
    const AddressText caller = address_host_text(peer->address);
    if (guess == GUESS_WRONG)
        log_warning(peers_complaint_log(peers, now_us), "A wrong admin secret came from %s.",
                    caller.text);
    if (guess != GUESS_RIGHT) {
        set_reply(peer, admin, "the admin secret is wrong, or was too often");
        return ADMIN_REPLY;
    }
    if (peer->state == PEER_CHALLENGED) peer_extend_deadline(peer, now_us);
    const int shown_length = (int)strcspn(admin->command, "?"); // A URL may hold a password.
    if (!peer->admin_pending)
        log_line(peers->log, "Admin at %s: %.*s", caller.text, shown_length, admin->command);
    return ADMIN_RUN;
}

void admin_run(Peer *peer, const Admin *admin, Console *console, Log *log, CommandHandler *handler,
               void *program) {
    char *text;
    size_t size;
    const Log usual = *log, *console_log = console->log;
    log->lines = open_memstream(&text, &size);
    if (!log->lines) abort();
    log->dated = false;
    console->log = log;
    Error problem;
    const bool done = console_execute(console, admin->command, handler, program, &problem);
    fclose(log->lines);
    *log = usual;
    console->log = console_log;
    peer->admin_pending = console->pending;
    if (!console->pending) {
        peer->admin_output = bytes_copy(text, size);
        set_reply(peer, admin, done ? "" : problem.text);
    }
    free(text);
}

void admin_reply(Peer *peer, bool is_last) {
    Message message = {.kind = MESSAGE_ADMIN_REPLY, .admin_reply = peer->admin_reply};
    if (is_last)
        session_send_last(&peer->session, &message);
    else
        session_send(&peer->session, &message);
}

void admin_send_output(DownloadServer *downloads, Peer *peer, const ChunkRequest *request) {
    if (peer->admin_output.size > 0)
        budget_serve(&downloads->package_budget, &peer->downloads.package_share, &peer->session,
                     request, peer->admin_output);
}
