// The real programs for a long time: 64 clients that stall, freeze and reconnect, while the server
// changes maps, saves and loads. Nobody may desync or lose a seat, and no program's memory may
// grow. It plays the default game, on each of its maps in turn.
//
//   processes [TIME]    20m unless given
#include <glob.h>
#include <signal.h>
#include <sys/wait.h>

#include "server/cook/map_files.h"
#include "shared/base/random.h"
#include "shared/base/text.h"
#include "shared/sim/game.h"
#include "tests/bench/usage.h"
#include "tests/support/party.h"
#include "tests/support/testing.h"

// Only a lone player predicts, so both kinds take part.
enum { LONERS = 16, CROWDS = 4, CROWD_SIZE = 12, CLIENTS = LONERS + CROWDS };
enum { PLAYERS = LONERS + CROWDS * CROWD_SIZE, PROGRAMS = 1 + CLIENTS };
enum { QUARTERS = 4, CHANGE_SECONDS = 15, LONGEST_STALL_SECONDS = 70 };
#define GROWTH_MAX_MIB 2.0

// A command with an ending is given the next of the game's maps, and then that ending.
static const struct {
    const char *command, *ending;
} CHANGES[] = {
    {"seamlesstravel", ""},
    {"save soak; servertravel", "?mode=teams"},
    {"preparemapchange", "; commitmapchange"},
    {"seamlesstravel", ""},
    {"pause on; wait 2s; pause off; say still here", NULL},
    {"load soak", NULL},
    {"servertravel absolute", ""},
};

typedef struct {
    Party *party; // The server is its first member.
    Random random;
    uint32_t stalled_until_s[PROGRAMS];
    bool frozen[PROGRAMS];
    double peak_mib[PROGRAMS][QUARTERS];
    uint32_t disturbances, changes, maps_named;
} Soak;

static void gather(Party *party) {
    static const char *const modes[] = {"--catch-up=fast-forward", "--catch-up=instant",
                                        "--catch-up=skip"};
    party_host(party, NO_ARGS);
    for (int i = 0; i < CLIENTS; i++) {
        const Path count = path_format("--count=%d", i < LONERS ? 0 : CROWD_SIZE);
        const char *link = i % 4 == 3 ? "--net-sim=delay=40ms,jitter=15ms,loss=3%" : NULL;
        party_join(party, path_format("bot%d", i).text,
                   ARGS("--bot", count.text, modes[i % 3], link));
    }
    process_await(party->server, "player change=joined", PLAYERS - 1);
}

// Mostly briefly, but also past what a socket and then the server's history can hold.
static void disturb(Soak *soak, uint32_t second, uint32_t end_second) {
    static const uint32_t lengths_s[] = {1, 1, 2, 2, 5, 5, 12, 25, LONGEST_STALL_SECONDS};
    const uint32_t index = 1 + random_below(&soak->random, CLIENTS);
    const uint32_t length_s = lengths_s[random_below(&soak->random, COUNT_OF(lengths_s))];
    if (soak->stalled_until_s[index] + 2 > second || second + length_s >= end_second) return;
    Process *client = soak->party->members[index];
    const uint32_t kind = random_below(&soak->random, 5);
    soak->stalled_until_s[index] = second + (kind == 0 ? 0 : length_s);
    soak->frozen[index] = kind > 2;
    soak->disturbances++;
    if (soak->frozen[index])
        process_signal(client, SIGSTOP);
    else
        process_type(client, kind == 0 ? "reconnect" : path_format("stall %us", length_s).text);
}

// A queue's pages count only once they are touched, so each is filled now as far as it ever will
// be.
static void stall_everyone(Soak *soak) {
    for (size_t i = 1; i < PROGRAMS; i++) {
        process_type(soak->party->members[i], path_format("stall %ds", LONGEST_STALL_SECONDS).text);
        soak->stalled_until_s[i] = LONGEST_STALL_SECONDS;
    }
}

static void make_next_change(Soak *soak) {
    const size_t index = soak->changes++ % COUNT_OF(CHANGES);
    Path line = path_format("%s", CHANGES[index].command);
    if (CHANGES[index].ending) {
        glob_t maps;
        assert_int_equal(
            glob(path_of_game_content(GAMES[0]->name, "maps/*.tmx").text, 0, NULL, &maps), 0);
        const MapName map = map_file_name(maps.gl_pathv[soak->maps_named++ % maps.gl_pathc]);
        globfree(&maps);
        line = path_format("%s %s%s", line.text, map.text, CHANGES[index].ending);
    }
    process_type(soak->party->server, line.text);
}

