#include "client/travel/map_change.h"

// A missing map is given up only after both this long and this many answers, so that a stall alone
// cannot cause it.
#define NOT_FOUND_TIMEOUT_US (10 * SECOND_US)
enum { NOT_FOUND_COUNT_MIN = 20 };

ClientMapChange map_change_create(Level *level, uint32_t epoch) {
    return (ClientMapChange){
        .level = level, .epoch = epoch, .server_epoch = epoch, .precaching = true};
}

void map_change_destroy(ClientMapChange *maps) {
    map_fetch_destroy(&maps->fetch);
    level_destroy(maps->level);
    level_destroy(maps->next_level);
}

Level *map_change_level_of(const ClientMapChange *maps, uint32_t epoch) {
    if (epoch == maps->epoch) return maps->level;
    return epoch == maps->next_epoch ? maps->next_level : NULL;
}

static void set_next_level(ClientMapChange *maps, Level *level, uint32_t epoch) {
    level_destroy(maps->next_level);
    maps->next_level = level;
    maps->next_epoch = epoch;
}

// 1. The announcement

void map_change_note_server_map(ClientMapChange *maps, uint32_t epoch, SwapKind how) {
    if (epoch < maps->server_epoch) return;
    maps->server_epoch = epoch;
    if (how != SWAP_NONE) maps->server_how = how;
}

void map_change_follow_server(ClientMapChange *maps, const MapNews *news) {
    maps->flushing |= news->flush_serial != maps->flushed_serial;
    uint32_t wanted = maps->server_epoch > maps->epoch ? maps->server_epoch : news->next_epoch;
    if (wanted <= maps->epoch) {
        set_next_level(maps, NULL, 0); // Any change that was prepared has been called off.
        wanted = 0;
    }
    if (wanted == maps->next_epoch) wanted = 0;
    if (wanted == maps->fetch.epoch) return;
    map_fetch_destroy(&maps->fetch);
    maps->fetch.epoch = wanted;
    if (wanted != 0) maps->fetch.map[0] = '\0';
}

// 2 and 3. Loading

// NotFound is normal until the next Pong says that the server has moved on to another map.
static bool may_ask_again(ClientMapChange *maps, int64_t now_us, Error *error) {
    if (maps->not_found.epoch != maps->fetch.epoch) {
        maps->not_found.epoch = maps->fetch.epoch;
        maps->not_found.count = 0;
        maps->not_found.since_us = now_us;
    }
    return ++maps->not_found.count < NOT_FOUND_COUNT_MIN ||
           now_us - maps->not_found.since_us < NOT_FOUND_TIMEOUT_US ||
           FAIL(error, "it does not have the map that it has announced");
}

bool map_change_load(ClientMapChange *maps, const Game *game, const DownloadPass *pass,
                     Error *error) {
    if (!map_change_is_loading(maps)) return true;
    Level *level = NULL;
    const DownloadState state = map_fetch_tick(&maps->fetch, game, pass, &level, error);
    if (state == DOWNLOAD_NOT_FOUND && !may_ask_again(maps, pass->now_us, error)) return false;
    if (state == DOWNLOAD_DONE) set_next_level(maps, level, maps->fetch.epoch);
    if (state == DOWNLOAD_DONE || state == DOWNLOAD_NOT_FOUND) map_fetch_destroy(&maps->fetch);
    return state != DOWNLOAD_FAILED;
}

void map_change_report(const ClientMapChange *maps, Readiness *readiness) {
    readiness->ready_epoch = MAX(maps->epoch, maps->next_epoch);
    readiness->flush_serial = maps->flushed_serial;
}

// 4. Waiting at the swap

static bool awaits_welcome(const ClientMapChange *maps) {
    return maps->awaited.kind == SWAP_TRAVEL && maps->welcomed_epoch < maps->awaited.epoch;
}

SwapReadiness map_change_reach_swap(ClientMapChange *maps, const Swap *swap) {
    map_change_note_server_map(maps, swap->epoch, swap->kind);
    maps->awaited = *swap;
    const bool loaded = maps->next_level && maps->next_epoch == swap->epoch &&
                        hash_equal(&maps->next_level->hash, &swap->level);
    // The server keeps no packages of a map that it has left.
    if (!loaded && swap->epoch < maps->server_epoch) return SWAP_WAS_MISSED;
    return loaded && !awaits_welcome(maps) ? SWAP_IS_READY : SWAP_MUST_WAIT;
}

// Server travel. The handshake waits until the map is loaded, which is usually done during the
// countdown, so its pending level takes only a few round trips.
bool map_change_needs_handshake(const ClientMapChange *maps) {
    return awaits_welcome(maps) && map_change_level_of(maps, maps->awaited.epoch);
}

void map_change_take_welcome(ClientMapChange *maps, uint32_t epoch) {
    map_fetch_destroy(&maps->fetch); // Its transfers belong to the old link.
    maps->welcomed_epoch = epoch;
}

// 5. The swap

void map_change_finish_swap(ClientMapChange *maps, const Level *level) {
    maps->awaited = (Swap){.kind = SWAP_NONE};
    if (level == maps->level) return;
    level_destroy(maps->level);
    maps->level = maps->next_level;
    maps->epoch = maps->next_epoch;
    maps->next_level = NULL;
    maps->next_epoch = 0;
}

bool map_change_begin_play(ClientMapChange *maps, bool live) {
    if (maps->begun_epoch == maps->epoch) return false;
    maps->begun_epoch = maps->epoch;
    maps->precaching |= !live;
    return true;
}

// 6. Textures. The view learns which it needs by drawing, so a map must have been drawn once before
// they can be complete.

bool map_change_draw(ClientMapChange *maps) {
    if (maps->flushing && maps->drawn_epoch == maps->epoch) return false;
    maps->drawn_epoch = maps->epoch;
    return true;
}

static bool stream(const ClientMapChange *maps, const ClientDesc *desc, int64_t budget_us) {
    Platform *platform = desc->platform;
    return !platform->stream ||
           platform->stream(platform, maps->level, maps->next_level, desc->clock,
                            clock_now_us(desc->clock) + budget_us);
}

void map_change_precache(ClientMapChange *maps, const ClientDesc *desc, int64_t budget_us) {
    if (stream(maps, desc, budget_us) && maps->drawn_epoch == maps->epoch) maps->precaching = false;
}

void map_change_flush(ClientMapChange *maps, const ClientDesc *desc, int64_t budget_us,
                      bool loading, const MapNews *news) {
    if (maps->drawn_epoch != maps->server_epoch || !stream(maps, desc, budget_us) || loading)
        return;
    maps->flushing = false;
    maps->flushed_serial = news->flush_serial;
}
