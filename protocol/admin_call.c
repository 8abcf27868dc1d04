#include "protocol/admin_call.h"

#include <stdlib.h>
#include <string.h>

#include "protocol/destination.h"
#include "shared/base/text.h"

#define REPEAT_US (200 * MILLISECOND_US)
#define PATIENCE_US (5 * SECOND_US)

bool admin_call_start(AdminCall *call, const Session *session, SecretCache *secrets,
                      const char *secret, const char *command, int64_t now_us, Error *error) {
    SecretKey key;
    if (!secret_cache_get(secrets, secret, &session->encryption.server_identity, &key, error))
        return false;
    Admin request = {.serial =
                         (uint16_t)(call->link == session->link ? call->request.serial + 1 : 1),
                     .secret = encryption_prove_secret(&session->encryption, &key)};
    if (!text_is_plain(command) || !text_copy(request.command, sizeof request.command, command))
        return FAIL(error, "a command is plain text of under %zu bytes", sizeof request.command);
    admin_call_drop(call);
    *call = (AdminCall){.state = ADMIN_ASKING,
                        .link = session->link,
                        .request = request,
                        .asked_us = now_us - REPEAT_US,
                        .heard_us = now_us};
    return true;
}

void admin_call_take(AdminCall *call, Session *session, const Message *message,
                     int64_t arrived_us) {
    if (call->output && fetch_take(call->output, message, arrived_us)) call->heard_us = arrived_us;
    const AdminReply *reply = &message->admin_reply;
    if (call->state != ADMIN_ASKING || message->kind != MESSAGE_ADMIN_REPLY ||
        reply->serial != call->request.serial)
        return;
    error_format(&call->problem, "%s", reply->problem);
    call->state = ADMIN_FETCHING;
    call->heard_us = arrived_us;
    if (reply->has_output)
        call->output =
            fetch_create(session, &(BulkObject){.kind = BULK_ADMIN_OUTPUT}, ADMIN_OUTPUT_SIZE_MAX,
                         MAX(arrived_us - call->asked_us, 0), arrived_us);
}

// The server is not trusted, so its output goes through the log's filter line by line.
static void print_output(Bytes output, const Log *log) {
    char *text = strndup((const char *)output.data, output.size);
    for (char *rest = text, *line; (line = strsep(&rest, "\n")) && rest;)
        log_line(log, "%s", line);
    free(text);
}

bool admin_call_tick(AdminCall *call, Session *session, const Log *log, int64_t now_us) {
    if (call->state == ADMIN_IDLE) return false;
    const FetchState fetched = call->output ? fetch_state(call->output) : FETCH_DONE;
    const bool waiting = call->state == ADMIN_ASKING || fetched == FETCH_RUNNING;
    if (waiting && call->link == session->link && now_us - call->heard_us < PATIENCE_US) {
        if (call->output) {
            fetch_ask(call->output, session, now_us);
        } else if (now_us - call->asked_us >= REPEAT_US) {
            call->asked_us = now_us;
            session_send(session, &(Message){.kind = MESSAGE_ADMIN, .admin = call->request});
        }
        return false;
    }
    if (call->state == ADMIN_ASKING) {
        error_format(&call->problem, "the server did not answer");
    } else if (fetched != FETCH_DONE) {
        error_format(&call->problem, "the command ran, but its output did not arrive%s",
                     fetched == FETCH_RUNNING ? ". " NARROW_PATH_HINT : "");
    } else if (call->output) {
        Bytes output = fetch_release(call->output);
        print_output(output, log);
        bytes_free(&output);
    }
    admin_call_drop(call);
    return true;
}

void admin_call_drop(AdminCall *call) {
    fetch_destroy(call->output);
    call->output = NULL;
    call->state = ADMIN_IDLE;
}
