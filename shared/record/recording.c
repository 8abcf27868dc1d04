#include "shared/record/recording.h"

#include <errno.h>
#include <inttypes.h>

#include "shared/base/compress.h"
#include "shared/record/block_codec.h"
#include "shared/record/stored_level.h"
#include "shared/system/files.h"
#include "shared/system/open_file.h"

enum {
    CHUNKS_MAX = 1 << 22,     // Over two months of play.
    CHAT_LINES_MAX = 1 << 17, // Later lines are not shown.
    SMALL_CHUNK_SIZE_MAX = 1 << 20,
    BLOCK_SIZE_MAX = 128 << 20,
    // Loading a level takes far longer than a seek, so the maps of a rotation are kept.
    LEVELS_KEPT = 8,
    PRELOADED_LEVEL_SIZE_MAX = 32 << 20,
};

typedef struct {
    ChunkHeader header;
    uint64_t offset;               // Of the header.
    uint32_t first_position, game; // The game is an index in `games`.
} IndexedChunk;

typedef struct {
    uint32_t index;
    const Game *game;
    Level *level;
} KeptLevel;

struct Recording {
    OpenFile file;
    Buffer games, levels, blocks; // Of IndexedChunk.
    Buffer marks, chat;
    uint32_t tick_count;
    KeptLevel kept[LEVELS_KEPT]; // The most recently used first.

    const IndexedChunk *game_chunk, *block; // Those that are loaded, or NULL.
    const Game *game;
    EventKinds event_kinds;
    ColumnSet columns;
    BlockCodec *codec;
    Bytes unpacked;
    uint32_t decoded_count; // Of the block's ticks.
    World *world;
    Level *world_level;
};

static size_t chunk_count(const Buffer *chunks) { return chunks->size / sizeof(IndexedChunk); }

static const IndexedChunk *chunk_at(const Buffer *chunks, size_t index) {
    return (const IndexedChunk *)chunks->data + index;
}

static bool read_at(const Recording *recording, uint64_t offset, void *data, size_t size,
                    Error *error) {
    return open_file_read_at(&recording->file, offset, data, size) ||
           FAIL(error, "it cannot be read at byte %" PRIu64, offset);
}

static bool fail_damaged(const IndexedChunk *chunk, Error *error) {
    return FAIL(error, "it is damaged: the chunk at byte %" PRIu64 " is not valid", chunk->offset);
}

// The caller frees `*payload`, even after a failure.
static bool read_payload(const Recording *recording, const IndexedChunk *chunk, size_t size_max,
                         Bytes *payload, Error *error) {
    if (chunk->header.size > size_max) return fail_damaged(chunk, error);
    *payload = bytes_alloc(chunk->header.size);
    return read_at(recording, chunk->offset + sizeof(ChunkHeader), payload->data, payload->size,
                   error) &&
           (checksum_of(payload->data, payload->size) == chunk->header.checksum ||
            fail_damaged(chunk, error));
}

static bool read_packed(const Recording *recording, const IndexedChunk *chunk, size_t size_max,
                        Bytes *unpacked, Error *error) {
    Bytes packed = {0};
    const bool read =
        read_payload(recording, chunk, size_max, &packed, error) &&
        (decompress_bytes(packed.data, packed.size, size_max, unpacked, error) ||
         FAIL(error, "it is damaged: at byte %" PRIu64 ", %s", chunk->offset, error->text));
    bytes_free(&packed);
    return read;
}

// Games and levels

static void unload_game(Recording *recording) {
    block_codec_destroy(recording->codec);
    columns_free(&recording->columns);
    recording->codec = NULL;
    recording->game_chunk = recording->block = NULL;
}

static EventKinds take_event_kinds(Cursor *cursor, const Game *game) {
    EventKinds kinds;
    memset(kinds.kinds, EVENT_KINDS_MAX, sizeof kinds.kinds);
    char name[COLUMN_NAME_SIZE];
    for (size_t i = 0; cursor_text(cursor, name, sizeof name), name[0] != '\0'; i++)
        for (uint8_t kind = 0; i < EVENT_KINDS_MAX && game->events && game->events[kind].name;
             kind++)
            if (strcmp(game->events[kind].name, name) == 0) kinds.kinds[i] = kind;
    return kinds;
}

static bool take_game(Recording *recording, const IndexedChunk *chunk, Cursor cursor,
                      Error *error) {
    char name[GAME_NAME_SIZE];
    cursor_text(&cursor, name, sizeof name);
    if (cursor.failed) return fail_damaged(chunk, error);
    if (!(recording->game = game_find(name, error))) return false;
    recording->event_kinds = take_event_kinds(&cursor, recording->game);
    recording->columns = columns_take_layout(&cursor);
    if (cursor.failed) return fail_damaged(chunk, error);
    recording->codec = block_codec_create(&recording->columns);
    recording->game_chunk = chunk;
    return true;
}

