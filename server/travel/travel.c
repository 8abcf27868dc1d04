#include "server/travel/travel.h"

#include <assert.h>
#include <jansson.h>

#include "protocol/manifest.h"
#include "shared/base/text.h"
#include "shared/level/url_settings.h"
#include "shared/log/world_report.h"
#include "shared/sim/portals.h"
#include "shared/sim/step.h"

static void offer_to_clients(Travel *travel, CookedMap *map) {
    map->epoch = ++travel->last_epoch;
    map->manifest = manifest_pack(map->level->name, &map->packages, map->epoch);
}

// The URL's options were checked when it was requested, so applying them cannot fail.
static void adopt_url(Travel *travel, const Url *url) {
    url_apply_options(url, travel->settings, &(Error){0});
    travel->url = (Url){.port = url->port, .map = url->map};
}

// Gives a match from a save its options, and finds its place in the rotation.
static void adopt_saved_options(Travel *travel, const MatchOptions *saved, const char *map,
                                const MatchOptions *before) {
    match_options_apply(saved, travel->settings);
    travel->entry = rotation_find_entry(travel->settings, map, before);
}

void travel_init(Travel *travel, Settings *settings, const Log *log, MapCook *cook,
                 const Peers *peers, const Url *url, CookedMap *first) {
    *travel = (Travel){.settings = settings,
                       .log = log,
                       .cook = cook,
                       .peers = peers,
                       .present = *first,
                       .configured = match_options_of(settings)};
    *first = (CookedMap){0};
    offer_to_clients(travel, &travel->present);
    adopt_url(travel, url);
}

void travel_resume(Travel *travel, const MatchOptions *saved) {
    adopt_saved_options(travel, saved, travel->url.map.text, &travel->configured);
}

CookedMap travel_release_map(Travel *travel) {
    match_options_apply(&travel->configured, travel->settings);
    CookedMap map = travel->present;
    travel->present = (CookedMap){0};
    bytes_free(&map.manifest);
    return map;
}

void travel_destroy(Travel *travel) {
    cooked_map_free(&travel->present);
    cooked_map_free(&travel->next);
}

// Step 1: request

static void replace_change(Travel *travel, MapChange change) {
    travel->change = change;
    travel->deferred = (MapChange){0};
    cooked_map_free(&travel->next);
}

// Ends the change under way. A deferred change takes its place.
static void end_change(Travel *travel) { replace_change(travel, travel->deferred); }

static bool parse_change(const Travel *travel, SwapKind kind, const char *text, MapChange *change,
                         Error *error) {
    *change =
        (MapChange){.kind = kind, .inheritance = TRAVEL_RELATIVE, .committed = kind != SWAP_COMMIT};
    Path next;
    if (*text == '\0') {
        rotation_next(&travel->entry, travel->settings, travel->url.map.text, &next,
                      &change->entry_number);
        text = next.text;
    }
    if (!url_browse(&travel->url, text, &change->inheritance, &change->url, error) ||
        !url_check_next_map(&change->url, travel->settings, error))
        return false;
    if (change->url.host[0] != '\0')
        return FAIL(error, "a server cannot go to another host; clienttravel sends a player there");
    return change->url.map.text[0] != '\0' || FAIL(error, "the URL names no map");
}

bool travel_request(Travel *travel, SwapKind kind, const char *text, Error *error) {
    MapChange change;
    if (!parse_change(travel, kind, text, &change, error)) return false;
    // Preparing a map must not cancel the rotation, so it waits until the rotation has swapped.
    if (!change.committed && travel->change.at_match_end)
        travel->deferred = change;
    else
        replace_change(travel, change);
    return true;
}

bool travel_request_automatic(Travel *travel, const char *text, Error *error) {
    MapChange change, prepared = travel->change; // Its kind is SWAP_NONE if nothing is prepared.
    assert(!prepared.committed);
    if (!parse_change(travel, SWAP_SEAMLESS, text, &change, error)) return false;
    replace_change(travel, change);
    prepared.cook_started = false;
    travel->deferred = prepared;
    return true;
}

// A map that is not in the rotation is played again when its match ends.
static void rotate_at_match_end(Travel *travel, const World *world) {
    const Match *match = &world->match;
    if (match->intermission_ticks == 0 || travel->rotated_match == match->number) return;
    if (travel->change.committed) return; // The rotation goes on if that change fails.
    travel->rotated_match = match->number;
    Path next;
    uint32_t number;
    Error error;
    if (!rotation_next(&travel->entry, travel->settings, travel->url.map.text, &next, &number))
        return;
    if (travel_request_automatic(travel, "", &error))
        travel->change.at_match_end = true;
    else
        log_warning(travel->log, "server.rotation: %s", error.text);
}

