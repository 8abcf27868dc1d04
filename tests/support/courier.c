#include "tests/support/courier.h"

#include <sodium.h>
#include <stdlib.h>

#include "protocol/net_sim.h"
#include "shared/sim/world.h"
#include "tests/support/testing.h"

enum { PORT = 7777, INBOX_EVENTS_MAX = 4096 };
#define STEP_US MILLISECOND_US // As often as a server looks while someone is fetching.
#define EPOCH_US (1000 * SECOND_US)

void courier_set_link(Courier *courier, const char *link) {
    Error error;
    if (!settings_apply(&courier->settings, settings_find("client.net_sim", &error), link, &error))
        fail_msg("%s", error.text);
}

Courier *courier_create(const char *link, uint64_t seed) {
    assert_true(sodium_init() >= 0);
    Courier *courier = NEW(Courier, 1);
    courier->net.now_us = EPOCH_US;
    courier->clock = virtual_clock(&courier->net, 0, 0);
    courier_set_link(courier, link);
    courier->server = &endpoint_create(&courier->net, &courier->clock, PORT, CUSTOMERS_MAX)->base;
    courier->link = net_sim_wrap(&endpoint_create(&courier->net, &courier->clock, 0, 0)->base,
                                 &courier->clock.base, &courier->settings.client.net_sim, seed);
    courier->packages.items = NEW(Package, PACKAGES_MAX);
    courier->announced_sizes = NEW(uint32_t, PACKAGES_MAX);
    courier->log.warnings = open_memstream(&courier->warnings, &courier->warnings_size);
    courier->log.events = open_memstream(&courier->event_text, &courier->event_text_size);
    return courier;
}

void customer_kill(Customer *customer) {
    download_destroy(&customer->download);
    fetch_destroy(customer->fetch);
    customer->fetch = NULL;
    customer->state = DOWNLOAD_FAILED;
}

void courier_destroy(Courier *courier) {
    for (uint16_t i = 0; i < courier->customer_count; i++) {
        customer_kill(&courier->customers[i]);
        memory_free(courier->customers[i].inbox);
    }
    courier->link->destroy(courier->link);
    courier->server->destroy(courier->server);
    package_set_free(&courier->packages);
    memory_free(courier->announced_sizes);
    fclose(courier->log.warnings);
    fclose(courier->log.events);
    free(courier->warnings);
    free(courier->event_text);
    memory_free(courier);
}

Package *courier_offer(Courier *courier, const char *name, size_t size) {
    const Bytes bytes = bytes_reserve(size);
    const Hash seed = hash_of((const uint8_t *)name, strlen(name));
    randombytes_buf_deterministic(bytes.data, size, seed.bytes);
    courier->announced_sizes[courier->packages.count] = (uint32_t)size;
    Package *package = &courier->packages.items[courier->packages.count++];
    *package = package_make(name, bytes);
    return package;
}

void courier_withdraw_all(Courier *courier) {
    while (courier->packages.count > 0)
        bytes_free(&courier->packages.items[--courier->packages.count].bytes);
}

static Customer *add_customer(Courier *courier) {
    assert_true(courier->customer_count < CUSTOMERS_MAX);
    const uint16_t slot = courier->customer_count++;
    Customer *customer = &courier->customers[slot];
    customer->pass_us = 2 * MILLISECOND_US;
    customer->began_us = courier->net.now_us;
    customer->inbox = memory_resize(NULL, INBOX_EVENTS_MAX, sizeof(NetEvent));

    // Both ends number their links in order, so they come to the same id.
    const LinkId link = link_id(slot, slot);
    courier->link->connect(courier->link, link, (Address){0, PORT});
    channel_open(&customer->channel, courier->link, link, END_CLIENT);
    channel_open(&customer->server_channel, courier->server, link, END_SERVER);
    Seal *near = &customer->channel.seal, *far = &customer->server_channel.seal;
    assert_true(seal_agree(near, &far->exchange_keys[END_SERVER]));
    assert_true(seal_agree(far, &near->exchange_keys[END_CLIENT]));
    return customer;
}

static int64_t rtt_us(const Courier *courier) {
    return 2 * courier->settings.client.net_sim.delay_us + STEP_US;
}

Customer *courier_download(Courier *courier, const char *cache_folder) {
    Customer *customer = add_customer(courier);
    customer->cache_folder = path_format("%s", cache_folder);
    customer->download = download_create(courier->packages.count);
    for (uint16_t i = 0; i < courier->packages.count && customer->state == DOWNLOAD_RUNNING; i++) {
        const Package *package = &courier->packages.items[i];
        Use use = {.index = i, .size = courier->announced_sizes[i], .hash = package->hash};
        memcpy(use.name, package->name, sizeof use.name);
        if (!download_take_use(&customer->download, &use, &customer->error))
            customer->state = DOWNLOAD_FAILED;
    }
    return customer;
}

Customer *courier_fetch_snapshot(Courier *courier) {
    Customer *customer = add_customer(courier);
    customer->fetch = fetch_create(&customer->channel, &(BulkObject){.kind = BULK_SNAPSHOT},
                                   1 << 20, rtt_us(courier), courier->net.now_us);
    return customer;
}

static void answer(Courier *courier, Customer *customer, const Want *want) {
    const bool is_package = want->object.kind == BULK_PACKAGE;
    for (uint16_t i = 0; i < courier->packages.count; i++) {
        const Package *package = &courier->packages.items[i];
        if (is_package && !hash_equal(&package->hash, &want->object.package)) continue;
        budget_serve(is_package ? &courier->package_budget : &courier->recovery_budget,
                     &customer->shares[want->object.kind], &customer->server_channel, want,
                     package->bytes);
        return;
    }
    channel_send(&customer->server_channel,
                 &(Message){.kind = MESSAGE_GONE, .gone = {want->transfer}});
}