static bool load_game(Recording *recording, uint32_t index, Error *error) {
    const IndexedChunk *chunk = chunk_at(&recording->games, index);
    if (chunk == recording->game_chunk) return true;
    unload_game(recording);
    Bytes payload = {0};
    const bool loaded =
        read_payload(recording, chunk, SMALL_CHUNK_SIZE_MAX, &payload, error) &&
        take_game(recording, chunk, (Cursor){payload.data, payload.size, false}, error);
    bytes_free(&payload);
    return loaded;
}

static Level *read_level(const Recording *recording, const IndexedChunk *chunk, size_t size_max,
                         Error *error) {
    Bytes stored = {0};
    if (!read_packed(recording, chunk, size_max, &stored, error)) return NULL;
    Level *level = NULL;
    if (memory_has_room(2 * stored.size))
        level = stored_level_read(stored, recording->game, error);
    else
        error_format(error, "there is not enough memory");
    if (!level) error_format(error, "its map cannot be loaded: %s", error->text);
    bytes_free(&stored);
    return level;
}

static Level *load_level(Recording *recording, uint32_t index, size_t size_max, Error *error) {
    KeptLevel *kept = recording->kept;
    size_t at = 0;
    while (at < LEVELS_KEPT - 1 && kept[at].level && kept[at].index != index)
        at++;
    KeptLevel found = kept[at];
    if (!found.level || found.index != index || found.game != recording->game) {
        Level *level = read_level(recording, chunk_at(&recording->levels, index), size_max, error);
        if (!level) return NULL;
        level_destroy(found.level);
        found = (KeptLevel){index, recording->game, level};
    }
    memmove(kept + 1, kept, at * sizeof *kept);
    kept[0] = found;
    return found.level;
}

// Opening

static bool index_chat(Recording *recording, const IndexedChunk *chunk, Error *error) {
    if (recording->chat.size == CHAT_LINES_MAX * sizeof(RecordedChat)) return true;
    Bytes payload = {0};
    RecordedChat chat = {0};
    bool valid = read_payload(recording, chunk, SMALL_CHUNK_SIZE_MAX, &payload, error);
    if (valid) {
        Cursor cursor = {payload.data, payload.size, false};
        chat.position = cursor_number(&cursor, UINT32_MAX);
        chat.seat = (uint16_t)cursor_number(&cursor, UINT16_MAX);
        cursor_text(&cursor, chat.name, sizeof chat.name);
        cursor_text(&cursor, chat.text, sizeof chat.text);
        valid = !cursor.failed || fail_damaged(chunk, error);
    }
    buffer_put(&recording->chat, &chat, sizeof chat);
    bytes_free(&payload);
    return valid;
}

static bool index_block(Recording *recording, const IndexedChunk *chunk, Error *error) {
    const ChunkHeader *header = &chunk->header;
    if (header->tick_count == 0 || header->tick_count > BLOCK_TICKS_MAX ||
        header->level >= chunk_count(&recording->levels))
        return fail_damaged(chunk, error);
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) {
        const RecordedMark mark = {chunk->first_position + header->marks[kind] - 1, kind};
        if (header->marks[kind] > 0 && header->marks[kind] <= header->tick_count)
            buffer_put(&recording->marks, &mark, sizeof mark);
    }
    buffer_put(&recording->blocks, chunk, sizeof *chunk);
    recording->tick_count += header->tick_count;
    return true;
}

static bool index_chunk(Recording *recording, IndexedChunk *chunk, Error *error) {
    const ChunkKind kind = chunk->header.kind;
    if (kind == CHUNK_CHAT) return index_chat(recording, chunk, error);
    if (kind == CHUNK_GAME) buffer_put(&recording->games, chunk, sizeof *chunk);
    if (recording->games.size == 0 || kind < CHUNK_GAME || kind > CHUNK_CHAT)
        return fail_damaged(chunk, error);
    chunk->game = (uint32_t)chunk_count(&recording->games) - 1;
    if (kind == CHUNK_LEVEL) buffer_put(&recording->levels, chunk, sizeof *chunk);
    return kind != CHUNK_BLOCK || index_block(recording, chunk, error);
}

static bool check_file_header(const Recording *recording, Error *error) {
    FileHeader header = {0};
    if (recording->file.size >= sizeof header &&
        !read_at(recording, 0, &header, sizeof header, error))
        return false;
    if (memcmp(header.magic, RECORDING_MAGIC, sizeof header.magic) != 0 || header.version == 0)
        return FAIL(error, "it is not a Tickwarp recording");
    return header.version <= RECORDING_VERSION ||
           FAIL(error,
                "it is from a newer Tickwarp: its format is %" PRIu32 ", and this one reads %d",
                header.version, RECORDING_VERSION);
}

