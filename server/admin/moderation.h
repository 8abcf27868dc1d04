// The host's commands about people: kick, ban, unban, bans and clienttravel.
#pragma once

#include "server/net/admission.h"
#include "server/net/peers.h"
#include "server/players/bans.h"

bool moderation_kick(Peers *peers, Admission *admission, const char *who, int64_t now_us,
                     Error *error);
bool moderation_ban(Peers *peers, Bans *bans, const char *who, int64_t now_us, Error *error);
bool moderation_unban(Bans *bans, const char *who, Error *error);
void moderation_list_bans(Bans *bans);
bool moderation_redirect(Peers *peers, const char *who_and_url, Error *error);
