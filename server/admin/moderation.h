// The host's commands about people: kick, ban, unban, bans and clienttravel.
#pragma once

#include "server/server.h"

bool moderation_kick(Server *server, const char *who, Error *error);
bool moderation_ban(Server *server, const char *who, Error *error);
bool moderation_unban(Server *server, const char *who, Error *error);
void moderation_list_bans(Server *server);
bool moderation_send_on(Server *server, const char *who_and_url, Error *error);
