// A block is a zstd frame of streams, each after its size. Each table has one stream for its row
// counts and moved rows. Each of its columns then has a predictor and two streams: the lengths of
// the runs of words that were predicted exactly, and the errors of the words between those runs.
#include "shared/record/block_codec.h"

#include <zstd.h>

typedef enum {
    PREDICT_SAME,
    PREDICT_ZERO,
    PREDICT_LINEAR,    // It changes by as much as it did on the last tick.
    PREDICT_COUNTDOWN, // One less, until it is 0.
    PREDICT_VELOCITY,  // It changes by the source column's new value.
    PREDICT_DELAYED,   // It is the source column's last value.
    // An array that is indexed by the tick, modulo its length, takes the source column's new value.
    PREDICT_HISTORY,
    PREDICTOR_COUNT
} Predictor;

enum {
    COMPRESSION_LEVEL = 6,
    OWN_CODE_SIZE = 400, // A stream of this size is worth Huffman tables of its own.
    TRIAL_INTERVAL_TICKS = 4,
    MATCH_BUCKETS = 1 << 14,
};

typedef struct {
    Buffer written;
    Cursor unread;
} Stream;

typedef struct {
    Predictor predictor;
    uint32_t source_table, source_column;
    Stream runs, errors;
    size_t run; // Encoding: the exact words so far. Decoding: those before the next error.
    // The encoder tries every predictor, and the cheapest is used in the next block.
    Predictor sourced; // The predictor that uses the source, or PREDICT_SAME.
    uint64_t costs[PREDICTOR_COUNT];
} ColumnCodec;

typedef struct {
    Stream rows;
    ColumnCodec *columns;
} TableCodec;

struct BlockCodec {
    ColumnSet *columns;
    // The last tick, and how each word changed in it. A decoder's last tick is `columns` itself.
    ColumnSet last, changes;
    TableCodec *tables;
    uint32_t tick_count;
    Buffer scratch;
    uint32_t buckets[MATCH_BUCKETS];
};

static ColumnSet empty_copy(const ColumnSet *columns) {
    Buffer layout = {0};
    columns_put_layout(columns, &layout);
    const ColumnSet copy = columns_take_layout(&(Cursor){layout.data, layout.size, false});
    buffer_free(&layout);
    return copy;
}

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

// Columns are coded from last to first. So a later column of the same table already has its new
// values, and a column of an earlier table still has its old ones. Histories come after all others.
static bool has_valid_source(const BlockCodec *codec, uint32_t t, uint32_t c, Predictor predictor) {
    const ColumnCodec *coder = &codec->tables[t].columns[c];
    const ColumnTable *tables = codec->columns->tables;
    const bool in_order = predictor == PREDICT_VELOCITY
                              ? coder->source_table == t && coder->source_column > c
                              : coder->source_table < t;
    const size_t width = predictor == PREDICT_HISTORY ? 1 : column_width(&tables[t].columns[c]);
    return in_order && coder->source_column < tables[coder->source_table].column_count &&
           column_width(&tables[coder->source_table].columns[coder->source_column]) == width;
}

static ColumnCodec history_of_first_body(const ColumnSet *columns, const char *coordinate) {
    for (uint32_t t = 0; t < columns->count; t++)
        for (uint32_t c = 0; c < columns->tables[t].column_count; c++)
            if (strcmp(columns->tables[t].name, "game.world") != 0 &&
                ends_with(columns->tables[t].columns[c].name, coordinate))
                return (ColumnCodec){
                    .sourced = PREDICT_HISTORY, .source_table = t, .source_column = c};
    return (ColumnCodec){0};
}

// A Body is x, y, vx and vy, and the world's earlier inputs follow its inputs. A wrong guess costs
// only space.
static void guess_source(BlockCodec *codec, uint32_t t, uint32_t c) {
    const ColumnTable *table = &codec->columns->tables[t];
    ColumnCodec *coder = &codec->tables[t].columns[c];
    if (strcmp(table->name, "earlier_inputs") == 0) {
        *coder =
            (ColumnCodec){.sourced = PREDICT_DELAYED, .source_table = t - 1, .source_column = c};
    } else if (strcmp(table->name, "histories") == 0 && table->columns[c].length > 1) {
        *coder = history_of_first_body(codec->columns, table->columns[c].name);
    } else if (c + 2 < table->column_count && (ends_with(table->columns[c + 2].name, "vx_subpx") ||
                                               ends_with(table->columns[c + 2].name, "vy_subpx"))) {
        *coder =
            (ColumnCodec){.sourced = PREDICT_VELOCITY, .source_table = t, .source_column = c + 2};
    }
    if (!has_valid_source(codec, t, c, coder->sourced)) coder->sourced = PREDICT_SAME;
    coder->predictor = coder->sourced;
}

