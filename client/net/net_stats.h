// The samples behind `stat net`.
#pragma once

#include "client/net/connection.h"
#include "client/scene.h"

typedef struct {
    NetView view;
    NetSample gathering;
    Rate sampling;
    uint32_t late_inputs_seen; // The server's count for this connection, at the last sample.
} NetStats;

NetStats net_stats_create(void);
void net_stats_note(NetStats *stats, uint32_t backlog_ticks, float correction_px);
void net_stats_tick(NetStats *stats, const Connection *connection, int64_t lead_ticks,
                    int64_t elapsed_us);
