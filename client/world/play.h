// The client's world tick: the server's frames are stepped, and the players' inputs go out.
#pragma once

#include "client/state.h"

// With `stale`, taps that no tick has taken yet are dropped.
void play_take_input(Client *client, const PlatformInput *input, bool stale);
// Brings the predicted world up to date for a frame. NULL while nothing is predicted.
const Prediction *play_predict(Client *client, int64_t elapsed_us);
void play_tick(Client *client);
bool play_is_live(const Client *client);
bool play_is_behind(const Client *client); // So that drawing should wait.
int64_t play_wake_us(const Client *client);
void play_note_stall(Client *client);
