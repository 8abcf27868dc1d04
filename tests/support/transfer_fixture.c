#include "tests/support/transfer_fixture.h"

#include <sodium.h>
#include <stdlib.h>

#include "protocol/net_sim.h"
#include "shared/sim/world.h"
#include "tests/support/testing.h"

enum { PORT = 7777, INBOX_EVENTS_MAX = 4096 };
#define STEP_US MILLISECOND_US // As often as a server looks while someone is fetching.
#define EPOCH_US (1000 * SECOND_US)

void transfer_fixture_set_link(TransferFixture *transfer, const char *link) {
    Error error;
    if (!settings_apply(&transfer->settings, settings_find("client.net_sim", &error), link, &error))
        fail_msg("%s", error.text);
}

TransferFixture *transfer_fixture_create(const char *link, uint64_t seed) {
    assert_true(sodium_init() >= 0);
    TransferFixture *transfer = NEW(TransferFixture, 1);
    transfer->net.now_us = EPOCH_US;
    transfer->clock = virtual_clock(&transfer->net, 0, 0);
    transfer_fixture_set_link(transfer, link);
    transfer->server =
        &endpoint_create(&transfer->net, &transfer->clock, PORT, CUSTOMERS_MAX)->base;
    transfer->link = net_sim_wrap(&endpoint_create(&transfer->net, &transfer->clock, 0, 0)->base,
                                  &transfer->clock.base, &transfer->settings.client.net_sim, seed);
    transfer->packages.items = NEW(Package, PACKAGES_MAX);
    transfer->announced_sizes = NEW(uint32_t, PACKAGES_MAX);
    transfer->log.warnings = open_memstream(&transfer->warnings, &transfer->warnings_size);
    transfer->log.events = open_memstream(&transfer->event_text, &transfer->event_text_size);
    return transfer;
}

void customer_kill(Customer *customer) {
    download_destroy(&customer->download);
    fetch_destroy(customer->fetch);
    customer->fetch = NULL;
    customer->state = DOWNLOAD_FAILED;
}

void transfer_fixture_destroy(TransferFixture *transfer) {
    for (uint16_t i = 0; i < transfer->customer_count; i++) {
        customer_kill(&transfer->customers[i]);
        memory_free(transfer->customers[i].inbox);
    }
    transfer->link->destroy(transfer->link);
    transfer->server->destroy(transfer->server);
    package_set_free(&transfer->packages);
    memory_free(transfer->announced_sizes);
    fclose(transfer->log.warnings);
    fclose(transfer->log.events);
    free(transfer->warnings);
    free(transfer->event_text);
    memory_free(transfer);
}

Package *transfer_fixture_offer(TransferFixture *transfer, const char *name, size_t size) {
    const Bytes bytes = bytes_reserve(size);
    const Hash seed = hash_of((const uint8_t *)name, strlen(name));
    randombytes_buf_deterministic(bytes.data, size, seed.bytes);
    transfer->announced_sizes[transfer->packages.count] = (uint32_t)size;
    Package *package = &transfer->packages.items[transfer->packages.count++];
    *package = package_make(name, bytes);
    return package;
}

void transfer_fixture_withdraw_all(TransferFixture *transfer) {
    while (transfer->packages.count > 0)
        bytes_free(&transfer->packages.items[--transfer->packages.count].bytes);
}

static Customer *add_customer(TransferFixture *transfer) {
    assert_true(transfer->customer_count < CUSTOMERS_MAX);
    const uint16_t slot = transfer->customer_count++;
    Customer *customer = &transfer->customers[slot];
    customer->pass_us = 2 * MILLISECOND_US;
    customer->began_us = transfer->net.now_us;
    customer->inbox = memory_resize(NULL, INBOX_EVENTS_MAX, sizeof(NetEvent));

    // Both ends number their links in order, so they come to the same id.
    const LinkId link = link_id(slot, slot);
    transfer->link->connect(transfer->link, link, (Address){.port = PORT});
    session_open(&customer->session, transfer->link, link, END_CLIENT);
    session_open(&customer->server_session, transfer->server, link, END_SERVER);
    Encryption *near = &customer->session.encryption, *far = &customer->server_session.encryption;
    assert_true(encryption_agree(near, &far->exchange_keys[END_SERVER]));
    assert_true(encryption_agree(far, &near->exchange_keys[END_CLIENT]));
    return customer;
}

