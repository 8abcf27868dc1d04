// One console command, run on a server: asked until it is answered, and then its output fetched.
#pragma once

#include "protocol/bulk.h"
#include "shared/log/log.h"

enum { ADMIN_OUTPUT_SIZE_MAX = 8 << 20 };

#define NO_SECRET_REASON "it needs the server's secret: give --admin-file FILE"

typedef enum { ADMIN_IDLE, ADMIN_ASKING, ADMIN_FETCHING } AdminState;

typedef struct {
    AdminState state;
    LinkId link; // Its proof of the secret is good on no other.
    Admin request;
    Error problem; // Of the last command, once idle; empty if it had none.
    Fetch *output;
    int64_t asked_us, heard_us;
} AdminCall;

bool admin_call_start(AdminCall *call, const Session *session, SecretCache *secrets,
                      const char *secret, const char *command, int64_t now_us, Error *error);
void admin_call_take(AdminCall *call, Session *session, const Message *message, int64_t arrived_us);
// True on the pass that ends the call. Its output is then in the log.
bool admin_call_tick(AdminCall *call, Session *session, const Log *log, int64_t now_us);
void admin_call_drop(AdminCall *call);
