// The passwords that servers have accepted, kept for this run only, so that returning to a server
// needs no prompt. Each is sent only to the host and port that it was given for.
#pragma once

#include "protocol/destination.h"
#include "shared/settings/settings.h"

enum { PASSWORDS_MAX = 16 };

typedef struct {
    bool file_offered; // The password of --password-file has been given to a server.
    uint16_t count;    // How many were ever stored. A new one replaces the oldest.
    struct {
        char server[sizeof(((Destination *)0)->name)];
        char password[sizeof(((UrlOption *)0)->value)];
    } items[PASSWORDS_MAX];
} Passwords;

void passwords_remember(Passwords *passwords, const Destination *destination);
void passwords_recall(const Passwords *passwords, Destination *destination); // If its URL has none.
// Gives --password-file's password to a URL that the player opened without one: to every game on
// this machine, and to the first server joined if the command line named no game.
bool passwords_offer_file(Passwords *passwords, const Settings *settings, Url *url, Error *error);
