// Codes a block: the columns of a run of ticks. Each word is predicted from the tick before, and
// only the errors are stored. A block needs no other block, so a seek decodes at most one.
#pragma once

#include "shared/record/columns.h"

// A block is lost if its program is killed before it is written, so it is shorter than 2 s.
enum { BLOCK_TICKS_MAX = 96 };
enum { TICK_WORDS_MAX = 1 << 22 }; // In all of one tick's columns together.

typedef struct BlockCodec BlockCodec;

// A codec either encodes or decodes. `columns` holds one tick at a time, and must outlive it.
BlockCodec *block_codec_create(ColumnSet *columns);
void block_codec_destroy(BlockCodec *codec);

void block_encode_tick(BlockCodec *codec);             // Adds the tick that is in the columns.
void block_encode_end(BlockCodec *codec, Buffer *out); // Appends the block, and begins another.

// The block must last for as long as its ticks are decoded. Both fail on a malformed block.
bool block_decode_begin(BlockCodec *codec, Bytes block);
bool block_decode_tick(BlockCodec *codec); // Leaves the next tick in the columns.
