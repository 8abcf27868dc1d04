#include "client/admin.h"

#include "client/present.h"
#include "client/state.h"
#include "shared/base/text.h"

#define REPEAT_US (200 * MILLISECOND_US)
enum { TRIES_MAX = 25 };

static const char *secret_for_server(const Client *client) {
    return destination_is_local(&client->destination) ? client->desc.local_secret
                                                      : client->desc.settings->run.admin_secret;
}

bool admin_is_possible(const Client *client) {
    return client->game && *secret_for_server(client) != '\0';
}

bool admin_start(Client *client, const char *command, Error *error) {
    AdminCall *call = &client->players->connection.admin;
    if (!client->game) return FAIL(error, "not in a game");
    if (!admin_is_possible(client))
        return FAIL(error, "it needs the server's secret: --set run.admin_file=FILE");
    if (!text_is_plain(command) ||
        !text_copy(call->request.command, sizeof call->request.command, command))
        return FAIL(error, "a command is plain text of under %zu bytes",
                    sizeof call->request.command);
    call->request.serial++;
    call->request.secret =
        seal_prove_secret(&client->players->connection.channel.seal, secret_for_server(client));
    call->waiting = true;
    call->tries = 0;
    call->repeat_us = client->now_us;
    return true;
}

static void finish(Client *client, const char *problem) {
    client->players->connection.admin.waiting = false;
    if (*problem == '\0') return;
    const Path line = path_format("admin: %s", problem);
    log_warning(client->desc.log, "%s", line.text);
    present_show(client, line.text);
}

void admin_tick(Client *client) {
    Connection *connection = &client->players->connection;
    AdminCall *call = &connection->admin;
    if (!call->waiting || client->now_us < call->repeat_us) return;
    call->repeat_us = client->now_us + REPEAT_US;
    if (call->tries++ == TRIES_MAX)
        finish(client, "the server did not answer");
    else
        channel_send(&connection->channel,
                     &(Message){.kind = MESSAGE_ADMIN, .admin = call->request});
}

void admin_take_reply(Client *client, const AdminReply *reply) {
    const AdminCall *call = &client->players->connection.admin;
    if (call->waiting && reply->serial == call->request.serial) finish(client, reply->problem);
}

void admin_take(Client *client, const Message *message, int64_t arrived_us) {
    (void)arrived_us;
    if (message->kind == MESSAGE_ADMIN_REPLY) admin_take_reply(client, &message->admin_reply);
}
