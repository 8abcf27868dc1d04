// How fast a client with an empty cache gets a large map, and what that does to the server's ticks.
#include <sodium.h>
#include <stb_image_write.h>

#include "tests/bench/load.h"

enum { LARGE_SIDE_PX = 2160, SMALL_SIDE_PX = 764, RGB_SIZE = 3 }; // 16 MB and 2 MB of noise.
#define TWO_MBIT_MB_PER_S 0.25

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

int main(void) {
    static const struct {
        const char *what, *link;
        int side_px;
        double target;
    } cases[] = {
        {"100 ms RTT", RTT_100_MS, LARGE_SIDE_PX, 4},
        {"100 ms RTT", RTT_100_MS, SMALL_SIDE_PX, 4},
        {"100 ms RTT, 2% loss", RTT_100_MS ",loss=2%", LARGE_SIDE_PX, 3.5},
        {"100 ms RTT, 2% loss", RTT_100_MS ",loss=2%", SMALL_SIDE_PX, 3.5},
        {"100 ms RTT, 2 Mbit/s", RTT_100_MS ",rate=2Mbit", SMALL_SIDE_PX, 0.8 * TWO_MBIT_MB_PER_S},
    };
    if (sodium_init() < 0) refuse("cannot start libsodium");
    Row late = {.unit = "", .goal = GOAL_AT_MOST, .target = 0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Row rate = {.unit = " MB/s", .goal = GOAL_AT_LEAST, .target = cases[i].target};
        Result result;
        for (size_t run = 0; run < RUN_COUNT; run++) {
            result = download(cases[i].side_px, cases[i].link);
            rate.runs[run] = result.megabytes_per_s;
            late.runs[run] += result.late_ticks;
        }
        row_print(&rate, "Download of %.1f MB, %s", result.megabytes, cases[i].what);
    }
    row_print(&late, "The server's late ticks in those downloads together");
    return EXIT_SUCCESS;
}
