// Local play: the tickwarp-server beside this program, on loopback, for as long as we run.
#pragma once

#include <sys/types.h>

#include "shared/base/error.h"

// `url` names the map and its options. The server prints its own reason if it cannot start.
bool local_server_start(const char *url, pid_t *server, uint16_t *port, Error *error);
void local_server_stop(pid_t server);