// A crash leaves the last chunk cut short, and a power failure may leave zeros in its place.
static bool index_chunks(Recording *recording, Error *error) {
    const uint64_t size = recording->file.size;
    uint64_t offset = sizeof(FileHeader);
    for (uint32_t count = 0; size - offset >= sizeof(ChunkHeader); count++) {
        IndexedChunk chunk = {.offset = offset, .first_position = recording->tick_count};
        const ChunkHeader *header = &chunk.header;
        if (count == CHUNKS_MAX) return FAIL(error, "it has over %d chunks", CHUNKS_MAX);
        if (!read_at(recording, offset, &chunk.header, sizeof *header, error)) return false;
        if (memcmp(header, &(ChunkHeader){0}, sizeof *header) == 0) break;
        if (header->header_checksum != chunk_header_checksum(header))
            return fail_damaged(&chunk, error);
        offset += sizeof *header + header->size;
        if (offset > size) break;
        if (!index_chunk(recording, &chunk, error)) return false;
    }
    return recording->tick_count > 0 || FAIL(error, "it ends before its first tick");
}

// A level that is large, or that fails, is left until it is needed.
static bool preload(Recording *recording, Error *error) {
    for (uint32_t i = 0; i < MIN(chunk_count(&recording->levels), LEVELS_KEPT); i++) {
        if (!load_game(recording, chunk_at(&recording->levels, i)->game, error)) return false;
        load_level(recording, i, PRELOADED_LEVEL_SIZE_MAX, error);
    }
    return true;
}

Recording *recording_open(const char *path, Error *error) {
    Recording *recording = NEW(Recording, 1);
    recording->file = open_file(path_from_root(path).text, OPEN_TO_READ);
    if (!recording->file.open)
        error_format(error, "%s", errno == EEXIST ? "it is not a regular file" : strerror(errno));
    else if (check_file_header(recording, error) && index_chunks(recording, error) &&
             preload(recording, error) && recording_seek(recording, 0, error))
        return recording;
    recording_close(recording);
    error_format(error, "cannot play %s: %s", path, error->text);
    return NULL;
}

static void drop_world(Recording *recording) {
    world_destroy(recording->world);
    level_destroy(recording->world_level);
    recording->world = NULL;
    recording->world_level = NULL;
}

void recording_close(Recording *recording) {
    if (!recording) return;
    drop_world(recording);
    unload_game(recording);
    for (size_t i = 0; i < LEVELS_KEPT; i++)
        level_destroy(recording->kept[i].level);
    Buffer *buffers[] = {&recording->games, &recording->levels, &recording->blocks,
                         &recording->marks, &recording->chat};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    bytes_free(&recording->unpacked);
    open_file_close(&recording->file);
    memory_free(recording);
}

RecordingIndex recording_index(const Recording *recording) {
    return (RecordingIndex){recording->tick_count, (const RecordedMark *)recording->marks.data,
                            (const RecordedChat *)recording->chat.data,
                            recording->marks.size / sizeof(RecordedMark),
                            recording->chat.size / sizeof(RecordedChat)};
}

// Seeking

static const IndexedChunk *find_block(const Recording *recording, uint32_t position) {
    size_t low = 0, high = chunk_count(&recording->blocks);
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (chunk_at(&recording->blocks, middle)->first_position <= position)
            low = middle;
        else
            high = middle;
    }
    return chunk_at(&recording->blocks, low);
}

static bool decode_up_to(Recording *recording, const IndexedChunk *block, uint32_t count,
                         Error *error) {
    if (block != recording->block) {
        bytes_free(&recording->unpacked);
        if (!read_packed(recording, block, BLOCK_SIZE_MAX, &recording->unpacked, error))
            return false;
    }
    if (block != recording->block || count < recording->decoded_count) {
        recording->decoded_count = 0;
        if (!block_decode_begin(recording->codec, recording->unpacked))
            return fail_damaged(block, error);
    }
    recording->block = block;
    for (; recording->decoded_count < count; recording->decoded_count++)
        if (!block_decode_tick(recording->codec)) return fail_damaged(block, error);
    return true;
}

static bool read_world(Recording *recording, const IndexedChunk *block, Error *error) {
    const Level *level = load_level(recording, block->header.level, STORED_LEVEL_SIZE_MAX, error);
    if (!level) return false;
    const uint16_t players_max = tick_record_players_max(&recording->columns);
    if (level != recording->world_level || players_max != recording->world->players_max) {
        drop_world(recording);
        recording->world_level = level_share(level);
        recording->world =
            world_create(level, &(WorldDesc){.game = recording->game, .players_max = players_max});
    }
    return tick_record_read_world(&recording->columns, recording->world, NULL, error) ||
           FAIL(error, "it is damaged: at byte %" PRIu64 ", %s", block->offset, error->text);
}

bool recording_seek(Recording *recording, uint32_t position, Error *error) {
    assert(position < recording->tick_count);
    const IndexedChunk *block = find_block(recording, position);
    if (load_game(recording, block->game, error) &&
        decode_up_to(recording, block, position - block->first_position + 1, error) &&
        read_world(recording, block, error))
        return true;
    recording->block = NULL;
    drop_world(recording);
    return false;
}

const World *recording_world(const Recording *recording) { return recording->world; }
const ColumnSet *recording_columns(const Recording *recording) { return &recording->columns; }

void recording_add_events(const Recording *recording, Events *events) {
    tick_record_read_events(&recording->columns, &recording->event_kinds, recording->world, events);
}
