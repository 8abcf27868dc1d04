// What a server tells of itself: to its host in full, and to anyone who asks in brief.
#pragma once

#include "protocol/info.h"
#include "server/server.h"

void status_report(const Server *server);
Info status_page(const Server *server, uint8_t page);
