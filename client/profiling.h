// The client's part of the statistics: what marks a frame, and animation usage.
#pragma once

#include "client/state.h"

void profiling_start(Client *client);
void profiling_stop(Client *client);

void profiling_begin_pass(Client *client); // The first four steps of the engine tick.
void profiling_note_draw(Client *client, const Scene *scene);
void profiling_end_pass(Client *client, Wake wake);
