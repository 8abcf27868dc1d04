#include "tests/fuzz/fuzz.h"

#include "tests/support/game_maps.h"

const Game *fuzzed_game;

static Feed take(Feed *feed, size_t size) {
    const Feed taken = {feed->data, MIN(size, feed->size)};
    *feed = (Feed){feed->data + taken.size, feed->size - taken.size};
    return taken;
}

uint8_t feed_byte(Feed *feed) { return feed->size > 0 ? *take(feed, 1).data : 0; }

Feed feed_piece(Feed *feed) {
    const size_t low = feed_byte(feed), high = feed_byte(feed);
    return take(feed, high << 8 | low);
}

Feed feed_until(Feed *feed, char end) {
    const uint8_t *found = memchr(feed->data, end, feed->size);
    const Feed taken = take(feed, found ? (size_t)(found - feed->data) : feed->size);
    feed_byte(feed);
    return taken;
}

Bytes feed_padded(Feed feed, size_t size) {
    const Bytes bytes = bytes_alloc(size);
    memcpy(bytes.data, feed.data, MIN(feed.size, size));
    return bytes;
}

Bytes feed_text(Feed feed) { return (Bytes){feed_padded(feed, feed.size + 1).data, feed.size}; }

void feed_to_file(Feed feed, const char *path) {
    Error error;
    if (!file_write(path, feed.data, feed.size, WRITE_REPLACE, &error)) fail_msg("%s", error.text);
}

Path sample_path(const char *name) {
    return path_from_root(path_of_content(path_format("../tests/fuzz/map/%s", name).text).text);
}

static Path game_sample(const char *name, Path fallback) {
    const Path own =
        path_of_game_content(fuzzed_game->name, path_format("../tests/fuzz/%s", name).text);
    return path_from_root(file_exists(own.text) ? own.text : fallback.text);
}

Path game_sample_map(void) { return game_sample("map.tmx", game_map_file(fuzzed_game, 0)); }
Path game_sample_script(void) { return game_sample("busy.lua", sample_path("busy.lua")); }

void seed_begin(Seeds *seeds) {
    if (seeds->file) assert_int_equal(fclose(seeds->file), 0);
    seeds->file = fopen(path_format("%s/%03u", seeds->folder.text, seeds->count++).text, "w");
    assert_non_null(seeds->file);
}

void seed_byte(Seeds *seeds, unsigned byte) { fputc((uint8_t)byte, seeds->file); }

void seed_bytes(Seeds *seeds, const void *data, size_t size) { fwrite(data, 1, size, seeds->file); }

void seed_piece(Seeds *seeds, const void *data, size_t size) {
    assert_in_range(size, 0, UINT16_MAX);
    seed_byte(seeds, (unsigned)size);
    seed_byte(seeds, (unsigned)size >> 8);
    seed_bytes(seeds, data, size);
}

void seed_file(Seeds *seeds, const char *path) {
    Bytes bytes = read_whole_file(path);
    seed_bytes(seeds, bytes.data, bytes.size);
    bytes_free(&bytes);
}

void seed_texts(Seeds *seeds, const char *const *texts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        seed_begin(seeds);
        seed_bytes(seeds, texts[i], strlen(texts[i]));
    }
}
