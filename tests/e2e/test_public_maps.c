// Maps that others made, from the folder that TICKWARP_MAPS names, and with them those in
// tests/maps, which have what the public ones lack. Each is a test of its own.
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>

#include "shared/level/url.h"
#include "tests/support/process.h"
#include "tests/support/rasterizer.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

// Qt and we may disagree on which side of a scaled or turned tile's edge a pixel lies.
#define DIFFERING_SHARE_MAX 0.001

typedef struct {
    Path map;
    Scratch scratch;
    Process *server, *client;
} Fixture;

static int set_up(void **state) {
    Fixture *f = *state;
    f->scratch = scratch_create();
    return 0;
}

static int tear_down(void **state) {
    const Fixture *f = *state;
    if (f->client) process_destroy(f->client);
    if (f->server) process_destroy(f->server);
    scratch_destroy(&f->scratch);
    return 0;
}

static bool is_orthogonal(const char *map) {
    Bytes text = read_whole_file(map);
    const bool orthogonal = strstr((const char *)text.data, "orientation=\"orthogonal\"") != NULL;
    bytes_free(&text);
    return orthogonal;
}

static void is_refused_with_advice(void **state) {
    Fixture *f = *state;
    f->server = process_start(&f->scratch, (ProcessDesc){0}, "tickwarp-server",
                              ARGS("--check", f->map.text));
    assert_int_equal(process_wait(f->server), 1);
    assert_text_contains(process_output(f->server), ".tmx:2: ");
    assert_text_contains(process_output(f->server), "draw an orthogonal one");
}

static void expect_join(Fixture *f) {
    f->server = process_start_server(&f->scratch, ARGS(f->map.text));
    f->client = process_start(&f->scratch, (ProcessDesc){0}, "tickwarp",
                              ARGS("--headless", f->server->address));
    process_await(f->client, "joined", 0);
    assert_true(events_count(process_events(f->client), "download") > 0);
    assert_int_equal(process_stop(f->client), 0);
    assert_int_equal(process_stop(f->server), 0);
    process_destroy(f->client);
    f->client = NULL;
}

static void is_joined_and_looks_as_in_tiled(void **state) {
    Fixture *f = *state;
    expect_join(f);
    const Path ours = scratch_path(&f->scratch, "ours.png");
    f->client = process_start(&f->scratch, (ProcessDesc){0}, "tickwarp",
                              ARGS("--render-map", f->map.text, ours.text));
    const Path tileds = rasterizer_draw(&f->scratch, f->map.text);
    assert_int_equal(process_wait(f->client), 0);
    size_t drawn_count;
    const size_t differing_count = pictures_compare(ours.text, tileds.text, &drawn_count);
    if (differing_count > 0)
        print_message("%zu of %zu pixels differ\n", differing_count, drawn_count);
    assert_between(differing_count, 0, DIFFERING_SHARE_MAX * (double)drawn_count);
}

static Fixture *find_maps(char *folder, size_t *count) {
    Fixture *fixtures = NULL;
    Path ours = path_of_content("../tests/maps");
    FTS *walk = fts_open((char *[]){folder, ours.text, NULL}, FTS_LOGICAL, NULL);
    for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_info != FTS_F || !map_is_file(entry->fts_name)) continue;
        fixtures = memory_resize(fixtures, *count + 1, sizeof *fixtures);
        fixtures[(*count)++] = (Fixture){.map = path_format("%s", entry->fts_path)};
    }
    if (walk) fts_close(walk);
    return fixtures;
}

int main(void) {
    char *folder = getenv("TICKWARP_MAPS");
    if (!folder || !*folder) {
        puts("Skipped: set TICKWARP_MAPS to a folder of Tiled maps.");
        return EXIT_SUCCESS;
    }
    if (!file_exists(folder)) {
        fprintf(stderr, "TICKWARP_MAPS is %s, which is not there.\n", folder);
        return EXIT_FAILURE;
    }
    size_t count = 0;
    Fixture *fixtures = find_maps(folder, &count);
    struct CMUnitTest *tests = NEW(struct CMUnitTest, count);
    for (size_t i = 0; i < count; i++) {
        const char *map = fixtures[i].map.text;
        tests[i] = (struct CMUnitTest){
            map, is_orthogonal(map) ? is_joined_and_looks_as_in_tiled : is_refused_with_advice,
            set_up, tear_down, &fixtures[i]};
    }
    const bool passed = count > 0 && _cmocka_run_group_tests("maps", tests, count, NULL, NULL) == 0;
    memory_free(tests);
    memory_free(fixtures);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
