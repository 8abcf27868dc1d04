#include "client/net/net_stats.h"

#include <math.h>
#include <string.h>

NetStats net_stats_create(void) { return (NetStats){.sampling.hz = NET_SAMPLES_PER_SECOND}; }

void net_stats_note(NetStats *stats, uint32_t backlog_ticks, float correction_px) {
    NetSample *sample = &stats->gathering;
    sample->backlog_ticks = fmaxf(sample->backlog_ticks, (float)backlog_ticks);
    sample->correction_px = fmaxf(sample->correction_px, correction_px);
}

void net_stats_tick(NetStats *stats, const Connection *connection, int64_t lead_ticks,
                    int64_t elapsed_us) {
    rate_feed(&stats->sampling, elapsed_us);
    rate_forgive(&stats->sampling, SECOND_US / NET_SAMPLES_PER_SECOND);
    if (!rate_take(&stats->sampling)) return;

    const uint32_t late = connection->pong.late_inputs;
    const uint32_t newly_late = late - MIN(stats->late_inputs_seen, late);
    stats->late_inputs_seen = late;
    NetView *view = &stats->view;
    view->late_inputs += newly_late;
    view->repeats = connection->tick_repeats;
    view->lead_ticks = (uint8_t)CLAMP(lead_ticks, 0, UINT8_MAX);

    NetSample *sample = &stats->gathering;
    sample->rtt_ms = (float)connection->last_rtt_us / 1e3f;
    sample->loss_percent = encryption_loss(&connection->session.encryption).percent;
    sample->late_inputs = (float)newly_late;
    memmove(view->samples, view->samples + 1, (NET_SAMPLES - 1) * sizeof(NetSample));
    view->samples[NET_SAMPLES - 1] = *sample;
    *sample = (NetSample){0};
}
