// The client's side of remote administration. It repeats one console command until the server
// replies, and then fetches the command's output.
#pragma once

#include "protocol/bulk.h"
#include "shared/log/log.h"

enum { ADMIN_OUTPUT_SIZE_MAX = 8 << 20 };

#define NO_SECRET_REASON "it needs the server's secret: give --admin-file FILE"

typedef enum { ADMIN_IDLE, ADMIN_ASKING, ADMIN_FETCHING } AdminState;

typedef struct {
    AdminState state;
    LinkId link; // The proof of the secret is valid only on this link.
    Admin request;
    Error problem; // Why the last command failed. Empty if it did not.
    Fetch *output;
    int64_t asked_us, heard_us;
} AdminCall;

bool admin_call_start(AdminCall *call, const Session *session, SecretCache *secrets,
                      const char *secret, const char *command, int64_t now_us, Error *error);
void admin_call_take(AdminCall *call, Session *session, const Message *message, int64_t arrived_us);
// Returns true on the pass that ends the call, when the command's output has been logged.
bool admin_call_tick(AdminCall *call, Session *session, const Log *log, int64_t now_us);
void admin_call_drop(AdminCall *call);
