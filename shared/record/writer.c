#include "shared/record/writer.h"

#include "shared/base/compress.h"
#include "shared/record/block_codec.h"
#include "shared/record/stored_level.h"

// A larger level is compressed quickly, since ticks queue up meanwhile.
enum { SMALL_LEVEL_SIZE = 16 << 20 };

struct RecordingWriter {
    Buffer *out;
    const Game *game;
    RecordTable *tables;
    ColumnSet columns;
    BlockCodec *codec;
    Buffer level_hashes; // Of the levels written, so that a rotation stores each map once.
    ChunkHeader block;   // The one under way.
    bool level_is_new;
    uint32_t tick_count;
    Buffer payload;
};

RecordingWriter *writer_create(Buffer *out) {
    RecordingWriter *writer = NEW(RecordingWriter, 1);
    *writer = (RecordingWriter){.out = out, .block.kind = CHUNK_BLOCK};
    FileHeader header = {.version = RECORDING_VERSION};
    memcpy(header.magic, RECORDING_MAGIC, sizeof header.magic);
    buffer_put(out, &header, sizeof header);
    return writer;
}

static void end_game(RecordingWriter *writer) {
    block_codec_destroy(writer->codec);
    columns_free(&writer->columns);
    memory_free(writer->tables);
}

void writer_destroy(RecordingWriter *writer) {
    end_game(writer);
    buffer_free(&writer->level_hashes);
    buffer_free(&writer->payload);
    memory_free(writer);
}

static void put_chunk(RecordingWriter *writer, ChunkHeader header) {
    Buffer *payload = &writer->payload;
    header.size = (uint32_t)payload->size;
    header.checksum = checksum_of(payload->data, payload->size);
    header.header_checksum = chunk_header_checksum(&header);
    buffer_put(writer->out, &header, sizeof header);
    buffer_put(writer->out, payload->data, payload->size);
    payload->size = 0;
}

static void begin_game(RecordingWriter *writer, const Game *game, RecordTable *tables) {
    end_game(writer);
    writer->game = game;
    writer->tables = tables;
    writer->columns = tick_record_layout(tables);
    writer->codec = block_codec_create(&writer->columns);
    buffer_put_text(&writer->payload, game->name);
    for (const EventType *type = game->events; type && type->name; type++)
        buffer_put_text(&writer->payload, type->name);
    buffer_put_text(&writer->payload, "");
    columns_put_layout(&writer->columns, &writer->payload);
    put_chunk(writer, (ChunkHeader){.kind = CHUNK_GAME});
}

static void put_level(RecordingWriter *writer, const Level *level) {
    Buffer stored = {0};
    stored_level_write(level, writer->game, &stored);
    Bytes packed = compress_bytes(stored.data, stored.size,
                                  stored.size <= SMALL_LEVEL_SIZE ? COMPRESS_SMALL : COMPRESS_FAST);
    buffer_put(&writer->payload, packed.data, packed.size);
    put_chunk(writer, (ChunkHeader){.kind = CHUNK_LEVEL});
    buffer_put(&writer->level_hashes, &level->hash, sizeof(Hash));
    bytes_free(&packed);
    buffer_free(&stored);
}

void writer_begin_level(RecordingWriter *writer, const Game *game, const Level *level,
                        RecordTable *tables) {
    writer_flush(writer);
    if (game == writer->game)
        memory_free(tables);
    else
        begin_game(writer, game, tables);
    const Hash *hashes = (const Hash *)writer->level_hashes.data;
    size_t index = 0, count = writer->level_hashes.size / sizeof(Hash);
    while (index < count && !hash_equal(&hashes[index], &level->hash))
        index++;
    if (index == count) put_level(writer, level);
    writer->block.level = (uint16_t)index;
    writer->level_is_new = true;
}

void writer_add_tick(RecordingWriter *writer, Cursor *raw, unsigned marks) {
    ChunkHeader *block = &writer->block;
    tick_record_to_columns(raw, writer->tables, &writer->columns);
    block_encode_tick(writer->codec);
    block->tick_count++;
    if (writer->level_is_new) marks = writer->tick_count > 0 ? 1 << MARK_KIND_MAP : 0;
    writer->level_is_new = false;
    writer->tick_count++;
    for (size_t kind = 0; kind < MARK_KIND_COUNT; kind++)
        if (marks >> kind & 1 && block->marks[kind] == 0) block->marks[kind] = block->tick_count;
    if (block->tick_count == BLOCK_TICKS_MAX) writer_flush(writer);
}

void writer_add_chat(RecordingWriter *writer, const RecordedChat *chat) {
    buffer_put_number(&writer->payload, writer->tick_count - MIN(writer->tick_count, 1));
    buffer_put_number(&writer->payload, chat->seat);
    buffer_put_text(&writer->payload, chat->name);
    buffer_put_text(&writer->payload, chat->text);
    put_chunk(writer, (ChunkHeader){.kind = CHUNK_CHAT});
}

void writer_flush(RecordingWriter *writer) {
    if (writer->block.tick_count == 0) return;
    block_encode_end(writer->codec, &writer->payload);
    put_chunk(writer, writer->block);
    writer->block = (ChunkHeader){.kind = CHUNK_BLOCK, .level = writer->block.level};
}
