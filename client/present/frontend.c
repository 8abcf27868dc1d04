#include "client/present/frontend.h"

#include <string.h>

#include "client/commands.h"
#include "client/present/notice.h"
#include "shared/base/text.h"

// Run directly, not queued: in the console's queue a semicolon in a name would end the command, and
// a `wait` would hold it up.
static void run_chosen(Client *client, const FrontendInput *input) {
    char commands[sizeof input->chosen];
    text_copy(commands, sizeof commands, input->chosen);
    Error error;
    for (char *rest = commands, *line; (line = strsep(&rest, "\n"));)
        if (*line &&
            !console_execute(client->desc.console, line, client_run_command, client, &error))
            notice_announce(client, "%s", error.text);
}

// To the window's console only, with any password hidden.
static void echo(LogTail *tail, const char *lines) {
    for (const char *end; tail && (end = strchr(lines, '\n')); lines = end + 1) {
        Path line = path_format(TYPED_MARK "%.*s", (int)(end - lines), lines);
        char *password = strcasestr(line.text, "?password=");
        if (password) text_copy(password, sizeof "?password=…", "?password=…");
        log_tail_add(tail, false, line.text);
    }
}

void frontend_take_input(Client *client, const FrontendInput *input) {
    Error error;
    if (input->password[0] != '\0' && !client->game &&
        !(url_set_option(&client->destination.url, "password", input->password, &error) &&
          client_travel_browse(client, "", TRAVEL_RELATIVE, &error)))
        notice_announce(client, "%s", error.text);
    run_chosen(client, input);
    echo(client->desc.log->tail, input->typed);
    console_add(client->desc.console, SOURCE_WINDOW, input->typed, strlen(input->typed));
}

Lobby frontend_lobby(const Client *client) {
    const Destination *server = &client->destination;
    const bool local = client->game && destination_is_local(server);
    const bool hosting = local && url_option(&server->url, "listen");
    Lobby lobby = {.travelling = client->travel != NULL,
                   .wants_password = client->failed && client->refusal == REFUSE_WRONG_PASSWORD,
                   .gave_password = url_option(&server->url, "password") != NULL,
                   .alone = local && !hosting,
                   .hosted_port = hosting ? server->address.port : 0,
                   .recents = client->recents.list};
    text_copy(lobby.server, sizeof lobby.server, server->name);
    return lobby;
}

void frontend_note_arrival(Client *client) {
    recents_note_arrival(client);
    const uint16_t port = frontend_lobby(client).hosted_port;
    if (port == 0) return;
    notice_announce(client, "Hosting on UDP port %u, with %s password.", port,
                    url_option(&client->destination.url, "password") ? "a" : "no");
    log_event(client->desc.log, "hosting", "{si}", "port", port);
}
