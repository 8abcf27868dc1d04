// The settings that a URL's options stand for, and which options each use of a URL accepts.
#pragma once

#include "shared/level/url.h"
#include "shared/settings/settings.h"

typedef enum {
    URL_USE_SERVER = 1 << 0, // A server's first map, a change of map or an entry of the rotation.
    URL_USE_LOCAL = 1 << 1,  // A game that the client starts, alone or hosted.
    URL_USE_JOIN = 1 << 2,   // A server that the client joins.
    URL_USE_CALL = 1 << 3,   // The server of --query or --admin.
} UrlUse;

static inline UrlUse url_use_by_client(const Url *url) {
    return url->host[0] == '\0' ? URL_USE_LOCAL : URL_USE_JOIN;
}

// Applies each option, such as ?bots=, or refuses one that is unknown or out of range. ?password=
// stays in the URL and changes no setting, so that it is never sent to another host.
bool url_apply_options(const Url *url, Settings *settings, Error *error);
// Also refuses any part of the URL that this use would ignore.
bool url_check_use(const Url *url, UrlUse use, Error *error);
// Refuses a ?game, ?mode or ?bots that a server with these settings cannot obey.
bool url_check_match(const Url *url, const Settings *settings, Error *error);
// Checks the options of a change of map, or of an entry of the rotation.
bool url_check_next_map(const Url *url, const Settings *settings, Error *error);
// The game that a checked URL names, or else the settings' game.
const Game *url_game(const Url *url, const Settings *settings);
// Refuses a server's game if this program lacks it or has other rules for it, if the URL's ?game
// names another, or if client.bot is on and the game has no bots.
bool url_check_welcome(const Url *url, const Settings *settings, const char *game_name,
                       uint64_t fingerprint, Error *error);
Path url_default_map(const Game *game); // For a URL that names no map.
// Checks the command line's URL, which must also agree with the options beside it.
bool url_check_argument(const Url *url, UrlUse use, const Settings *settings, Error *error);
