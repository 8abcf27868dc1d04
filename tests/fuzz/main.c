// One program for all targets. libFuzzer leaves alone the arguments that start with two dashes:
//
//   fuzz                                  list each target, its longest input and its quick runs
//   fuzz --TARGET --FOLDER --SECONDS ...  fuzz, writing only there; 0 sets no limit to CPU time
#include <err.h>
#include <signal.h>
#include <sodium.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "tests/fuzz/confine.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/game_maps.h"

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed);

static const FuzzTarget *const TARGETS[] = {
    &FUZZ_URL,    &FUZZ_SETTINGS, &FUZZ_KEYS,  &FUZZ_COMMANDS, &FUZZ_TRANSFER,
    &FUZZ_SERVER, &FUZZ_CLIENT,   &FUZZ_TICKS, &FUZZ_SNAPSHOT, &FUZZ_RECORDING,
    &FUZZ_LEVEL,  &FUZZ_TMX,      &FUZZ_SAVES, &FUZZ_BANS,
};

// Neither libFuzzer's hooks nor libsodium's take a context.
static struct {
    const FuzzTarget *target;
    void *fixture;
    Random random;
} fuzzer;

static uint32_t next_random(void) { return random_next(&fuzzer.random); }

static void fill_random(void *const bytes, const size_t size) {
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)next_random();
}

// Every input meets the same keys, so that a finding can be run again.
static void fix_randomness(void) {
    static randombytes_implementation source = {.random = next_random, .buf = fill_random};
    randombytes_set_implementation(&source);
    assert_true(sodium_init() >= 0);
}

static Scratch enter_empty_folder(void) {
    const Scratch scratch = scratch_create();
    assert_int_equal(chdir(scratch.folder.text), 0);
    return scratch;
}

static void sow(const char *folder) {
    const Scratch scratch = enter_empty_folder();
    fuzzer.random = (Random){0};
    Seeds seeds = {.folder = path_format("%s/seeds", folder)};
    fuzzer.target->sow(fuzzer.fixture, &seeds);
    assert_int_equal(fclose(seeds.file), 0);
    scratch_destroy(&scratch);
}

// libFuzzer's own limit is by the wall clock, which says little on a busy machine.
static void stop_after_cpu_time(time_t seconds) {
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1};
    assert_int_equal(timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer), 0);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = seconds}, NULL);
}

static size_t count_variants(const FuzzTarget *target) {
    return target->per_game ? count_games() : 1;
}

static Path variant_name(const FuzzTarget *target, size_t game) {
    return target->per_game ? path_format("%s.%s", target->name, GAMES[game]->name)
                            : path_format("%s", target->name);
}

// The games share a target's quick runs, so that more games take no longer.
static void list_targets(void) {
    for (const FuzzTarget *const *target = TARGETS; target < TARGETS + COUNT_OF(TARGETS); target++)
        for (size_t game = 0; game < count_variants(*target); game++)
            printf("%s %zu %zu\n", variant_name(*target, game).text, (*target)->size_max,
                   (*target)->quick_runs / count_variants(*target));
}

static void choose_target(const char *name) {
    for (size_t i = 0; i < COUNT_OF(TARGETS); i++) {
        for (size_t game = 0; game < count_variants(TARGETS[i]); game++) {
            fuzzer.target = TARGETS[i];
            fuzzed_game = GAMES[game];
            if (strcmp(variant_name(TARGETS[i], game).text, name) == 0) return;
        }
    }
    errx(2, "there is no target '%s'", name);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    if (*argc < 4) {
        list_targets();
        exit(0);
    }
    const char *folder = (*argv)[2] + 2;
    choose_target((*argv)[1] + 2);
    setenv("CMOCKA_TEST_ABORT", "1", true);
    setenv("TMPDIR", path_format("%s/scratch", folder).text, true);
    fix_randomness();
    if (fuzzer.target->prepare) fuzzer.fixture = fuzzer.target->prepare();
    confine_to(folder);
    sow(folder);
    stop_after_cpu_time(strtol((*argv)[3] + 2, NULL, 10));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const FuzzTarget *target = fuzzer.target;
    const Scratch scratch = target->writes_files ? enter_empty_folder() : (Scratch){0};
    fuzzer.random = (Random){0};
    target->run(fuzzer.fixture, (Feed){data, size});
    if (target->writes_files) scratch_destroy(&scratch);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed) {
    return fuzzer.target->mutate ? fuzzer.target->mutate(data, size, size_max, &(Random){seed})
                                 : LLVMFuzzerMutate(data, size, size_max);
}
