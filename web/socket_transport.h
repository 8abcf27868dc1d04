// The browser's transport: each link is a WebSocket to the server that the page came from.
#pragma once

#include "protocol/transport.h"

// There is only one, and it lasts as long as the page. It has neither wait() nor destroy().
Transport *socket_transport_open(Clock *clock);
