// Bulk transfers alone, on a virtual clock: a bare server with the real budgets, and clients behind
// one simulated link. Unlike a real server it offers any bytes, under any name, hash and size.
#pragma once

#include "client/loading/download.h"
#include "server/net/budget.h"
#include "shared/settings/settings.h"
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

    Session session, server_session;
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
} TransferFixture;

// `link` is as for --net-sim.
TransferFixture *transfer_fixture_create(const char *link, uint64_t seed);
void transfer_fixture_destroy(TransferFixture *transfer);
void transfer_fixture_set_link(TransferFixture *transfer, const char *link);

// Random bytes, which are the same for the same name and size.
Package *transfer_fixture_offer(TransferFixture *transfer, const char *name, size_t size);
void transfer_fixture_withdraw_all(TransferFixture *transfer);

// These start with the next run.
Customer *transfer_fixture_download(TransferFixture *transfer,
                                    const char *cache_folder); // Of all on offer.
Customer *transfer_fixture_fetch_snapshot(TransferFixture *transfer);
void customer_kill(Customer *customer);

void transfer_fixture_run(TransferFixture *transfer, int64_t length_us);
DownloadState transfer_fixture_await(TransferFixture *transfer,
                                     const Customer *customer); // Ten minutes at most.
// Awaits it, and fails the test unless it ends with exact copies. Returns bytes a second.
double transfer_fixture_complete(TransferFixture *transfer, const Customer *customer);

const char *transfer_fixture_warnings(TransferFixture *transfer);
size_t transfer_fixture_count_events(TransferFixture *transfer, const char *pattern);
