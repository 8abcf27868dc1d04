// Loading that goes on beside play, within a budget for each pass, and the two cases in which play
// waits for it: `flush`, and a commit whose map is not in yet.
#pragma once

#include "client/state.h"

void loading_tick(Client *client);              // Downloads and loads maps.
void loading_follow_server(Client *client);     // Learns which map is needed next.
void loading_block(Client *client);             // While a flush is asked for.
void loading_stream(Client *client);            // Textures, from what was just drawn.
void loading_finish_for_commit(Client *client); // If the confirmed world is stopped at one.
void loading_report_ready(Client *client);      // To the server, which swaps once all are.

void loading_request_flush(Client *client);
bool loading_is_busy(const Client *client);
// The one that the player waits for, or NULL.
const Download *loading_download(const Client *client);