static int64_t rtt_us(const TransferFixture *transfer) {
    return 2 * transfer->settings.client.net_sim.delay_us + STEP_US;
}

Customer *transfer_fixture_download(TransferFixture *transfer, const char *cache_folder) {
    Customer *customer = add_customer(transfer);
    customer->cache_folder = path_format("%s", cache_folder);
    customer->download = download_create(transfer->packages.count);
    for (uint16_t i = 0; i < transfer->packages.count && customer->state == DOWNLOAD_RUNNING; i++) {
        const Package *package = &transfer->packages.items[i];
        Use use = {.index = i, .size = transfer->announced_sizes[i], .hash = package->hash};
        memcpy(use.name, package->name, sizeof use.name);
        if (!download_take_use(&customer->download, &use, &customer->error))
            customer->state = DOWNLOAD_FAILED;
    }
    return customer;
}

Customer *transfer_fixture_fetch_snapshot(TransferFixture *transfer) {
    Customer *customer = add_customer(transfer);
    customer->fetch = fetch_create(&customer->session, &(BulkObject){.kind = BULK_SNAPSHOT},
                                   1 << 20, rtt_us(transfer), transfer->net.now_us);
    return customer;
}

static void answer(TransferFixture *transfer, Customer *customer, const ChunkRequest *request) {
    const bool is_package = request->object.kind == BULK_PACKAGE;
    for (uint16_t i = 0; i < transfer->packages.count; i++) {
        const Package *package = &transfer->packages.items[i];
        if (is_package && !hash_equal(&package->hash, &request->object.package)) continue;
        budget_serve(is_package ? &transfer->package_budget : &transfer->recovery_budget,
                     &customer->shares[request->object.kind], &customer->server_session, request,
                     package->bytes);
        return;
    }
    session_send(&customer->server_session,
                 &(Message){.kind = MESSAGE_NOT_FOUND, .not_found = {request->transfer}});
}

// A Pong stands in for a frame, since it carries both a tick and a time.
static void begin_tick(TransferFixture *transfer, uint32_t tick) {
    const Budget *budget = &transfer->package_budget;
    transfer->most_chunks_in_tick =
        MAX(transfer->most_chunks_in_tick, budget->whole_chunks - budget->left_chunks);
    transfer->tick = tick;
    budget_renew(&transfer->package_budget, PACKAGE_CHUNKS_PER_TICK);
    budget_renew(&transfer->recovery_budget, RECOVERY_CHUNKS_PER_TICK);
    Message tick_input = {.kind = MESSAGE_PONG,
                          .pong = {.stamp = (uint32_t)transfer->net.now_us, .tick = tick}};
    for (uint16_t i = 0; i < transfer->customer_count; i++)
        if (transfer->customers[i].playing)
            session_send(&transfer->customers[i].server_session, &tick_input);
}

static void serve(TransferFixture *transfer) {
    const uint32_t tick = (uint32_t)(transfer->net.now_us * TICKS_PER_SECOND / SECOND_US);
    if (tick != transfer->tick) begin_tick(transfer, tick);
    NetEvent event;
    Message message;
    while (transfer->server->receive(transfer->server, &event)) {
        Customer *customer = &transfer->customers[link_slot(event.link)];
        if (event.kind == NET_PACKET &&
            session_read(&customer->server_session, &event, &message) == READ_MESSAGE)
            answer(transfer, customer, &message.request);
    }
}

static void take_frame(Customer *customer, const Pong *tick_input, int64_t arrived_us) {
    const int64_t delay_us = stamp_age_us(tick_input->stamp, arrived_us);
    if (customer->frame_count++ > 0 && tick_input->tick > customer->last_frame_tick)
        customer->longest_frame_gap_ticks = MAX(customer->longest_frame_gap_ticks,
                                                tick_input->tick - customer->last_frame_tick - 1);
    customer->last_frame_tick = MAX(customer->last_frame_tick, tick_input->tick);
    customer->frame_delay_sum_us += delay_us;
    customer->frame_delay_max_us = MAX(customer->frame_delay_max_us, delay_us);
}

