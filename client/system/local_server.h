// Local play. The client starts the tickwarp-server that lies beside it, and that server ends when
// the client does. It listens only on loopback, unless the URL has the option `listen`. Such a
// hosted game runs like a dedicated server: it autosaves, uses the user's server key, and resumes
// its match after a crash.
#pragma once

#include "client/locator.h"
#include "shared/settings/settings.h"
#include "shared/system/address.h"
#include "shared/system/process.h"

typedef struct {
    Subprocess process; // Its output is its event log and its warnings.
    bool listening;
    Path port_marker; // The file that marks a hosted game's port. Empty for none.
    Ip ip;            // Where to reach it.
    Ip bound;
    AddressText web_link; // Empty without host.web.
    char output_text[2 * sizeof(Error)];
    size_t output_size;
    Error last_error; // The last line that was not an event.
} LocalServer;

// `url` names the map and its options.
bool local_server_start(LocalServer *server, const Url *url, const Settings *settings,
                        const char *admin_secret, Error *error);
LocateState local_server_poll(LocalServer *server, uint16_t *port, Error *error);
bool local_server_take_warning(LocalServer *server, Error *warning); // False if there is none.
bool local_server_has_ended(const LocalServer *server);              // False if none was started.
// The addresses at which other machines may reach it, IPv4 first, and without the port.
AddressList local_server_addresses(const LocalServer *server);
void local_server_stop(LocalServer *server);
