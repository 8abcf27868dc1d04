// Bulk transfers alone, on a virtual clock: a bare server with the real budgets, and clients behind
// one simulated link. Unlike a real server it offers any bytes, under any name, hash and size.
#pragma once

#include "client/loading/download.h"
#include "protocol/budget.h"
#include "tests/support/events.h"
#include "tests/support/virtual_net.h"

enum { CUSTOMERS_MAX = 8 };

// A client. A test may set the first group of fields at any time.
typedef struct {
    int64_t pass_us;
    bool playing; // The server then also sends it a small frame in every tick.
    Path cache_folder;
    int32_t cache_mb;
    int64_t frozen_until_us;
    int64_t clock_read_cost_us; // Stands in for the time that a step of its work takes.

    Download download;
    Fetch *fetch; // In place of a download.
    DownloadState state;
    Error error;
    int64_t began_us, took_us, next_pass_us;
    uint32_t pass_count, chunk_count;

    uint32_t frame_count, last_frame_tick, longest_frame_gap_ticks;
    int64_t frame_delay_sum_us, frame_delay_max_us;

    Channel channel, server_channel;
    BudgetShare shares[BULK_KIND_COUNT];
    NetEvent *inbox;
    size_t inbox_count;
} Customer;

typedef struct {
    VirtualNet net;
    VirtualClock clock;
    Settings settings; // For client.net_sim.
    Transport *server, *link;
    PackageSet packages; // The first also stands in for a snapshot.
    uint32_t *announced_sizes;
    Budget package_budget, recovery_budget;
    uint32_t tick, most_chunks_in_tick;
    Customer customers[CUSTOMERS_MAX];
    uint16_t customer_count;
    Log log; // Of all clients.
    char *warnings, *event_text;
    size_t warnings_size, event_text_size;
} Courier;

// `link` is as for --net-sim.
Courier *courier_create(const char *link, uint64_t seed);
void courier_destroy(Courier *courier);
void courier_set_link(Courier *courier, const char *link);

// Random bytes, which are the same for the same name and size.
Package *courier_offer(Courier *courier, const char *name, size_t size);
void courier_withdraw_all(Courier *courier);

// These start with the next run.
Customer *courier_download(Courier *courier, const char *cache_folder); // Of all on offer.
Customer *courier_fetch_snapshot(Courier *courier);
void customer_kill(Customer *customer);

void courier_run(Courier *courier, int64_t length_us);
DownloadState courier_await(Courier *courier, const Customer *customer); // Ten minutes at most.
// Awaits it, and fails the test unless it ends with exact copies. Returns bytes a second.
double courier_complete(Courier *courier, const Customer *customer);

const char *courier_warnings(Courier *courier);
size_t courier_count_events(Courier *courier, const char *pattern);
