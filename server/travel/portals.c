#include "server/travel/portals.h"

#include <string.h>
#include <strings.h>

#include "shared/base/text.h"
#include "shared/sim/portals.h"

enum { CHECK_EVERY_TICKS = 6 };

// Returns the portal that the player has stood on for long enough, or NO_PORTAL.
static uint8_t watch(PortalWatch *watched, const World *world, uint16_t seat, uint32_t epoch) {
    const uint8_t portal = portal_under(world, seat);
    if (portal != watched->portal) watched->since_tick = world->tick;
    watched->portal = portal;
    if (portal == NO_PORTAL && world_player_is_alive(world, seat)) watched->armed_epoch = epoch;
    const bool armed = watched->armed_epoch == epoch;
    return armed && world->tick - watched->since_tick >= PORTAL_DWELL_TICKS ? portal : NO_PORTAL;
}

// The URL of the server that a portal leads to. Empty if it leads to a map of this server.
static Path other_server_behind(const Settings *settings, const Portal *portal) {
    Url url;
    Error error;
    if (!url_parse(portal->url, &url, &error)) return (Path){0};
    if (url.host[0] != '\0') return path_format("%s", portal->url);
    Path list = path_format("%s", settings->server.neighbours);
    for (char *rest = list.text, *host; (host = text_next_item(&rest));) {
        const char *map = text_trim(strsep(&host, "="));
        if (host && strcasecmp(map, url.map.text) == 0)
            return path_format("tickwarp://%s#%s", text_trim(host), url.portal);
    }
    return (Path){0};
}

static void disarm_all(const Peers *peers) {
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++)
        peer->portal_watch.armed_epoch = 0;
}

void portals_tick(Travel *travel, Peers *peers) {
    const World *world = peers_world(peers);
    if (world->level->portal_count == 0 || world->tick % CHECK_EVERY_TICKS != 0 || world->paused)
        return;
    uint16_t votes[1 + LEVEL_PORTALS_MAX] = {0}, people = 0;
    Error error;
    for (Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++) {
        const uint16_t seat = peer_seat(peers, peer);
        if (seat == NO_SEAT || world->players[seat].away) continue;
        people++;
        // A stalled player stands still, but has not chosen to stay on the portal.
        if (peer->inputs.silent_ticks >= NEUTRAL_AFTER_TICKS)
            peer->portal_watch.since_tick = world->tick;
        const uint8_t portal = watch(&peer->portal_watch, world, seat, travel->present.epoch);
        if (portal == NO_PORTAL) continue;
        const Path far = other_server_behind(travel->settings, &world->level->portals[portal - 1]);
        if (far.text[0] == '\0') {
            votes[portal]++;
            continue;
        }
        peer->portal_watch.armed_epoch = 0;
        if (!peer_redirect(peer, far.text, &error))
            log_warning(peers->log, "The portal to %s: %s", far.text, error.text);
    }
    for (uint8_t i = 0; i < world->level->portal_count; i++) {
        if (2 * votes[i + 1] <= people || travel->change.committed) continue;
        disarm_all(peers);
        if (!travel_request_automatic(travel, world->level->portals[i].url, &error))
            log_warning(peers->log, "The portal to %s: %s", world->level->portals[i].url,
                        error.text);
    }
}