void travel_request_load(Travel *travel, const Path *map, const MatchOptions *saved) {
    replace_change(travel, (MapChange){.kind = SWAP_SEAMLESS,
                                       .url = {.port = travel->url.port, .map = *map},
                                       .inheritance = TRAVEL_RELATIVE,
                                       .committed = true,
                                       .loads = true,
                                       .saved_options = *saved});
}

const MapChange *travel_requested_change(const Travel *travel) {
    return travel->deferred.kind != SWAP_NONE ? &travel->deferred : &travel->change;
}

bool travel_commit(Travel *travel, Error *error) {
    if (travel->deferred.kind != SWAP_NONE) end_change(travel);
    if (travel->change.kind != SWAP_COMMIT)
        return FAIL(error, "no map has been prepared: use preparemapchange first");
    travel->change.committed = true;
    return true;
}

bool travel_cancel(Travel *travel, Error *error) {
    if (travel->change.kind == SWAP_NONE) return FAIL(error, "no change of map is under way");
    if (travel->deferred.kind != SWAP_NONE)
        travel->deferred = (MapChange){0};
    else
        end_change(travel);
    return true;
}

// Step 2: cook

// Replaces the rotation's change, whose map has failed to cook, with one to the entry after it.
// Returns false for any other change, and once the rotation has come round to the present map.
static bool skip_rotation_entry(Travel *travel) {
    MapChange *failed = &travel->change, change;
    const char *map = failed->url.map.text;
    Path next;
    uint32_t number;
    if (!failed->at_match_end || maps_are_same(map, travel->url.map.text) ||
        !rotation_next(&(RotationEntry){.number = failed->entry_number}, travel->settings, map,
                       &next, &number) ||
        !parse_change(travel, failed->kind, next.text, &change, &(Error){0}))
        return false;
    change.at_match_end = true;
    change.entry_number = number;
    *failed = change;
    return true;
}

static void collect_cooked_map(Travel *travel) {
    CookedMap map = {0};
    Error error;
    const CookState state = travel->cook->poll(travel->cook, &map, &error);
    travel->cooking = state == COOK_RUNNING;
    if (state == COOK_RUNNING) return;
    if (!travel->change.cook_started) {
        cooked_map_free(&map); // It is for a change that was cancelled or replaced.
    } else if (state == COOK_DONE) {
        travel->next = map;
        offer_to_clients(travel, &travel->next);
        log_event(travel->log, "prepared", "{ss}", "map", map.level->name);
    } else {
        text_make_plain(error.text);
        const bool skipped = skip_rotation_entry(travel);
        if (!skipped) end_change(travel);
        log_warning(travel->log, "%s: %s",
                    skipped ? "The rotation skips a map" : "The map stays as it is", error.text);
        log_event(travel->log, "travel_failed", "{ss}", "reason", error.text);
    }
}

// One map is cooked at a time, so a new change first cancels the cook of the one that it replaced.
static void cook_next_map(Travel *travel) {
    if (travel->cooking && !travel->change.cook_started) travel->cook->cancel(travel->cook);
    if (travel->cooking) collect_cooked_map(travel);
    if (travel->cooking || travel->change.kind == SWAP_NONE || travel->change.cook_started) return;
    travel->cooking = travel->change.cook_started = true;
    travel->cook->start(travel->cook, travel->change.url.map.text);
}

// Step 3: wait for the clients or the countdown

static uint32_t ticks_from_now(const World *world, int64_t length_us) {
    return world->tick + ticks_from_us(length_us);
}

static bool has_next_map(const Travel *travel, const Readiness *readiness) {
    return readiness->ready_epoch == travel->next.epoch;
}

// Stalled clients do not count, so that they cannot hold up a change.
static unsigned count_unready(const Travel *travel,
                              bool (*is_ready)(const Travel *, const Readiness *)) {
    const Peers *peers = travel->peers;
    unsigned count = 0;
    for (const Peer *peer = peers->items; peer < peers->items + peers->capacity; peer++)
        count += peer_is_responsive(peers, peer) && !is_ready(travel, &peer->readiness);
    return count;
}

// Starts the wait, once the map is cooked and the change is committed. True only on that call.
static bool start_waiting(Travel *travel, const World *world, int64_t length_us) {
    MapChange *change = &travel->change;
    if (!travel->next.level || !change->committed || change->waiting) return false;
    change->waiting = true;
    change->deadline_tick = ticks_from_now(world, length_us);
    return true;
}

void travel_count_down(Travel *travel, const World *world) {
    const int64_t countdown_us = travel->settings->server.countdown_us;
    if (travel->change.kind == SWAP_TRAVEL && start_waiting(travel, world, countdown_us))
        log_line(travel->log, "Travelling to %s in %.1f s.", travel->next.level->name,
                 seconds_from_us(countdown_us));
}

