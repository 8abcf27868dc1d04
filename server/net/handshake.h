// The server's half of joining: Hello, Challenge, Login, Welcome, Use, Join. The client repeats
// each of its messages until it is answered, so each may come any number of times.
#pragma once

#include "server/net/peers.h"

void handshake_hello(Server *server, Peer *peer, const Hello *hello);
void handshake_login(Server *server, Peer *peer, const Login *login);
// Hellos and Logins cost public-key arithmetic, so they queue, and each link gets a turn.
void handshake_work(Server *server);
void handshake_note_progress(const Server *server, Peer *peer);    // Puts off its deadline.
bool handshake_join(Server *server, Peer *peer, const Join *join); // Whether it is now playing.
void handshake_quit(Server *server, const Peer *peer);
