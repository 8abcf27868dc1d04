#include "server/admin/admin.h"

#include <stdlib.h>
#include <string.h>

#include "server/admin/commands.h"
#include "server/net/handshake.h"
#include "server/state.h"
#include "shared/base/text.h"

// The admin's secret runs the game; it does not give the run of the host's files.
static bool run_for_admin(void *server, CommandId id, const char *argument, Error *error) {
    const bool names_file = id == COMMAND_DUMP_CHARTS || id == COMMAND_TRACE ||
                            (id == COMMAND_PROFILE_SCRIPT && strpbrk(argument, " \t"));
    if (names_file) return FAIL(error, "only the server's own console may write files");
    return server_run_command(server, id, argument, error);
}

// What the command prints goes to the admin, in place of the server's log.
static void run_command(Server *server, const char *command, Bytes *output, Error *problem) {
    char *text;
    size_t size;
    Console *console = server->desc.console;
    const Log usual = server->log, *console_log = console->log;
    server->log.lines = open_memstream(&text, &size);
    if (!server->log.lines) abort();
    server->log.dated = false;
    console->log = &server->log;
    if (console_execute(console, command, run_for_admin, server, problem)) problem->text[0] = '\0';
    fclose(server->log.lines);
    server->log = usual;
    console->log = console_log;
    *output = bytes_copy(text, size);
    free(text);
}

// False if the request must come again.
static bool run_if_authorised(Server *server, Peer *peer, const Admin *admin, Error *problem) {
    const SecretKey *secret = &server->admission.admin_secret;
    error_format(problem, "the server has no admin secret (--admin-file)");
    if (!secret->present) return true;
    const Guess guess =
        admission_check(&server->admission, peer->address, &peer->session.encryption, secret,
                        &admin->secret, server->now_us);
    const AddressText caller = address_host_text(peer->address);
    if (guess == GUESS_WRONG)
        log_warning(peers_complaint_log(server), "A wrong admin secret came from %s.", caller.text);
    error_format(problem, "the admin secret is wrong, or was too often");
    if (guess != GUESS_RIGHT) return guess != GUESS_LATER;
    if (peer->state == PEER_CHALLENGED) handshake_note_progress(server, peer);
    const int shown_length = (int)strcspn(admin->command, "?"); // A URL may hold a password.
    log_line(server->desc.log, "Admin at %s: %.*s", caller.text, shown_length, admin->command);
    run_command(server, admin->command, &peer->admin.output, problem);
    return true;
}

void admin_take_command(Server *server, Peer *peer, const Admin *admin) {
    AdminReply *reply = &peer->admin.reply;
    const uint16_t newer_by = (uint16_t)(admin->serial - reply->serial);
    if (newer_by > 0 && newer_by <= UINT16_MAX / 2) {
        Error problem;
        bytes_free(&peer->admin.output);
        if (!run_if_authorised(server, peer, admin, &problem)) return;
        *reply = (AdminReply){.serial = admin->serial, .has_output = peer->admin.output.size > 0};
        text_copy(reply->problem, sizeof reply->problem, problem.text);
        text_make_plain(reply->problem);
    }
    Message message = {.kind = MESSAGE_ADMIN_REPLY, .admin_reply = *reply};
    if (server->desc.console->quit)
        session_send_last(&peer->session, &message);
    else
        session_send(&peer->session, &message);
}

void admin_send_output(Server *server, Peer *peer, const ChunkRequest *request) {
    if (peer->admin.output.size > 0)
        budget_serve(&server->downloads.package_budget, &peer->downloads.package_share,
                     &peer->session, request, peer->admin.output);
}
