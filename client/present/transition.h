// Chooses the transition screen (Paused, Loading, Saving, Connecting or Precaching), its text, and
// the banner that announces a travel.
#pragma once

#include "client/state.h"

void transition_update(Client *client);
