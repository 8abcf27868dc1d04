// A byte of choices, and then chunks: each a header's first bytes and a payload, without the
// checksums and the compression, which would stop nearly every change. The same bytes are also
// tried as a file.
#include "shared/base/compress.h"
#include "shared/record/recording.h"
#include "shared/record/verify.h"
#include "shared/record/writer.h"
#include "shared/sim/step.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/worlds.h"
#include "tests/support/game_maps.h"

#define FILE_NAME "fuzzed.twr"
enum { SOWN_SEATS = 3, WARM_UP_TICKS = 90, SOWN_TICKS = 12, SEEKS = 6, VERIFIED_TICKS_MAX = 40 };
enum { CHOICE_SHOWN = 1 | 2 | 4, CHOICE_RAW = 8 | 16, CHOICE_SEAT = 32 };
enum { KEPT_HEADER_SIZE = offsetof(ChunkHeader, size) };

static bool is_compressed(const ChunkHeader *header) {
    return header->kind == CHUNK_LEVEL || header->kind == CHUNK_BLOCK;
}

static Buffer record_match(const Level *level) {
    BotMatch *match = bot_match_create(
        level, &(WorldDesc){.game = fuzzed_game, .players_max = SOWN_SEATS}, BOT_STYLE_LOAD);
    bot_match_run(match, WARM_UP_TICKS);
    Buffer file = {0}, raw = {0};
    RecordingWriter *writer = writer_create(&file);
    writer_begin_level(writer, fuzzed_game, level, tick_record_tables(match->world));
    writer_add_chat(writer, &(RecordedChat){.name = "Ann", .text = "hello"});
    Events *events = NEW(Events, 1);
    Random random = {1};
    for (int tick = 0; tick < SOWN_TICKS; tick++, raw.size = 0) {
        bot_match_plan(match);
        bot_match_disturb(match, &random);
        world_step(match->world, &match->tick_input, events);
        tick_record_save(&raw, match->world, &match->tick_input, events);
        writer_add_tick(writer, &(Cursor){raw.data, raw.size, false}, 1);
        if (tick % (SOWN_TICKS / 2) == SOWN_TICKS / 2 - 1) writer_flush(writer);
    }
    writer_destroy(writer);
    memory_free(events);
    buffer_free(&raw);
    bot_match_destroy(match);
    return file;
}

static void seed_chunks(Seeds *seeds, const Buffer *file) {
    for (size_t at = sizeof(FileHeader); at < file->size;) {
        ChunkHeader header;
        memcpy(&header, file->data + at, sizeof header);
        at += sizeof header + header.size;
        const uint8_t *stored = file->data + at - header.size;
        Bytes payload = {0};
        if (!is_compressed(&header))
            payload = bytes_copy(stored, header.size);
        else
            assert_true(decompress_bytes(stored, header.size, UINT16_MAX, &payload, &(Error){""}));
        seed_bytes(seeds, &header, KEPT_HEADER_SIZE);
        seed_piece(seeds, payload.data, payload.size);
        bytes_free(&payload);
    }
}

// The game's sample map has its objects, and goes without its art, which may be large.
static void sow(void *fixture, Seeds *seeds) {
    const Theatre *theatre = fixture;
    Level *levels[] = {game_map_cook_without_art(fuzzed_game, game_sample_map().text),
                       level_share(theatre->levels[1])};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        Buffer file = record_match(levels[levels[i] == theatre->levels[0] ? 0 : i]);
        for (unsigned shown = 0; shown <= 1; shown++) {
            seed_begin(seeds);
            seed_byte(seeds, shown * CHOICE_SHOWN);
            seed_chunks(seeds, &file);
        }
        seed_begin(seeds);
        seed_byte(seeds, CHOICE_RAW);
        seed_bytes(seeds, file.data, file.size);
        buffer_free(&file);
    }
    level_destroy(levels[0]);
    level_destroy(levels[1]);
}

static void write_chunks(Feed feed) {
    Buffer file = {0};
    writer_destroy(writer_create(&file));
    while (feed.size > 0) {
        ChunkHeader header = {0};
        for (size_t i = 0; i < KEPT_HEADER_SIZE; i++)
            ((uint8_t *)&header)[i] = feed_byte(&feed);
        const Feed piece = feed_piece(&feed);
        Bytes payload = is_compressed(&header)
                            ? compress_bytes(piece.data, piece.size, COMPRESS_FAST)
                            : bytes_copy(piece.data, piece.size);
        header.size = (uint32_t)payload.size;
        header.checksum = checksum_of(payload.data, payload.size);
        header.header_checksum = chunk_header_checksum(&header);
        buffer_put(&file, &header, sizeof header);
        buffer_put(&file, payload.data, payload.size);
        bytes_free(&payload);
    }
    feed_to_file((Feed){file.data, file.size}, FILE_NAME);
    buffer_free(&file);
}

static void run(void *fixture, Feed feed) {
    Theatre *theatre = fixture;
    const uint8_t choices = feed_byte(&feed);
    if ((choices & CHOICE_RAW) == CHOICE_RAW)
        feed_to_file(feed, FILE_NAME);
    else
        write_chunks(feed);
    Error error;
    Recording *recording = recording_open(FILE_NAME, &error);
    if (!recording) return;
    const uint32_t tick_count = recording_index(recording).tick_count;
    for (uint32_t i = 0; i < SEEKS; i++) {
        if (!recording_seek(recording, i * 7 % tick_count, &error)) continue;
        const World *world = recording_world(recording);
        world_destroy(world_reloaded(world)); // So every value is in its range.
        theatre->events.count = 0;
        recording_add_events(recording, &theatre->events);
        if (i == SEEKS - 1 && (choices & CHOICE_SHOWN) == CHOICE_SHOWN)
            theatre_show(theatre, world, choices / CHOICE_SEAT);
    }
    recording_close(recording);
    if (tick_count <= VERIFIED_TICKS_MAX) recording_verify(FILE_NAME, &(uint32_t){0}, &error);
}

const FuzzTarget FUZZ_RECORDING = {"recording",
                                   1 << 16,
                                   200,
                                   .prepare = theatre_create,
                                   .sow = sow,
                                   .run = run,
                                   .per_game = true,
                                   .writes_files = true};