BlockCodec *block_codec_create(ColumnSet *columns) {
    BlockCodec *codec = NEW(BlockCodec, 1);
    codec->columns = columns;
    codec->last = empty_copy(columns);
    codec->changes = empty_copy(columns);
    codec->tables = NEW(TableCodec, columns->count);
    for (uint32_t t = 0; t < columns->count; t++) {
        codec->tables[t].columns = NEW(ColumnCodec, columns->tables[t].column_count);
        for (uint32_t c = 0; c < columns->tables[t].column_count; c++)
            guess_source(codec, t, c);
    }
    return codec;
}

void block_codec_destroy(BlockCodec *codec) {
    if (!codec) return;
    for (uint32_t t = 0; t < codec->last.count; t++) {
        for (uint32_t c = 0; c < codec->last.tables[t].column_count; c++) {
            buffer_free(&codec->tables[t].columns[c].runs.written);
            buffer_free(&codec->tables[t].columns[c].errors.written);
        }
        buffer_free(&codec->tables[t].rows.written);
        memory_free(codec->tables[t].columns);
    }
    memory_free(codec->tables);
    columns_free(&codec->last);
    columns_free(&codec->changes);
    buffer_free(&codec->scratch);
    memory_free(codec);
}

// What both directions share

static void begin_block(BlockCodec *codec, ColumnSet *last) {
    codec->tick_count = 0;
    for (uint32_t t = 0; t < last->count; t++)
        last->tables[t].row_count = codec->changes.tables[t].row_count = 0;
}

static void move_row(ColumnTable *table, uint32_t to, uint32_t from) {
    for (Column *column = table->columns; column < table->columns + table->column_count; column++) {
        const size_t width = column_width(column);
        for (size_t i = 0; i < width; i++)
            column->words[to * width + i] = column->words[from * width + i];
    }
}

// Turns a column's last values, in `words`, into the prediction of its next.
static void predict(Predictor predictor, uint32_t *words, size_t count, size_t width,
                    const uint32_t *changes, const ColumnCodec *coder, const ColumnSet *last) {
    if (predictor == PREDICT_ZERO) memset(words, 0, count * sizeof *words);
    for (size_t i = 0; predictor == PREDICT_LINEAR && i < count; i++)
        words[i] += changes[i];
    for (size_t i = 0; predictor == PREDICT_COUNTDOWN && i < count; i++)
        words[i] -= words[i] != 0;
    if (predictor < PREDICT_VELOCITY) return;
    const ColumnTable *table = &last->tables[coder->source_table];
    const Column *source = &table->columns[coder->source_column];
    if (predictor == PREDICT_HISTORY) {
        uint32_t tick_rows = 0;
        const Column *tick = columns_find(last, "world", "tick", &tick_rows);
        for (size_t row = 0; tick_rows > 0 && row < MIN(count / width, table->row_count); row++)
            words[row * width + tick->words[0] % width] = source->words[row];
        return;
    }
    count = MIN(count, table->row_count * column_width(source));
    if (predictor == PREDICT_DELAYED) memcpy(words, source->words, count * sizeof *words);
    for (size_t i = 0; predictor == PREDICT_VELOCITY && i < count; i++)
        words[i] += source->words[i];
}

// So that 0, -1, 1, -2 ... become 0, 1, 2, 3 ...
static uint32_t zigzag(uint32_t error) { return error << 1 ^ -(error >> 31); }
static uint32_t unzigzag(uint32_t code) { return code >> 1 ^ -(code & 1); }

// Encoding

static uint32_t bucket_of(uint32_t x, uint32_t y) {
    return (x * 0x9e3779b1u ^ y * 0x85ebca6bu) / (UINT32_MAX / MATCH_BUCKETS + 1);
}

