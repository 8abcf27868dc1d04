// The chunks of a recording. docs/recordings.md describes the format. Every version must stay
// readable: see tests/fixtures/recording-1.twr.
#pragma once

#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <xxhash.h>

#include "shared/sim/modes.h"

#define RECORDING_EXTENSION ".twr"
#define RECORDING_MAGIC "TWREC\r\n\x1a"
enum { RECORDING_VERSION = 1 };

typedef struct {
    char magic[8];
    uint32_t version;
} FileHeader;

typedef enum {
    CHUNK_GAME = 1, // The game's name, its events' names, and the layout of the blocks that follow.
    CHUNK_LEVEL,    // Levels are numbered from 0, in the order of their chunks.
    CHUNK_BLOCK,
    CHUNK_CHAT, // One line.
} ChunkKind;

// What the viewer's bar shows.
typedef enum {
    MARK_KIND_HIGHLIGHT, // An important event of the game's, such as a kill or a goal.
    MARK_KIND_STALL,     // A player stalled, or the recording skips some ticks.
    MARK_KIND_MAP,
    MARK_KIND_COUNT
} MarkKind;

// The headers alone are a recording's index, so a file needs no ending to be whole.
typedef struct {
    uint8_t kind;
    uint8_t tick_count; // Of a block, as are the next two.
    uint16_t level;
    uint8_t marks[MARK_KIND_COUNT]; // 1 + the first tick in the block that has one, or 0.
    uint8_t unused;
    uint32_t size, checksum; // Of the payload, which follows.
    uint32_t header_checksum;
} ChunkHeader;

static_assert(sizeof(FileHeader) == 12 && sizeof(ChunkHeader) == 20, "they are stored as they are");

static inline uint32_t checksum_of(const void *data, size_t size) { return XXH32(data, size, 0); }

static inline uint32_t chunk_header_checksum(const ChunkHeader *header) {
    return checksum_of(header, offsetof(ChunkHeader, header_checksum));
}

enum { RECORDED_CHAT_SIZE = 200 };

typedef struct {
    uint32_t position; // Of the recorded tick that it was heard on, counted from 0.
    uint16_t seat;
    char name[NAME_SIZE], text[RECORDED_CHAT_SIZE];
} RecordedChat;
