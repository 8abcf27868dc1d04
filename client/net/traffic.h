// Each pass's traffic with the server: what arrives is dispatched, and pings and requests go out.
#pragma once

#include "client/state.h"

void traffic_receive(Client *client);
void traffic_send(Client *client); // All but the inputs, which the world tick sends.