static void play(Soak *soak, uint32_t seconds) {
    stall_everyone(soak);
    Clock clock = clock_real();
    const int64_t start_us = clock_now_us(&clock);
    for (uint32_t second = 0; second < seconds; second++) {
        clock.sleep_until(&clock, start_us + second * SECOND_US);
        for (size_t i = 0; i < PROGRAMS; i++) {
            const Process *program = soak->party->members[i];
            int status;
            if (waitpid(program->id, &status, WNOHANG) != 0)
                fail_msg("program %zu ended after %u s, with wait status %#x", i, second, status);
            double *peak_mib = &soak->peak_mib[i][second * QUARTERS / seconds];
            *peak_mib = MAX(*peak_mib, usage_resident_mib(program->id));
            if (!soak->frozen[i] || second < soak->stalled_until_s[i]) continue;
            process_signal(program, SIGCONT);
            soak->frozen[i] = false;
        }
        disturb(soak, second, seconds);
        if (second % CHANGE_SECONDS == 0 && second + CHANGE_SECONDS < seconds)
            make_next_change(soak);
    }
}

static void assert_seats_kept(Process *server, const json_t *first_status) {
    const json_t *last_status = process_status(server);
    const json_t *players = json_object_get(first_status, "players");
    assert_int_equal(json_array_size(players), PLAYERS);
    for (size_t i = 0; i < PLAYERS; i++) {
        const json_t *before = json_array_get(players, i);
        const json_t *after = status_player(last_status, field_text(before, "name"));
        assert_non_null(after);
        assert_int_equal(field_integer(after, "player"), field_integer(before, "player"));
        assert_false(field_flag(after, "away"));
    }
    printf("Late ticks: %lld of %lld\n", (long long)field_integer(last_status, "late_ticks"),
           (long long)field_integer(last_status, "tick"));
}

// The first half fills the histories and meets every map, so its peak is the measure.
static void assert_no_growth(const Soak *soak) {
    double worst_mib = 0;
    for (size_t i = 0; i < PROGRAMS; i++) {
        const double *peaks = soak->peak_mib[i];
        printf("%s %2zu, peak MiB by quarter: %.1f %.1f %.1f %.1f\n", i == 0 ? "Server" : "Client",
               i, peaks[0], peaks[1], peaks[2], peaks[3]);
        worst_mib = MAX(worst_mib, peaks[3] - MAX(peaks[0], peaks[1]));
    }
    assert_between(worst_mib, 0, GROWTH_MAX_MIB);
}

static void nobody_desyncs_or_loses_a_seat_and_nothing_grows(void **state) {
    const int64_t length_us = *(int64_t *)*state;
    party_setup(state);
    Soak soak = {.party = *state, .random = {1}};
    Party *party = soak.party;
    gather(party);
    const json_t *first_status = process_status(party->server);
    play(&soak, (uint32_t)(length_us / SECOND_US));

    size_t catch_ups = 0;
    for (size_t i = 1; i < PROGRAMS; i++) {
        Process *client = party->members[i];
        process_await_next(client, "checkpoint");
        party_assert_agrees(party, client);
        const json_t *events = process_events(client);
        assert_int_equal(events_count(events, "failed"), 0);
        assert_int_equal(events_count(events, "joined resumed=false"),
                         i <= LONERS ? 1 : CROWD_SIZE);
        catch_ups += events_count(events, "catch_up");
    }
    const json_t *events = process_events(party->server);
    printf("%u disturbances, %zu catch-ups, %zu maps, %zu saves, %zu loads\n", soak.disturbances,
           catch_ups, events_count(events, "map"), events_count(events, "saved"),
           events_count(events, "loaded"));
    assert_true(events_count(events, "map") >= soak.changes * 6 / COUNT_OF(CHANGES));
    assert_int_equal(events_count(events, "script_failed") + events_count(events, "save_failed"),
                     0);
    assert_seats_kept(party->server, first_status);
    assert_no_growth(&soak);
}

int main(int argc, char **argv) {
    int64_t length_us;
    Error error;
    if (!text_parse_time(argc > 1 ? argv[1] : "20m", &length_us, &error)) {
        fprintf(stderr, "%s\n", error.text);
        return 2;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate_setup_teardown(
        nobody_desyncs_or_loses_a_seat_and_nothing_grows, NULL, party_teardown, &length_us)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
