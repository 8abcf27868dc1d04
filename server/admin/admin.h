// Remote administration: console commands that come over an encrypted session, from a client that
// knows the admin secret. The client repeats a request until it is answered, and it runs only once.
#pragma once

#include "server/net/admission.h"
#include "server/net/peers.h"
#include "shared/settings/console.h"

typedef enum {
    ADMIN_RUN,    // Call admin_run(), and then reply.
    ADMIN_REPLY,  // Only reply: the request is a repeat, or was denied.
    ADMIN_IGNORE, // The secret could not be checked yet, so the request must come again.
} AdminVerdict;

AdminVerdict admin_authorise(Peers *peers, Admission *admission, Peer *peer, const Admin *admin,
                             int64_t now_us);
// Passes the command to `handler`. What it writes to `log` goes to the admin instead. If the
// command is pending, there is no reply yet, and the repeated request passes it again.
void admin_run(Peer *peer, const Admin *admin, Console *console, Log *log, CommandHandler *handler,
               void *program);
// `is_last` is for the reply to `quit`, which the client cannot ask for again.
void admin_reply(Peer *peer, bool is_last);
void admin_send_output(DownloadServer *downloads, Peer *peer, const ChunkRequest *request);
