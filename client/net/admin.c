#include "client/net/admin.h"

#include "client/present/notice.h"
#include "client/state.h"

static const char *secret_for_server(const Client *client) {
    return destination_is_local(&client->destination) ? client->desc.local_secret
                                                      : client->desc.settings->run.admin_secret;
}

bool admin_is_possible(const Client *client) {
    return client->game && *secret_for_server(client) != '\0';
}

bool admin_is_waiting(const Client *client) {
    return client->game && client->admin.state != ADMIN_IDLE;
}

bool admin_start(Client *client, const char *command, Error *error) {
    if (!client->game) return FAIL(error, "not in a game");
    if (!admin_is_possible(client)) return FAIL(error, NO_SECRET_REASON);
    return admin_call_start(&client->admin, &client->players->connection.session, &client->secrets,
                            secret_for_server(client), command, client->now_us, error);
}

void admin_take(Client *client, const Message *message, int64_t arrived_us) {
    admin_call_take(&client->admin, &client->players->connection.session, message, arrived_us);
}

void admin_tick(Client *client) {
    AdminCall *call = &client->admin;
    if (!admin_call_tick(call, &client->players->connection.session, client->desc.log,
                         client->now_us) ||
        call->problem.text[0] == '\0')
        return;
    const Path line = path_format("admin: %s", call->problem.text);
    log_warning(client->desc.log, "%s", line.text);
    notice_show(client, line.text);
}