// A packed table fills the gap of a removed row with a later row. Such a row is found by where its
// body was on the last tick, and costs two numbers in place of all its fields.
static void encode_moves(BlockCodec *codec, uint32_t t) {
    const ColumnTable *now = &codec->columns->tables[t];
    ColumnTable *last = &codec->last.tables[t];
    TableCodec *table = &codec->tables[t];
    uint32_t c = 0;
    while (c < now->column_count && table->columns[c].sourced != PREDICT_VELOCITY)
        c++;
    if (c + 3 >= now->column_count) return;
    const Column *body = &now->columns[c];
    const uint32_t *last_x = last->columns[c].words, *last_y = last->columns[c + 1].words;
    for (uint32_t row = 0; row < last->row_count; row++)
        codec->buckets[bucket_of(last_x[row], last_y[row])] = row;
    for (uint32_t row = 0, next = 0; row < MIN(now->row_count, last->row_count); row++) {
        const uint32_t x = body[0].words[row] - body[2].words[row],
                       y = body[1].words[row] - body[3].words[row];
        const uint32_t from = codec->buckets[bucket_of(x, y)];
        if ((last_x[row] == x && last_y[row] == y) || from <= row || from >= last->row_count ||
            last_x[from] != x || last_y[from] != y)
            continue;
        buffer_put_number(&table->rows.written, 1 + row - next);
        buffer_put_number(&table->rows.written, last->row_count - 1 - from);
        move_row(last, row, from);
        move_row(&codec->changes.tables[t], row, from);
        next = row + 1;
    }
}

// The first word from `at` on that was mispredicted, or `count`. Most are not, so it skips groups.
static size_t find_error(const uint32_t *actual, const uint32_t *predicted, size_t at,
                         size_t count) {
    enum { GROUP = 4 };
    while (at + GROUP <= count && memcmp(actual + at, predicted + at, GROUP * sizeof *actual) == 0)
        at += GROUP;
    while (at < count && actual[at] == predicted[at])
        at++;
    return at;
}

// About how many bits the errors would take.
static uint64_t cost_of(const uint32_t *actual, const uint32_t *predicted, size_t count) {
    uint64_t cost = 0;
    for (size_t i = find_error(actual, predicted, 0, count); i < count; i++)
        if (actual[i] != predicted[i])
            cost += (uint64_t)(35 - __builtin_clz(zigzag(actual[i] - predicted[i])));
    return cost;
}

static bool is_trial(uint32_t tick) {
    return tick % TRIAL_INTERVAL_TICKS == TRIAL_INTERVAL_TICKS - 1;
}

static bool may_use(const ColumnCodec *coder, Predictor predictor) {
    return predictor < PREDICT_VELOCITY || predictor == coder->sourced;
}

static void put_errors(ColumnCodec *coder, const uint32_t *actual, const uint32_t *predicted,
                       size_t count) {
    size_t next = 0; // After the last error.
    for (size_t i = find_error(actual, predicted, 0, count); i < count;
         i = find_error(actual, predicted, next, count)) {
        buffer_put_number(&coder->runs.written, (uint32_t)(coder->run + i - next));
        buffer_put_number(&coder->errors.written, zigzag(actual[i] - predicted[i]) - 1);
        coder->run = 0;
        next = i + 1;
    }
    coder->run += count - next;
}

static void encode_column(BlockCodec *codec, uint32_t t, uint32_t c) {
    const ColumnTable *table = &codec->columns->tables[t];
    ColumnCodec *coder = &codec->tables[t].columns[c];
    const size_t width = column_width(&table->columns[c]), count = table->row_count * width;
    const uint32_t *actual = table->columns[c].words, tick = codec->tick_count;
    uint32_t *last = codec->last.tables[t].columns[c].words,
             *changes = codec->changes.tables[t].columns[c].words;
    codec->scratch.size = 0;
    uint32_t *predicted = (uint32_t *)buffer_extend(&codec->scratch, count * sizeof *last);
    for (Predictor tried = 0; tried < PREDICTOR_COUNT; tried++) {
        if (tried != coder->predictor && !(is_trial(tick) && may_use(coder, tried))) continue;
        memcpy(predicted, last, count * sizeof *last);
        predict(tried, predicted, count, width, changes, coder, &codec->last);
        if (is_trial(tick)) coder->costs[tried] += cost_of(actual, predicted, count);
        if (tried == coder->predictor) put_errors(coder, actual, predicted, count);
    }
    // Only PREDICT_LINEAR reads the changes, which stay zeros on a block's first tick.
    if (tick > 0 && (coder->predictor == PREDICT_LINEAR || is_trial(tick + 1)))
        for (size_t i = 0; i < count; i++)
            changes[i] = actual[i] - last[i];
    memcpy(last, actual, count * sizeof *last);
}

