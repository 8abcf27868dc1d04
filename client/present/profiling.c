#include "client/present/profiling.h"

#include <time.h>
#include <unistd.h>

#define ANIM_SAVE_PERIOD_US (10 * MINUTE_US)

void profiling_start(Client *client) {
    const ClientDesc *desc = &client->desc;
    client->stats = stats_create(PROGRAM_CLIENT, desc->settings, desc->log, desc->clock);
    if (!desc->settings->client.trace_anim_usage) return;
    if (desc->state_folder.text[0] == '\0') {
        log_warning(desc->log, "There is no state folder to write animation usage to.");
        return;
    }
    const time_t now = (time_t)(clock_unix_us() / SECOND_US);
    char date[32] = "";
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", gmtime_r(&now, &(struct tm){0}));
    client->anim_usage = NEW(AnimUsage, 1);
    client->anim_usage_path =
        path_format("%s/anim-usage-%s-%d.csv", desc->state_folder.text, date, (int)getpid());
    client->anim_usage_saved_us = client->now_us;
}

static void save_anim_usage(Client *client) {
    Error error;
    client->anim_usage_saved_us = client->now_us;
    if (anim_usage_save(client->anim_usage, client->anim_usage_path.text, &error))
        log_line(client->desc.log, "Saved %s", client->anim_usage_path.text);
    else
        log_warning(client->desc.log, "Animation usage: %s", error.text);
}

void profiling_stop(Client *client) {
    if (client->anim_usage) save_anim_usage(client);
    memory_free(client->anim_usage);
    stats_destroy(client->stats);
}

void profiling_tick_anim_usage(Client *client) {
    if (client->anim_usage && client->now_us - client->anim_usage_saved_us >= ANIM_SAVE_PERIOD_US)
        save_anim_usage(client);
}

void profiling_note_draw(Client *client, const Scene *scene) {
    stats_end_frame(client->stats);
    if (!scene->world) return;
    // No animation plays through a stall.
    const int64_t shown_us = client->frame_held_stall ? 0 : scene->elapsed_us;
    if (client->anim_usage)
        anim_usage_end_frame(client->anim_usage, scene->world->level->name, shown_us);
    if (scene->catch_up.phase == PHASE_WAITING || scene->catch_up.phase == PHASE_CATCHING_UP)
        stats_mark(client->stats, MARK_CATCH_UP);
}

void profiling_end_pass(Client *client, Wake wake) {
    JoinedGame *game = client->game;
    if (game && game->replica.world && game->charted_epoch != game->replica.epoch) {
        game->charted_epoch = game->replica.epoch;
        stats_mark(client->stats, MARK_MAP_CHANGE);
    }
    client->stats->stalled = client->stall.under_way;
    stats_end_pass(client->stats, wake.at_us);
}

void profiling_print_stats(Client *client) {
    rate_feed(&client->stat_printing, client->elapsed_us);
    rate_forgive(&client->stat_printing, SECOND_US);
    if (!rate_take(&client->stat_printing)) return;
    const Log *log = client->desc.log;
    const PacingCounts *pacing = &client->pacer.per_second;
    const NetView *net = &client->net_stats.view;
    const NetSample *last = &net->samples[NET_SAMPLES - 1];
    if (client->stats->groups & STAT_PACING)
        log_line(log, "pacing: %u passes, %u ticks, %u draws, %u skips a second; detail %s",
                 pacing->passes, pacing->ticks, pacing->draws, pacing->skips,
                 DETAIL_NAMES[client->detail.level]);
    if (client->stats->groups & STAT_NET)
        log_line(log,
                 "net: rtt %.0f ms, loss %.0f%%, backlog %.0f, late inputs %u, correction %.1f px, "
                 "repeats %u, lead %u ticks",
                 last->rtt_ms, last->loss_percent, last->backlog_ticks, net->late_inputs,
                 last->correction_px, net->repeats, net->lead_ticks);
}
