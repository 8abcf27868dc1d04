// The real programs for a long time: 64 clients that stall, freeze and reconnect, while the server
// records, changes maps, saves and loads. One client is in a browser. Nobody may desync or lose a
// seat, no native program's memory may grow, and the recording must pass --verify. It plays the
// default game, on each of its maps in turn, in a network namespace that has only loopback.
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
#include "tests/support/namespace.h"
#include "tests/support/party.h"
#include "tests/support/testing.h"

#include "tests/support/assert_text.h"

// A loner is a program with one player, and predicts. A crowd is a --count run, and does not.
enum { LONERS = 16, CROWDS = 4, CROWD_SIZE = 12, CLIENTS = LONERS + CROWDS };
enum { PLAYERS = LONERS + CROWDS * CROWD_SIZE, PROGRAMS = 1 + CLIENTS };
enum { BROWSER = 1 }; // Its index among the programs. It is one of the loners.
enum { QUARTERS = 4, CHANGE_SECONDS = 15, LONGEST_STALL_SECONDS = 70 };
#define GROWTH_MAX_MIB 2.0
// A crowd's resident size includes freed heap, which varies by several MiB during a run.
#define CROWD_GROWTH_MAX_MIB 4.0
#define RECORDING "soak.twr"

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

static void join_from_browser(Party *party) {
    const char *link = field_text(process_await(party->server, "web", 0), "link");
    Process *browser = party_start(party, "../share/tests/soak/browser.mjs",
                                   ARGS(path_format("%s?name=browser", link).text));
    process_await(browser, "joined", 0);
    process_type(browser, "set client.bot on");
}

static void gather(Party *party) {
    static const char *const modes[] = {"--catch-up=fast-forward", "--catch-up=instant",
                                        "--catch-up=skip"};
    party_host(party,
               ARGS("--web", "0", "--record", scratch_path(&party->scratch, RECORDING).text));
    join_from_browser(party);
    for (int i = BROWSER + 1; i < PROGRAMS; i++) {
        const Path count = path_format("--count=%d", i <= LONERS ? 0 : CROWD_SIZE);
        const char *link = i % 4 == 3 ? "--net-sim=delay=40ms,jitter=15ms,loss=3%" : NULL;
        party_join(party, path_format("bot%d", i).text,
                   ARGS("--bot", count.text, modes[i % 3], link));
    }
    process_await(party->server, "player change=joined", PLAYERS - 1);
}

// Stalls, freezes or reconnects one client. Most stalls are short, but some outlast what a socket's
// buffer can hold, and the longest outlasts the server's history of ticks.
static void disturb(Soak *soak, uint32_t second, uint32_t end_second) {
    static const uint32_t lengths_s[] = {1, 1, 2, 2, 5, 5, 12, 25, LONGEST_STALL_SECONDS};
    const uint32_t index = 1 + random_below(&soak->random, CLIENTS);
    const uint32_t length_s = lengths_s[random_below(&soak->random, COUNT_OF(lengths_s))];
    if (soak->stalled_until_s[index] + 2 > second || second + length_s >= end_second) return;
    Process *client = soak->party->members[index];
    const uint32_t kind = random_below(&soak->random, 5);
    soak->stalled_until_s[index] = second + (kind == 0 ? 0 : length_s);
    soak->frozen[index] = kind > 2 && index != BROWSER; // SIGSTOP would stop only its driver.
    soak->disturbances++;
    if (soak->frozen[index])
        process_signal(client, SIGSTOP);
    else
        process_type(client, kind == 0 ? "reconnect" : path_format("stall %us", length_s).text);
}

// A page of a queue counts as resident only once it is touched. The longest stall at the start
// fills each queue as far as it ever will be, so that a later stall does not look like a leak.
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

static void assert_never_failed(const json_t *events, const char *failure) {
    if (events_count(events, failure) > 0)
        fail_msg("%s: %s", failure, field_text(events_last(events, failure), "reason"));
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

// The baseline is the peak of the first half, which fills the histories and plays every map.
static void assert_no_growth(const Soak *soak) {
    double worst_mib = 0, worst_crowd_mib = 0;
    for (size_t i = 0; i < PROGRAMS; i++) {
        if (i == BROWSER) continue; // Only its driver was measured.
        const double *peaks = soak->peak_mib[i];
        printf("%s %2zu, peak MiB by quarter: %.1f %.1f %.1f %.1f\n", i == 0 ? "Server" : "Client",
               i, peaks[0], peaks[1], peaks[2], peaks[3]);
        double *worst = i > LONERS ? &worst_crowd_mib : &worst_mib;
        *worst = MAX(*worst, peaks[3] - MAX(peaks[0], peaks[1]));
    }
    assert_between(worst_mib, 0, GROWTH_MAX_MIB);
    assert_between(worst_crowd_mib, 0, CROWD_GROWTH_MAX_MIB);
}

// The server is stopped last, so that no client sees it go.
static void stop_everyone(Party *party) {
    for (size_t i = PROGRAMS; i-- > 0;)
        assert_int_equal(process_stop(party->members[i]), 0);
}

static void assert_recording_verifies(Party *party) {
    const Path file = scratch_path(&party->scratch, RECORDING);
    Process *verifier = party_start(party, "tickwarp-server", ARGS("--verify", file.text));
    // A long recording may take longer than process_wait() allows, so this waits with no limit.
    assert_int_equal(waitid(P_PID, (id_t)verifier->id, &(siginfo_t){0}, WEXITED | WNOWAIT), 0);
    const char *output = process_output(verifier);
    printf("The recording, of %.1f MB: %s", (double)file_version(file.text).size / 1e6, output);
    assert_int_equal(process_wait(verifier), 0);
    // The recording begins with the world at tick 0, so it holds one tick more than were stepped.
    const int64_t ticks =
        1 + field_integer(events_last(process_events(party->server), "exit"), "tick");
    assert_text_contains(output, path_format("All %lld ticks match", (long long)ticks).text);
}

static void nobody_desyncs_or_loses_a_seat_and_nothing_grows(void **state) {
    const int64_t length_us = *(int64_t *)*state;
    party_setup(state);
    namespace_destroy(namespace_create()); // This process stays in it.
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
    assert_never_failed(events, "script_failed");
    assert_never_failed(events, "save_failed");
    assert_seats_kept(party->server, first_status);
    stop_everyone(party);
    assert_recording_verifies(party);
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