void block_encode_tick(BlockCodec *codec) {
    for (uint32_t t = codec->columns->count; t-- > 0;) {
        const ColumnTable *table = &codec->columns->tables[t];
        Buffer *rows = &codec->tables[t].rows.written;
        buffer_put_number(rows, zigzag(table->row_count - codec->last.tables[t].row_count));
        encode_moves(codec, t);
        buffer_put_number(rows, 0);
        column_table_resize(&codec->last.tables[t], table->row_count);
        column_table_resize(&codec->changes.tables[t], table->row_count);
        for (uint32_t c = table->column_count; c-- > 0;)
            if (codec->tables[t].columns[c].sourced != PREDICT_HISTORY) encode_column(codec, t, c);
    }
    for (uint32_t t = 0; t < codec->columns->count; t++)
        for (uint32_t c = 0; c < codec->columns->tables[t].column_count; c++)
            if (codec->tables[t].columns[c].sourced == PREDICT_HISTORY) encode_column(codec, t, c);
    codec->tick_count++;
}

typedef struct {
    Buffer bytes;
    Buffer cuts; // Offsets, as size_t, at which zstd is to begin new Huffman tables.
} Unpacked;

static void put_stream(Unpacked *block, Stream *stream) {
    const bool apart = stream->written.size >= OWN_CODE_SIZE;
    buffer_put_number(&block->bytes, (uint32_t)stream->written.size);
    if (apart) buffer_put(&block->cuts, &block->bytes.size, sizeof(size_t));
    buffer_put(&block->bytes, stream->written.data, stream->written.size);
    if (apart) buffer_put(&block->cuts, &block->bytes.size, sizeof(size_t));
    stream->written.size = 0;
}

static void put_column(Unpacked *block, ColumnCodec *coder) {
    buffer_put_number(&block->bytes, coder->predictor);
    if (coder->predictor >= PREDICT_VELOCITY) {
        buffer_put_number(&block->bytes, coder->source_table);
        buffer_put_number(&block->bytes, coder->source_column);
    }
    put_stream(block, &coder->runs);
    put_stream(block, &coder->errors);
    coder->run = 0;
    for (Predictor tried = 0; tried < PREDICTOR_COUNT; tried++)
        if (coder->costs[tried] < coder->costs[coder->predictor] && may_use(coder, tried))
            coder->predictor = tried;
    for (Predictor tried = 0; tried < PREDICTOR_COUNT; tried++)
        coder->costs[tried] /= 2;
}

static void compress_block(Unpacked *block, Buffer *out) {
    buffer_put(&block->cuts, &block->bytes.size, sizeof(size_t));
    const size_t *cuts = (const size_t *)block->cuts.data, count = block->cuts.size / sizeof *cuts;
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(context, ZSTD_c_minMatch, 7); // Short matches in noise cost more.
    ZSTD_CCtx_setPledgedSrcSize(context, block->bytes.size);
    const size_t room = ZSTD_compressBound(block->bytes.size) + count * sizeof(uint32_t);
    ZSTD_outBuffer packed = {buffer_extend(out, room), room, 0};
    ZSTD_inBuffer in = {block->bytes.data, 0, 0};
    for (size_t i = 0; i < count; i++) {
        in.size = cuts[i];
        ZSTD_compressStream2(context, &packed, &in, i + 1 < count ? ZSTD_e_flush : ZSTD_e_end);
    }
    out->size -= room - packed.pos;
    ZSTD_freeCCtx(context);
}

void block_encode_end(BlockCodec *codec, Buffer *out) {
    Unpacked block = {0};
    for (uint32_t t = 0; t < codec->columns->count; t++) {
        put_stream(&block, &codec->tables[t].rows);
        for (uint32_t c = 0; c < codec->columns->tables[t].column_count; c++)
            put_column(&block, &codec->tables[t].columns[c]);
    }
    compress_block(&block, out);
    buffer_free(&block.bytes);
    buffer_free(&block.cuts);
    begin_block(codec, &codec->last);
}

// Decoding

