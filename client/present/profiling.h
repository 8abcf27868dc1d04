// The client's part of the statistics: what marks a frame, and animation usage.
#pragma once

#include "client/state.h"

void profiling_start(Client *client);
void profiling_stop(Client *client);

void profiling_tick_anim_usage(Client *client); // Saves it every ten minutes.
// `stat pacing` and `stat net` as lines in the log, once a second.
void profiling_print_stats(Client *client);
void profiling_note_draw(Client *client, const Scene *scene);
void profiling_end_pass(Client *client, Wake wake);
