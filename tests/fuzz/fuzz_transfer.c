// What a fetch is sent: for each message, a byte of milliseconds that pass, and a piece. Each piece
// is also read as the objects that come in bulk and have no target of their own.
#include "protocol/bulk.h"
#include "protocol/info.h"
#include "protocol/manifest.h"
#include "protocol/tick_log.h"
#include "tests/fuzz/messages.h"

enum { SMALL_SIZE = 3 * PART_SIZE + 7, LARGE_SIZE = 200 * PART_SIZE, FIRST_TICK = 5 };
enum { SOWN_SIZE = 12 }; // The rest of a chunk's bytes are zeros, so that seeds stay short.

static void sow_message(Seeds *seeds, Message message) {
    const Plain plain = plain_of_message(&message);
    seed_byte(seeds, 1);
    seed_piece(seeds, plain.bytes, MIN(plain.size, 2 * SOWN_SIZE));
}

static void sow_object(Seeds *seeds, Bytes object) {
    seed_begin(seeds);
    seed_bytes(seeds, (uint8_t[]){0, 0}, 2);
    seed_piece(seeds, object.data, object.size);
    bytes_free(&object);
}

static void sow(void *fixture, Seeds *seeds) {
    (void)fixture;
    static const uint8_t bytes[PART_SIZE] = {1, 2, 3};
    for (unsigned shape = 0; shape < 4; shape++) {
        seed_begin(seeds);
        seed_byte(seeds, shape);
        const uint32_t size = shape / 2 ? LARGE_SIZE : SMALL_SIZE;
        for (uint32_t index = 0; index < MIN(part_count(size), 64); index++)
            sow_message(
                seeds, (Message){MESSAGE_CHUNK, .chunk = {1, index * 900, size, index ^ 1, bytes}});
        sow_message(seeds, (Message){MESSAGE_NOT_FOUND, .not_found = {1}});
    }
    Package packages[] = {{.name = "level"}, {.name = "texture 1"}};
    sow_object(seeds, manifest_pack("map", &(PackageSet){2, packages}, 1));
    TickLog *log = tick_log_create(1);
    for (uint32_t tick = FIRST_TICK; tick < FIRST_TICK + 3; tick++)
        tick_log_put(log, tick, (TickBytes){bytes, SOWN_SIZE});
    Bytes packed;
    assert_true(tick_log_pack(log, FIRST_TICK, FIRST_TICK + 2, PART_SIZE, &packed));
    sow_object(seeds, packed);
    tick_log_destroy(log);
}

static void read_as_objects(TickLog *log, Feed piece) {
    Bytes bytes = bytes_copy(piece.data, piece.size);
    Manifest manifest;
    manifest_unpack(bytes, &manifest);
    memory_free(manifest.uses);
    tick_log_unpack(log, FIRST_TICK, bytes);
    bytes_free(&bytes);
}

static void log_tick_inputs(TickLog *log, const Ticks *ticks) {
    for (const TickPart *part = ticks->parts; part < ticks->parts + ticks->count; part++) {
        tick_log_put_part(log, part);
        Bytes packed;
        if (tick_log_pack(log, part->tick, ticks->tick, LARGE_SIZE, &packed)) bytes_free(&packed);
    }
}

// As `--query` prints it.
static void print_info(const Info *info) {
    Info *pages = NEW(Info, INFO_PAGES_MAX);
    pages[0] = pages[info->page] = *info;
    char text[4096];
    FILE *out = fmemopen(text, sizeof text, "w");
    info_print(out, pages, 0);
    fclose(out);
    memory_free(pages);
}

// Every ChunkRequest must be one that can be written.
static void send_nowhere(Transport *transport, LinkId link, const uint8_t *data, size_t size) {
    (void)transport, (void)link, (void)data;
    assert_in_range(size, 1, PACKET_SIZE_MAX);
}

// The first byte picks a fetch with bytes and a flow of its own or not, its size, and what is held.
static void run(void *fixture, Feed feed) {
    (void)fixture;
    const uint8_t shape = feed_byte(&feed);
    Session session = {&(Transport){.send = send_nowhere}, .link = 1, .encryption.agreed = true};
    const BulkObject object = {.kind = BULK_SNAPSHOT};
    Bytes bytes = bytes_alloc(shape / 2 % 2 ? LARGE_SIZE : SMALL_SIZE);
    Flow *flow = flow_create(FLOW_GENTLE, MS(10), &session, 0);
    Fetch *fetch = shape % 2 ? fetch_create(&session, &object, bytes.size, MS(10), 0)
                             : fetch_create_into(&session, &object, flow, bytes, shape / 4 * 64u);
    TickLog *log = tick_log_create(1);
    for (int64_t now_us = 0; feed.size > 0;) {
        flow_begin_pass(flow, FLOW_GENTLE, now_us);
        fetch_ask(fetch, &session, now_us);
        now_us += MS(feed_byte(&feed));
        const Feed piece = feed_piece(&feed);
        read_as_objects(log, piece);
        Plain plain = plain_of_feed(piece);
        Message message;
        if (!plain_mend(&plain, &message)) continue;
        if (message.kind == MESSAGE_TICKS) log_tick_inputs(log, &message.ticks);
        if (message.kind == MESSAGE_INFO) print_info(&message.info);
        fetch_take(fetch, &message, now_us);
        assert_in_range(fetch_unbroken_size(fetch), 0, bytes.size);
    }
    tick_log_destroy(log);
    fetch_destroy(fetch);
    flow_destroy(flow);
    bytes_free(&bytes);
}

const FuzzTarget FUZZ_TRANSFER = {"transfer", 4096, 800, .sow = sow, .run = run};