static void take_stream(Cursor *block, Stream *stream) {
    stream->unread = cursor_take(block, cursor_number(block, UINT32_MAX));
}

static size_t take_run(ColumnCodec *coder) {
    Cursor *runs = &coder->runs.unread;
    return runs->left > 0 ? cursor_number(runs, INT32_MAX) : INT32_MAX;
}

bool block_decode_begin(BlockCodec *codec, Bytes bytes) {
    Cursor block = {bytes.data, bytes.size, false};
    begin_block(codec, codec->columns);
    for (uint32_t t = 0; t < codec->columns->count; t++) {
        take_stream(&block, &codec->tables[t].rows);
        for (uint32_t c = 0; c < codec->columns->tables[t].column_count; c++) {
            ColumnCodec *coder = &codec->tables[t].columns[c];
            coder->predictor = cursor_number(&block, PREDICTOR_COUNT - 1);
            if (coder->predictor >= PREDICT_VELOCITY) {
                coder->source_table = cursor_number(&block, UINT32_MAX);
                coder->source_column = cursor_number(&block, UINT32_MAX);
                if (!has_valid_source(codec, t, c, coder->predictor)) return false;
            }
            take_stream(&block, &coder->runs);
            take_stream(&block, &coder->errors);
            coder->run = take_run(coder);
        }
    }
    return !block.failed && block.left == 0;
}

// The limit is on what has been allocated, so that tables cannot grow in turns.
static bool has_room(const ColumnSet *columns, const ColumnTable *grown, uint32_t row_count) {
    if (row_count <= grown->row_capacity) return true;
    uint64_t words = 0;
    for (const ColumnTable *table = columns->tables; table < columns->tables + columns->count;
         table++)
        words += (uint64_t)(table == grown ? row_count : table->row_capacity) *
                 column_table_width(table);
    return row_count <= TICK_WORDS_MAX && words <= TICK_WORDS_MAX;
}

static bool decode_rows(BlockCodec *codec, uint32_t t) {
    ColumnTable *table = &codec->columns->tables[t], *changes = &codec->changes.tables[t];
    Cursor *rows = &codec->tables[t].rows.unread;
    const uint32_t row_count = table->row_count + unzigzag(cursor_number(rows, UINT32_MAX));
    for (uint32_t next = 0, step; (step = cursor_number(rows, table->row_count - next)) > 0;) {
        next += step;
        const uint32_t from = table->row_count - 1 - cursor_number(rows, table->row_count - 1);
        move_row(table, next - 1, from);
        move_row(changes, next - 1, from);
    }
    if (rows->failed || !has_room(codec->columns, table, row_count)) return false;
    column_table_resize(table, row_count);
    column_table_resize(changes, row_count);
    return true;
}

static bool decode_column(BlockCodec *codec, uint32_t t, uint32_t c) {
    const ColumnTable *table = &codec->columns->tables[t];
    ColumnCodec *coder = &codec->tables[t].columns[c];
    const size_t width = column_width(&table->columns[c]), count = table->row_count * width;
    uint32_t *words = table->columns[c].words, *changes = codec->changes.tables[t].columns[c].words;
    predict(coder->predictor, words, count, width, changes, coder, codec->columns);
    size_t i = coder->run;
    for (; i < count; i += 1 + take_run(coder)) {
        const uint32_t error = unzigzag(cursor_number(&coder->errors.unread, UINT32_MAX) + 1);
        words[i] += error;
        if (codec->tick_count > 0) changes[i] += error; // Only PREDICT_LINEAR reads it.
    }
    coder->run = i - count;
    return !coder->runs.unread.failed && !coder->errors.unread.failed;
}

bool block_decode_tick(BlockCodec *codec) {
    for (uint32_t t = codec->columns->count; t-- > 0;) {
        if (!decode_rows(codec, t)) return false;
        for (uint32_t c = codec->columns->tables[t].column_count; c-- > 0;)
            if (codec->tables[t].columns[c].predictor != PREDICT_HISTORY &&
                !decode_column(codec, t, c))
                return false;
    }
    for (uint32_t t = 0; t < codec->columns->count; t++)
        for (uint32_t c = 0; c < codec->columns->tables[t].column_count; c++)
            if (codec->tables[t].columns[c].predictor == PREDICT_HISTORY &&
                !decode_column(codec, t, c))
                return false;
    codec->tick_count++;
    return true;
}
