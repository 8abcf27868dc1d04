// Loading that goes on beside play, within a budget for each pass, and `flush`, which stops play's
// picture to finish all of it.
#pragma once

#include "client/state.h"

void loading_tick(Client *client);          // Maps: downloads and the loader.
void loading_follow_server(Client *client); // Which map is needed next.
void loading_block(Client *client);         // While a flush is asked for.
void loading_stream(Client *client);        // Textures, from what was just drawn.
void loading_report_ready(Client *client);  // To the server, which swaps once all are.

void loading_request_flush(Client *client);
bool loading_is_busy(const Client *client);
const Download *
loading_download(const Client *client); // The one that the player waits for, or NULL.
