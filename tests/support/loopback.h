// Real sockets on 127.0.0.1. Every wait is bounded, and fails the test when it runs out.
#pragma once

#include "protocol/transport.h"

Address loopback_address(uint16_t port);
// A UDP socket that holds a free port and never answers. The caller closes it.
int loopback_bind(uint16_t *port);
NetEvent loopback_await(Transport *transport);
