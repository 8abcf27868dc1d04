// How fast a client with an empty cache gets a large map, and what that does to the server's ticks.
#include <sodium.h>
#include <stb_image_write.h>

#include "games/arena/tests/bench/load.h"

enum { LARGE_SIDE_PX = 2160, SMALL_SIDE_PX = 764, RGB_SIZE = 3 }; // 16 MB and 2 MB of noise.
#define TWO_MBIT_MB_PER_S 0.25
#define STAGGER_US (300 * MILLISECOND_US) // So that no two start up at once.

// A map of one image layer, which no compression can shrink.
static Path write_map(const Scratch *scratch, int side_px) {
    Bytes noise = bytes_reserve((size_t)side_px * (size_t)side_px * RGB_SIZE);
    randombytes_buf_deterministic(noise.data, noise.size, (uint8_t[randombytes_SEEDBYTES]){0});
    const Path image = scratch_path(scratch, "noise.bmp");
    if (!stbi_write_bmp(image.text, side_px, side_px, RGB_SIZE, noise.data))
        refuse("cannot write %s", image.text);
    bytes_free(&noise);
    return scratch_write(scratch, "noise.tmx",
                         "<map orientation='orthogonal' width='16' height='16' tilewidth='32' "
                         "tileheight='32'><imagelayer name='noise'><image source='noise.bmp'/>"
                         "</imagelayer></map>");
}

typedef struct {
    double megabytes, megabytes_per_s, late_ticks;
} Result;

// From the first ask to the last package verified and in the cache.
static Result read_downloads(const json_t *events) {
    double began = INFINITY, ended = 0, megabytes = 0;
    const json_t *event;
    for (size_t i = 0; (event = events_find(events, "download", i)); i++) {
        began = fmin(began, event_time(event) - field_real(event, "seconds"));
        ended = fmax(ended, event_time(event));
        megabytes += (double)field_integer(event, "bytes") / 1e6;
    }
    if (megabytes == 0) refuse("nothing was downloaded");
    return (Result){megabytes, megabytes / (ended - began), 0};
}

static Result download(int side_px, const char *link) {
    const Scratch scratch = scratch_create();
    const Path map = write_map(&scratch, side_px);
    Process *server = process_start_server(&scratch, ARGS(map.text));
    Process *client = process_start(&scratch, (ProcessDesc){0}, "tickwarp",
                                    ARGS(server->address, LOAD_BOT, "--net-sim", link));
    process_await(client, "joined", 0);
    Result result = read_downloads(process_events(client));
    if (process_stop(client) != 0) refuse("a client failed:\n%s", process_output(client));
    process_stop(server);
    result.late_ticks =
        (double)field_integer(events_last(process_events(server), "exit"), "late_ticks");
    process_destroy(client);
    process_destroy(server);
    scratch_destroy(&scratch);
    return result;
}

typedef struct {
    const char *what, *link;
    double target;
    int side_px;
    bool headline;
    bool narrow; // The programs mostly wait for such a link, so its runs go side by side.
} Case;

static const Case CASES[] = {
    {"100 ms RTT", RTT_100_MS, 4, LARGE_SIDE_PX, true, false},
    {"100 ms RTT", RTT_100_MS, 4, SMALL_SIDE_PX, false, false},
    {"100 ms RTT, 2% loss", RTT_100_MS ",loss=2%", 3.5, LARGE_SIDE_PX, true, false},
    {"100 ms RTT, 2% loss", RTT_100_MS ",loss=2%", 3.5, SMALL_SIDE_PX, false, false},
    {"100 ms RTT, 2 Mbit/s", RTT_100_MS ",rate=2Mbit", 0.8 * TWO_MBIT_MB_PER_S, SMALL_SIDE_PX, true,
     true},
};

typedef struct {
    const Case *test;
    Result results[RUN_COUNT];
} Runs;

static void run_case(void *shared, size_t run) {
    Runs *runs = shared;
    if (runs->test->narrow) sleep_for((int64_t)run * STAGGER_US);
    runs->results[run] = download(runs->test->side_px, runs->test->link);
}

int main(void) {
    if (sodium_init() < 0) refuse("cannot start libsodium");
    Row late = {.unit = "", .goal = GOAL_AT_MOST, .target = 0};
    Runs *runs = shared_alloc(sizeof *runs);
    for (const Case *test = CASES; test < CASES + COUNT_OF(CASES); test++) {
        runs->test = test;
        if (test->narrow) side_by_side(RUN_COUNT, run_case, runs);
        Row rate = {"MB/s", GOAL_AT_LEAST, test->target, .headline = test->headline};
        for (size_t run = 0; run < RUN_COUNT; run++) {
            if (!test->narrow) run_case(runs, run);
            rate.runs[run] = runs->results[run].megabytes_per_s;
            late.runs[run] += runs->results[run].late_ticks;
        }
        row_print(&rate, "Download of %.0f MB, %s", runs->results->megabytes, test->what);
    }
    row_print(&late, "The server's late ticks in all the downloads together");
    return EXIT_SUCCESS;
}