// A Pulse stands in for a frame, since it carries both a tick and a time.
static void begin_tick(Courier *courier, uint32_t tick) {
    const Budget *budget = &courier->package_budget;
    courier->most_chunks_in_tick =
        MAX(courier->most_chunks_in_tick, budget->whole_chunks - budget->left_chunks);
    courier->tick = tick;
    budget_renew(&courier->package_budget, PACKAGE_CHUNKS_PER_TICK);
    budget_renew(&courier->recovery_budget, RECOVERY_CHUNKS_PER_TICK);
    Message frame = {.kind = MESSAGE_PULSE,
                     .pulse = {.stamp = (uint32_t)courier->net.now_us, .tick = tick}};
    for (uint16_t i = 0; i < courier->customer_count; i++)
        if (courier->customers[i].playing)
            channel_send(&courier->customers[i].server_channel, &frame);
}

static void serve(Courier *courier) {
    const uint32_t tick = (uint32_t)(courier->net.now_us * TICKS_PER_SECOND / SECOND_US);
    if (tick != courier->tick) begin_tick(courier, tick);
    NetEvent event;
    Message message;
    while (courier->server->receive(courier->server, &event)) {
        Customer *customer = &courier->customers[link_slot(event.link)];
        if (event.kind == NET_PACKET &&
            channel_read(&customer->server_channel, &event, &message) == READ_MESSAGE)
            answer(courier, customer, &message.want);
    }
}

static void take_frame(Customer *customer, const Pulse *frame, int64_t arrived_us) {
    const int64_t delay_us = stamp_age_us(frame->stamp, arrived_us);
    if (customer->frame_count++ > 0 && frame->tick > customer->last_frame_tick)
        customer->longest_frame_gap_ticks =
            MAX(customer->longest_frame_gap_ticks, frame->tick - customer->last_frame_tick - 1);
    customer->last_frame_tick = MAX(customer->last_frame_tick, frame->tick);
    customer->frame_delay_sum_us += delay_us;
    customer->frame_delay_max_us = MAX(customer->frame_delay_max_us, delay_us);
}

// As in the real client, a chunk's time of arrival is that of the pass which reads it.
static void read_inbox(Customer *customer, int64_t now_us) {
    for (NetEvent *event = customer->inbox; event < customer->inbox + customer->inbox_count;
         event++) {
        Message message;
        if (channel_read(&customer->channel, event, &message) != READ_MESSAGE) continue;
        customer->chunk_count += message.kind == MESSAGE_CHUNK;
        if (message.kind == MESSAGE_PULSE)
            take_frame(customer, &message.pulse, event->time_us);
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

static void run_pass(Courier *courier, Customer *customer) {
    const int64_t now_us = courier->net.now_us;
    read_inbox(customer, now_us);
    if (customer->fetch) {
        fetch_ask(customer->fetch, &customer->channel, now_us);
        if (fetch_state(customer->fetch) == FETCH_DONE) customer->state = DOWNLOAD_DONE;
    } else {
        WorkClock clock = {{read_work_clock, NULL}, now_us, customer->clock_read_cost_us};
        const DownloadPass pass = {.channel = &customer->channel,
                                   .cache_folder = &customer->cache_folder,
                                   .log = &courier->log,
                                   .rtt_us = rtt_us(courier),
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

void courier_run(Courier *courier, int64_t length_us) {
    for (int64_t spent_us = 0; spent_us < length_us; spent_us += STEP_US) {
        for (NetEvent event; courier->link->receive(courier->link, &event);) {
            Customer *customer = &courier->customers[link_slot(event.link)];
            if (event.kind == NET_PACKET && customer->inbox_count < INBOX_EVENTS_MAX)
                customer->inbox[customer->inbox_count++] = event;
        }
        for (uint16_t i = 0; i < courier->customer_count; i++) {
            Customer *customer = &courier->customers[i];
            if (customer->state == DOWNLOAD_RUNNING &&
                courier->net.now_us >= MAX(customer->next_pass_us, customer->frozen_until_us))
                run_pass(courier, customer);
        }
        courier->link->flush(courier->link);
        serve(courier);
        courier->net.now_us += STEP_US;
    }
}

DownloadState courier_await(Courier *courier, const Customer *customer) {
    const int64_t end_us = courier->net.now_us + 10 * MINUTE_US;
    while (customer->state == DOWNLOAD_RUNNING && courier->net.now_us < end_us)
        courier_run(courier, STEP_US);
    return customer->state;
}

static size_t check_copy(Bytes copy, Bytes original) {
    assert_non_null(copy.data);
    assert_int_equal(copy.size, original.size);
    assert_true(memcmp(copy.data, original.data, original.size) == 0);
    return copy.size;
}

double courier_complete(Courier *courier, const Customer *customer) {
    assert_int_equal(courier_await(courier, customer), DOWNLOAD_DONE);
    const Package *originals = courier->packages.items;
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

const char *courier_warnings(Courier *courier) {
    fflush(courier->log.warnings);
    return courier->warnings;
}

size_t courier_count_events(Courier *courier, const char *pattern) {
    fflush(courier->log.events);
    json_t *events = json_array();
    events_parse(events, courier->event_text, courier->event_text_size);
    const size_t count = events_count(events, pattern);
    json_decref(events);
    return count;
}
