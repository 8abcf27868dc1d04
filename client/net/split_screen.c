#include "client/net/split_screen.h"

#include "client/net/joined_game.h"
#include "client/present/notice.h"

bool split_screen_add_player(Client *client, Error *error) {
    if (client->desc.player_count > 1) return FAIL(error, "--count has no screen to split");
    if (!client->game) return FAIL(error, "not in a game");
    if (!split_screen_clean_up(client)) return FAIL(error, "the last player has left");
    if (split_screen_is_on(client)) return FAIL(error, "two are playing already");

    // Taken only now, so that a client which never splits leaves the file to other clients.
    if (client->second_identity.count == 0) {
        IdentityUser user = identity_user(client->desc.settings->client.name, client->desc.url);
        user.first_player = 1;
        client->second_identity =
            identities_take(&client->desc.data_folder, &user, 1, client->desc.log);
    }
    Applicant *applicant = &client->players[client->player_count++].applicant;
    applicant->identity = client->second_identity.items;
    applicant_set_name(applicant, client->players->applicant.name, 1, VIEWPORTS_MAX);
    log_event(client->desc.log, "viewports", "{si}", "count", VIEWPORTS_MAX);
    notice_announce(client, "%s joins the game.", applicant->name);
    return true;
}

void split_screen_close_viewport(Client *client) {
    LocalPlayer *newest = &client->players[split_screen_viewport_count(client) - 1];
    (newest->closed ? client->players : newest)->closed = true;
}

bool split_screen_clean_up(Client *client) {
    LocalPlayer *second = &client->players[1];
    identities_note_name(&client->second_identity, client->desc.settings->client.name);
    if (split_screen_is_on(client) && (second->closed || second->refused)) {
        if (second->refused)
            notice_announce(client, "%s is out. %s", second->applicant.name, client->reason.text);
        else
            notice_announce(client, "%s has left.", second->applicant.name);
        joined_game_quit_player(second);
        second->closed = false;
        client->player_count--;
        log_event(client->desc.log, "viewports", "{si}", "count", 1);
    }
    return !client->players->closed;
}
