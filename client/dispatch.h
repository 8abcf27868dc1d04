// Hands each network event, and each message from the server, to the module that it is for.
#pragma once

#include "client/internal.h"

void dispatch_receive(Client *client); // Handles every event that is waiting.