bool travel_swap_is_due(const Travel *travel, const World *world) {
    const MapChange *change = &travel->change;
    if (!change->waiting) return false;
    if (change->at_match_end) return world->match.intermission_ticks <= 1;
    return world->tick >= change->deadline_tick ||
           (change->kind != SWAP_TRAVEL && count_unready(travel, has_next_map) == 0);
}

// Step 4: swap

// Whether a change leaves the rotation entry. Replaying the map, as `seamlesstravel ?bots=3` does,
// stays on the entry.
static bool leaves_entry(const Travel *travel) {
    const MapChange *change = &travel->change;
    return change->loads || change->entry_number != 0 || change->inheritance == TRAVEL_ABSOLUTE ||
           !maps_are_same(change->url.map.text, travel->url.map.text);
}

// Gives the settings the options of the new match.
static void adopt_change(Travel *travel) {
    const MapChange *change = &travel->change;
    Settings *settings = travel->settings;
    if (leaves_entry(travel)) rotation_leave(&travel->entry, settings);
    if (change->inheritance == TRAVEL_ABSOLUTE) match_options_apply(&travel->configured, settings);
    const MatchOptions before = match_options_of(settings);
    if (change->loads)
        adopt_saved_options(travel, &change->saved_options, change->url.map.text, &before);
    adopt_url(travel, &change->url);
    if (change->entry_number != 0)
        travel->entry = (RotationEntry){change->entry_number, before, match_options_of(settings)};
}

Swap travel_begin_swap(Travel *travel) {
    const MapChange *change = &travel->change;
    const Settings *settings = travel->settings;
    adopt_change(travel);
    const Level *level = travel->next.level;
    const uint8_t portal = portal_named(level, change->url.portal);
    if (portal == NO_PORTAL && change->url.portal[0] != '\0')
        log_warning(travel->log, "%s has no portal '%s', so players arrive at its spawns.",
                    level->name, change->url.portal);
    return (Swap){.kind = change->kind,
                  .epoch = travel->next.epoch,
                  .level = level->hash,
                  .time_limit_ticks = ticks_from_us(settings->server.time_limit_us),
                  .portal = portal,
                  .mode = settings->server.mode};
}

World *travel_swap(Travel *travel, World *left, const Swap *swap) {
    if (swap->kind == SWAP_TRAVEL) report_game_ending(travel->log, left);
    // A commit carries an intermission over, and the rotation must not leave the new map at once.
    if (left->match.intermission_ticks > 0) travel->rotated_match = left->match.number;
    World *world = world_travel(left, travel->next.level, swap);
    world_destroy(left);
    cooked_map_free(&travel->present);
    travel->present = travel->next;
    travel->next = (CookedMap){0};
    travel->how = swap->kind;
    end_change(travel);
    // Clients have confirmed only the old map, so the flush starts again.
    if (travel->flushing) travel_flush(travel, world);
    return world;
}

// Flush: wait until the clients have loaded and drawn all of the map

void travel_flush(Travel *travel, const World *world) {
    travel->flush_serial++;
    travel->flushing = true;
    travel->flush_deadline_tick = ticks_from_now(world, travel->settings->server.travel_wait_us);
}

static bool has_flushed(const Travel *travel, const Readiness *readiness) {
    return readiness->flush_serial == travel->flush_serial;
}

static void finish_flush(Travel *travel, const World *world) {
    if (!travel->flushing) return;
    const unsigned missing = count_unready(travel, has_flushed);
    const bool swap_awaited = travel->change.committed;
    if ((missing > 0 || swap_awaited) && world->tick < travel->flush_deadline_tick) return;
    travel->flushing = false;
    log_line(travel->log, "The level is visible; %u clients did not say so in time.", missing);
    log_event(travel->log, "visible", "{si}", "missing", missing);
}

// Each pass

void travel_advance(Travel *travel, const World *world) {
    rotate_at_match_end(travel, world);
    cook_next_map(travel);
    if (travel->change.kind != SWAP_TRAVEL)
        start_waiting(travel, world, travel->settings->server.travel_wait_us);
    finish_flush(travel, world);
}

bool travel_is_busy(const Travel *travel) {
    const MapChange *change = &travel->change;
    return travel->cooking || travel->flushing ||
           (change->kind != SWAP_NONE && (change->committed || !change->cook_started));
}

MapNews travel_news(const Travel *travel) {
    const bool counting_down = travel->change.kind == SWAP_TRAVEL && travel->change.waiting;
    return (MapNews){.epoch = travel->present.epoch,
                     .next_epoch = travel->next.epoch,
                     .how = travel->how,
                     .travel_tick = counting_down ? travel->change.deadline_tick : 0,
                     .flush_serial = travel->flush_serial};
}