// As in the real client, a chunk's time of arrival is that of the pass which reads it.
static void read_inbox(Customer *customer, int64_t now_us) {
    for (NetEvent *event = customer->inbox; event < customer->inbox + customer->inbox_count;
         event++) {
        Message message;
        if (session_read(&customer->session, event, &message) != READ_MESSAGE) continue;
        customer->chunk_count += message.kind == MESSAGE_CHUNK;
        if (message.kind == MESSAGE_PONG)
            take_frame(customer, &message.pong, event->time_us);
        else if (customer->fetch)
            fetch_take(customer->fetch, &message, now_us);
        else
            download_take(&customer->download, &message, now_us);
    }
    customer->inbox_count = 0;
}

typedef struct {
    Clock base;
    int64_t now_us, read_cost_us;
} WorkClock;

static int64_t read_work_clock(Clock *base) {
    WorkClock *clock = (WorkClock *)base;
    return clock->now_us += clock->read_cost_us;
}

static void run_pass(TransferFixture *transfer, Customer *customer) {
    const int64_t now_us = transfer->net.now_us;
    read_inbox(customer, now_us);
    if (customer->fetch) {
        fetch_ask(customer->fetch, &customer->session, now_us);
        if (fetch_state(customer->fetch) == FETCH_DONE) customer->state = DOWNLOAD_DONE;
    } else {
        WorkClock clock = {{.now_us = read_work_clock}, now_us, customer->clock_read_cost_us};
        const DownloadPass pass = {.session = &customer->session,
                                   .cache_folder = &customer->cache_folder,
                                   .log = &transfer->log,
                                   .rtt_us = rtt_us(transfer),
                                   .now_us = now_us,
                                   .clock = &clock.base,
                                   .until_us = now_us + 4 * MILLISECOND_US,
                                   .playing = customer->playing,
                                   .cache_mb = customer->cache_mb};
        customer->state = download_tick(&customer->download, &pass, &customer->error);
    }
    customer->pass_count++;
    customer->took_us = now_us - customer->began_us;
    customer->next_pass_us = now_us + customer->pass_us;
}

void transfer_fixture_run(TransferFixture *transfer, int64_t length_us) {
    for (int64_t spent_us = 0; spent_us < length_us; spent_us += STEP_US) {
        for (NetEvent event; transfer->link->receive(transfer->link, &event);) {
            Customer *customer = &transfer->customers[link_slot(event.link)];
            if (event.kind == NET_PACKET && customer->inbox_count < INBOX_EVENTS_MAX)
                customer->inbox[customer->inbox_count++] = event;
        }
        for (uint16_t i = 0; i < transfer->customer_count; i++) {
            Customer *customer = &transfer->customers[i];
            if (customer->state == DOWNLOAD_RUNNING &&
                transfer->net.now_us >= MAX(customer->next_pass_us, customer->frozen_until_us))
                run_pass(transfer, customer);
        }
        transfer->link->flush(transfer->link);
        serve(transfer);
        transfer->net.now_us += STEP_US;
    }
}

DownloadState transfer_fixture_await(TransferFixture *transfer, const Customer *customer) {
    const int64_t end_us = transfer->net.now_us + 10 * MINUTE_US;
    while (customer->state == DOWNLOAD_RUNNING && transfer->net.now_us < end_us)
        transfer_fixture_run(transfer, STEP_US);
    return customer->state;
}

static size_t check_copy(Bytes copy, Bytes original) {
    assert_non_null(copy.data);
    assert_int_equal(copy.size, original.size);
    assert_true(memcmp(copy.data, original.data, original.size) == 0);
    return copy.size;
}

double transfer_fixture_complete(TransferFixture *transfer, const Customer *customer) {
    assert_int_equal(transfer_fixture_await(transfer, customer), DOWNLOAD_DONE);
    const Package *originals = transfer->packages.items;
    size_t size = 0;
    if (customer->fetch) {
        Bytes snapshot = fetch_release(customer->fetch);
        size = check_copy(snapshot, originals->bytes);
        bytes_free(&snapshot);
    }
    for (uint16_t i = 0; i < customer->download.packages.count; i++)
        size += check_copy(customer->download.packages.items[i].bytes, originals[i].bytes);
    return (double)size / seconds_from_us(MAX(customer->took_us, 1));
}

const char *transfer_fixture_warnings(TransferFixture *transfer) {
    fflush(transfer->log.warnings);
    return transfer->warnings;
}

size_t transfer_fixture_count_events(TransferFixture *transfer, const char *pattern) {
    fflush(transfer->log.events);
    json_t *events = json_array();
    events_parse(events, transfer->event_text, transfer->event_text_size);
    const size_t count = events_count(events, pattern);
    json_decref(events);
    return count;
}
